/** Test functions of computer experiments, with their usual ranges, as collected by Surjanovic and Bingham (2013). */
import type { Random } from "../../src/numeric/random.ts";
import { mean, variance } from "../../src/numeric/statistics.ts";
import { range } from "../../src/numeric/vector.ts";

export interface Simulator {
  readonly ranges: readonly (readonly [number, number])[];
  run(x: readonly number[]): number;
}

const { PI, cos, sin, log, sqrt } = Math;

export const SIMULATORS: Readonly<Record<string, Simulator>> = {
  borehole: {
    ranges: [
      [0.05, 0.15],
      [100, 50000],
      [63070, 115600],
      [990, 1110],
      [63.1, 116],
      [700, 820],
      [1120, 1680],
      [9855, 12045],
    ],
    run: ([rw, r, tu, hu, tl, hl, length, kw]) =>
      (2 * PI * tu * (hu - hl)) / (log(r / rw) * (1 + (2 * length * tu) / (log(r / rw) * rw * rw * kw) + tu / tl)),
  },
  piston: {
    ranges: [
      [30, 60],
      [0.005, 0.02],
      [0.002, 0.01],
      [1000, 5000],
      [90000, 110000],
      [290, 296],
      [340, 360],
    ],
    run([mass, area, v0, k, p0, ambient, t0]) {
      const force = p0 * area + 19.62 * mass - (k * v0) / area;
      const gas = (p0 * v0 * ambient) / t0;
      const volume = (area / (2 * k)) * (sqrt(force * force + 4 * k * gas) - force);
      return 2 * PI * sqrt(mass / (k + (area * area * gas) / volume ** 2));
    },
  },
  "OTL circuit": {
    ranges: [
      [50, 150],
      [25, 70],
      [0.5, 3],
      [1.2, 2.5],
      [0.25, 1.2],
      [50, 300],
    ],
    run([rb1, rb2, rf, rc1, rc2, beta]) {
      const gain = beta * (rc2 + 9);
      return (((12 * rb2) / (rb1 + rb2) + 0.74) * gain + 11.35 * rf + (0.74 * rf * gain) / rc1) / (gain + rf);
    },
  },
  "wing weight": {
    ranges: [
      [150, 200],
      [220, 300],
      [6, 10],
      [-10, 10],
      [16, 45],
      [0.5, 1],
      [0.08, 0.18],
      [2.5, 6],
      [1700, 2500],
      [0.025, 0.08],
    ],
    run([area, fuel, aspect, sweep, pressure, taper, thickness, load, gross, paint]) {
      const c = cos((sweep * PI) / 180);
      const shape = (aspect / c ** 2) ** 0.6 * taper ** 0.04 * ((100 * thickness) / c) ** -0.3;
      return 0.036 * area ** 0.758 * fuel ** 0.0035 * pressure ** 0.006 * shape * (load * gross) ** 0.49 + area * paint;
    },
  },
  "robot arm": {
    ranges: range(8).map((j) => [0, j < 4 ? 2 * PI : 1]),
    run(x) {
      let [angle, u, v] = [0, 0, 0];
      for (let joint = 0; joint < 4; joint++) {
        angle += x[joint];
        u += x[4 + joint] * cos(angle);
        v += x[4 + joint] * sin(angle);
      }
      return Math.hypot(u, v);
    },
  },
};

/** Runs in a Latin hypercube, anywhere in the box, or at its corners. */
export function runsOf({ ranges, run }: Simulator, count: number, where: "latin" | "box" | "corners", random: Random) {
  const strata = ranges.map(() => random.shuffle(range(count)));
  const place = {
    latin: (i: number, j: number) => (strata[j][i] + random.uniform()) / count,
    box: () => random.uniform(),
    corners: () => random.integer(2),
  }[where];
  const x = range(count).map((i) => ranges.map(([low, high], j) => low + (high - low) * place(i, j)));
  return { x, y: x.map(run) };
}

const SOBOL_G = [0, 1, 4.5, 9, 99, 99, 99, 99];
const partsOfG = SOBOL_G.map((a) => 1 / (3 * (1 + a) ** 2));
const productOfG = partsOfG.reduce((product, part) => product * (1 + part), 1);

/** Functions whose total Sobol indices are known in closed form. */
export const KNOWN_INDICES: Readonly<Record<string, Simulator & { readonly totals: readonly number[] }>> = {
  Ishigami: {
    ranges: range(3).map(() => [-PI, PI]),
    run: ([a, b, c]) => sin(a) * (1 + 0.1 * c ** 4) + 7 * sin(b) ** 2,
    totals: [0.5576, 0.4424, 0.2437],
  },
  "Sobol's g": {
    ranges: SOBOL_G.map(() => [0, 1]),
    run: (x) => SOBOL_G.reduce((product, a, j) => (product * (Math.abs(4 * x[j] - 2) + a)) / (1 + a), 1),
    totals: partsOfG.map((part) => (part * productOfG) / (1 + part) / (productOfG - 1)),
  },
};

/** Records of x0, d_x0, ... and y. The derivatives are central differences, each times its `factor`. */
export function withGradients(
  points: readonly number[][],
  run: Simulator["run"],
  factor = (_input: number): number => 1,
): Record<string, number>[] {
  return points.map((x) => {
    const cells = x.flatMap((value, j) => {
      const step = 1e-5 * Math.abs(value) + 1e-8;
      const slope = (run(x.with(j, value + step)) - run(x.with(j, value - step))) / (2 * step);
      return [
        [`x${j}`, value],
        [`d_x${j}`, factor(j) * slope],
      ];
    });
    return { ...Object.fromEntries(cells), y: run(x) };
  });
}

/** The root mean squared error, over the truth's deviation. */
export function relativeError(predicted: readonly number[], truth: readonly number[]): number {
  return sqrt(mean(truth.map((value, i) => (value - predicted[i]) ** 2)) / variance(Float64Array.from(truth)));
}
