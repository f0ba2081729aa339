/** Regression problems with known directions, for tests and benchmarks. */
import { fromRows, toRows } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { orthonormalise, subspaceError } from "../../src/numeric/subspace.ts";
import { dot } from "../../src/numeric/vector.ts";

type Response = (z: number[], random: Random) => number;

export interface Simulation {
  readonly rows?: number;
  readonly columns?: number;
  /** A number of random directions, or the directions themselves, padded with zeros. */
  readonly directions: number | number[][];
  readonly response: Response;
  readonly inputs?: keyof typeof INPUTS;
  readonly seed?: number;
}

export const noise = {
  normal: (random: Random): number => random.normal(),
  skewed: (random: Random): number => -Math.log(random.uniform()) - 1,
  lognormal: (random: Random): number => Math.exp(random.normal()),
  /** Student's t with 3 degrees of freedom. */
  heavy: (random: Random): number =>
    random.normal() / Math.sqrt(random.normals(3).reduce((total, z) => total + z * z, 0) / 3),
};

export function poisson(mean: number, random: Random): number {
  let count = 0;
  const wait = (): number => -Math.log(random.uniform());
  for (let time = wait(); time < mean; time += wait()) count++;
  return count;
}

const INPUTS = {
  normal: (columns: number, random: Random): number[] => Array.from(random.normals(columns)),
  uniform: (columns: number, random: Random): number[] =>
    Array.from({ length: columns }, () => Math.sqrt(3) * random.uniform(-1, 1)),
  skewed: (columns: number, random: Random): number[] => Array.from({ length: columns }, () => noise.skewed(random)),
  correlated(columns: number, random: Random): number[] {
    const row = [random.normal()];
    while (row.length < columns) row.push(0.6 * row[row.length - 1] + 0.8 * random.normal());
    return row;
  },
};

/** `draw` gives further rows of the same problem. */
export function simulate({ rows = 500, columns = 6, directions, response, inputs = "normal", seed = 1 }: Simulation) {
  const random = new Random(seed, 77);
  const truth = toRows(
    typeof directions === "number"
      ? orthonormalise(random.normalMatrix(directions, columns))
      : fromRows(directions, columns),
  );
  const draw = (count: number) => {
    const x = Array.from({ length: count }, () => INPUTS[inputs](columns, random));
    const z = x.map((row) => truth.map((direction) => dot(direction, row)));
    return { x, z, y: z.map((coordinates) => response(coordinates, random)) };
  };
  const { x, y, z } = draw(rows);
  return { data: { x, y }, x, y, z, truth, draw };
}

export function errorBetween(found: number[][], truth: number[][]): number {
  return subspaceError(fromRows(found, truth[0].length), fromRows(truth));
}

export function rSquared(predicted: ArrayLike<number>, observed: number[]): number {
  const mean = observed.reduce((total, y) => total + y, 0) / observed.length;
  const squares = (centre: (i: number) => number): number =>
    observed.reduce((total, y, i) => total + (y - centre(i)) ** 2, 0);
  return 1 - squares((i) => predicted[i]) / squares(() => mean);
}

export const share = (flags: readonly boolean[]): number => flags.filter(Boolean).length / flags.length;
