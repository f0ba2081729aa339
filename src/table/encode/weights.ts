/** How much weight amounts to one independent observation. */
import { selectQuantiles } from "../../numeric/selection.ts";
import { dot, sum } from "../../numeric/vector.ts";

/** A stray duplicate or two leaves the classical tests as their authors defined them. */
export const NEGLIGIBLE_REPEATS = 1.15;

/** Rows over effective rows. */
const UNEVEN = 1.5;

export interface WeightUnit {
  /** The weight that counts as one observation. */
  readonly unit: number;
  /** A distinct row with more weight than this says no more than a usual one. */
  readonly most: number;
}

export const uncapped = (unit: number): WeightUnit => ({ unit, most: Number.POSITIVE_INFINITY });

/** The unit is the total weight over the effective sample size (Kish 1965). */
export function kishUnit(weights: ArrayLike<number>): WeightUnit {
  // A few rows that recur far more than the rest, such as a machine at rest, do not cheapen the others.
  const most = 10 * selectQuantiles(new Float64Array(weights), [0.95])[0];
  const usual = new Float64Array(weights).filter((weight) => weight <= most);
  const weight = dot(usual, usual) / sum(usual);
  // Where the others vary widely too, the largest are only their tail.
  if (weight * usual.length > UNEVEN * sum(usual)) return uncapped(dot(weights, weights) / sum(weights));
  return { unit: weight < NEGLIGIBLE_REPEATS && usual.every(Number.isInteger) ? 1 : weight, most };
}
