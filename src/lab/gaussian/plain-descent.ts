/** Safran and Shamir's (2018) protocol: a relu teacher e_1, ..., e_k, all outputs 1, and the exact gradient. */
import { pairKernel } from "../../gaussian/kernels.ts";
import { difference, leadingRisk, populationRisk } from "../../gaussian/risk.ts";
import { identity, type Matrix, rowRange } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import { addScaled, largestMagnitude, scale } from "../../numeric/vector.ts";
import { rateClaim } from "../claims.ts";
import type { Claim } from "../experiment.ts";

const STEP = 0.1;
const MOST_STEPS = 30_000;
const SETTLED_GRADIENT = 1e-6;
/** A run that ends with half its risk at least this is stuck. */
export const STUCK = 1e-3;

const PUBLISHED_RUNS = 1000;
const FIRST_WIDTH = 6;
/** Stuck runs in the authors' released results, for k = 6 to 20, with k and k + 1 student neurons. */
const PUBLISHED = [
  [3, 55, 126, 218, 346, 455, 585, 730, 736, 803, 851, 897, 900, 934, 949],
  [null, null, 1, null, 1, 1, 3, 15, 55, 102, 180, 233, 369, 491, null],
];

export function publishedRate(width: number, extra = 0): number | null {
  const stuck = PUBLISHED[extra][width - FIRST_WIDTH];
  return stuck === null ? null : stuck / PUBLISHED_RUNS;
}

/** Allows for the sampling error of the published rate too. `widths` is the number of them that are pooled. */
export function publishedRateClaim(
  statement: string,
  rate: number,
  successes: number,
  trials: number,
  widths = 1,
): Claim {
  const own = rateClaim(statement, rate, { successes, trials });
  const tolerance = own.tolerance * Math.sqrt(1 + trials / (widths * PUBLISHED_RUNS));
  return {
    ...own,
    tolerance,
    holds: Math.abs(own.measured - rate) <= tolerance,
    basis: `${own.basis}, of the difference`,
  };
}

export function randomStart(neurons: number, width: number, random: Random): Matrix {
  const start = random.normalMatrix(neurons, width);
  scale(start.data, 1 / Math.sqrt(width));
  return start;
}

/** Half the risk where descent settles, or as soon as it is below STUCK, since it only falls from there. */
export function descend(start: Matrix): number {
  const teacher = { weights: identity(start.cols) };
  const both = difference({ weights: start }, teacher);
  const student = rowRange(both.weights, 0, start.rows).data;
  const kernel = pairKernel("relu");
  const teacherPart = populationRisk("relu", { weights: [] }, teacher).value;
  let half = Number.NaN;
  for (let step = 0; step < MOST_STEPS; step++) {
    const { value, weights } = leadingRisk(kernel, both, start.rows);
    half = (value + teacherPart) / 2;
    if (half < STUCK || largestMagnitude(weights.data) / 2 < SETTLED_GRADIENT) break;
    addScaled(student, weights.data, -STEP / 2);
  }
  return half;
}
