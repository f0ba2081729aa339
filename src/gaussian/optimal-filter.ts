/** The top eigenvector of the mean of T(y) x x', as n and d grow in proportion, for y = f(w·x) + noise. */

import { InputError } from "../numeric/errors.ts";
import type { ActivationLike } from "./activations.ts";
import { requireFunction, requireOptions } from "./inputs.ts";
import { bisect, type LabelMoment, labelMoments } from "./label-moments.ts";
import type { RealFunction } from "./quadrature.ts";

export interface SpectralMethod {
  /** The n/d above which the eigenvector correlates with w (Mondelli and Montanari 2018). May be infinite. */
  readonly threshold: number;
  /** The best filter T(y) = 1 - 1 / E[(w·x)² | y] (Luo, Alghamdi and Lu 2019), kept above -49. */
  readonly filter: RealFunction;
  /** The squared cosine with w at n/d = `ratio`, for the best filter or for another one that is bounded above. */
  overlap(ratio: number, filter?: RealFunction): number;
}

const LEAST_MOMENT = 0.02;

function expectation<T extends LabelMoment>(table: readonly T[], f: (entry: T) => number): number {
  return table.reduce((total, entry) => total + entry.mass * f(entry), 0);
}

function interpolateMoment(table: readonly LabelMoment[], y: number): number {
  let [low, high] = [0, table.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (table[middle].y <= y) low = middle;
    else high = middle;
  }
  const share = Math.max(0, Math.min(1, (y - table[low].y) / (table[high].y - table[low].y || 1)));
  return table[low].moment + share * (table[high].moment - table[low].moment);
}

function bestOverlap(table: readonly LabelMoment[], ratio: number): number {
  const shortfall = (overlap: number): number =>
    1 / ratio - expectation(table, ({ moment }) => (moment - 1) ** 2 / (1 + (moment * overlap) / (1 - overlap)));
  return shortfall(0) < 0 ? bisect(shortfall, 0, 1) : 0;
}

/** Lu and Li (2020): the top eigenvalue leaves the bulk where their functions p and q cross, if p rises there. */
function filterOverlap(moments: readonly LabelMoment[], ratio: number, filter: RealFunction): number {
  const table = moments.map((entry) => ({ ...entry, value: filter(entry.y) }));
  const top = table.reduce((most, { value }) => Math.max(most, value), Number.NEGATIVE_INFINITY);
  if (!(top > 0 && Number.isFinite(top))) throw new InputError("the filter must be finite, and positive somewhere");
  // With s = 1 / t, the search for t above the filter's largest value is over a bounded interval.
  const pull = (value: number, s: number): number => (value * s) / (1 - value * s);
  const excess = (s: number): number =>
    expectation(table, ({ value, moment }) => pull(value, s) * (moment - 1)) - 1 / ratio;
  const end = (1 - 1e-12) / top;
  if (excess(end) < 0) return 0;
  const s = bisect(excess, 0, end);
  const slopeOfP = 1 / ratio - expectation(table, ({ value }) => pull(value, s) ** 2);
  const slopeOfQ = -expectation(table, ({ value, moment }) => pull(value, s) ** 2 * moment);
  return slopeOfP > 0 ? slopeOfP / (slopeOfP - slopeOfQ) : 0;
}

/** `noise` is the standard deviation of Gaussian label noise. Below 0.5% of the link's own, it counts as 0. */
export function optimalSpectralMethod(link: ActivationLike, options: { noise?: number } = {}): SpectralMethod {
  const { noise = 0 } = requireOptions(options);
  const table = labelMoments(link, noise);
  const signal = expectation(table, ({ moment }) => (moment - 1) ** 2);
  return {
    threshold: signal > 1e-9 ? 1 / signal : Number.POSITIVE_INFINITY,
    filter: (y) => 1 - 1 / Math.max(LEAST_MOMENT, interpolateMoment(table, y)),
    overlap(ratio, filter) {
      if (!(ratio > 0)) throw new InputError(`the ratio n/d must be positive, got ${ratio}`);
      return filter ? filterOverlap(table, ratio, requireFunction("the filter", filter)) : bestOverlap(table, ratio);
    },
  };
}
