import { Random } from "../numeric/random.ts";

const ROWS = 1000;

/**
 * A simulated reactor whose yield depends on eight settings through two combinations of five of them:
 * a saturating drive, and an imbalance that costs yield on either side of its optimum.
 */
export function fitExample(): Record<string, number>[] {
  const random = new Random(2);
  return Array.from({ length: ROWS }, () => {
    const [temperature, pressure, catalyst, acidity, flow, stirring, humidity, age] = random.normals(8);
    const drive = (2 * temperature + pressure + catalyst) / Math.sqrt(6);
    const imbalance = (acidity - flow) / Math.SQRT2;
    const output =
      65 + 25 * Math.tanh(drive) * Math.exp(-(imbalance ** 2) / 4) - 5 * imbalance ** 2 + 3 * random.normal();
    return { temperature, pressure, catalyst, acidity, flow, stirring, humidity, age, yield: output };
  });
}
