/** The table behind `recover --example`. */
import { Random } from "../numeric/random.ts";
import { dot, range } from "../numeric/vector.ts";

/** Round numbers, so that the eye can check the recovery. Each neuron's weights have unit length. */
const NEURONS = [
  { weights: [0.6, 0.8, 0, 0, 0, 0], bias: 0.5, output: 2 },
  { weights: [0, 0.5, -0.5, 0.5, 0.5, 0], bias: -0.25, output: -1.5 },
  { weights: [-0.8, 0, 0, 0, 0.6, 0], bias: 0, output: 1 },
];

export const EXAMPLE_DESCRIPTION =
  "The example is 2,000 rows of y = 1 + 2 relu(0.6 x1 + 0.8 x2 + 0.5) - 1.5 relu((x2 - x3 + x4 + x5) / 2 - 0.25) + relu(0.6 x5 - 0.8 x1).";

export function exampleTable(): { x: Float64Array[]; y: number[] } {
  const random = new Random();
  const x = range(2000).map(() => random.normals(6));
  const y = x.map((inputs) =>
    NEURONS.reduce((total, { weights, bias, output }) => total + output * Math.max(0, dot(weights, inputs) + bias), 1),
  );
  return { x, y };
}
