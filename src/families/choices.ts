/** The laws worth trying for a response. Evidence decides among them. */

import { column } from "../numeric/matrix.ts";
import { log } from "../numeric/portable.ts";
import { mean, quantiles, variance } from "../numeric/statistics.ts";
import { pick, range, sum } from "../numeric/vector.ts";
import type { Block } from "../table/encode/block.ts";
import { weightsOf } from "../table/encode/block.ts";
import type { Response } from "../table/encode/schema.ts";
import type { ContinuousLaw } from "./continuous.ts";
import { LEAST_DISPERSION } from "./count.ts";
import type { Law } from "./law.ts";

const DEGREES = [3, 5, 8, 15, 50];
/** A Student law this close to the normal one gives least squares. */
const NORMAL_DEGREES = 1e6;
/** Rounding keeps a relative spread below this from being resolved in a squared-error fit. */
const LEAST_SPREAD = 1e-7;
const HURDLE_SHARE = 0.15;
const UNTUNED = { kind: "continuous", varying: false, logScale: 0, scaleLimit: 8, relief: 0 } as const;

function distinctValues(y: Float64Array, weights: Float64Array): { values: Float64Array; largestShare: number } {
  const totals = new Map<number, number>();
  let largest = 0;
  y.forEach((value, i) => {
    const earlier = totals.get(value);
    totals.set(value, (earlier ?? 0) + weights[i]);
    if (earlier !== undefined) largest = Math.max(largest, earlier + weights[i]);
  });
  return { values: Float64Array.from(totals.keys()).sort(), largestShare: largest / sum(weights) };
}

function continuousLaw(
  y: Float64Array,
  weights: Float64Array,
  hurdle: number | null,
  logarithmic: boolean,
): ContinuousLaw {
  const t = logarithmic ? y.map(log) : y;
  const [low, shift, high] = quantiles(t, [0.16, 0.5, 0.84], weights);
  const { values, largestShare } = distinctValues(t, weights);
  const unit = largestShare < 0.4 && high > low ? (high - low) / 2 : Math.sqrt(variance(t, weights));
  // A likelihood can grow without bound on tied values, so the spread stays above their spacing.
  const isTied = largestShare >= 0.1;
  const gaps = values.subarray(1).map((value, i) => value - values[i]);
  const spacing = values.length < y.length / 4 || isTied ? quantiles(gaps, [0.5])[0] / unit : 0;
  const floor = Math.max(LEAST_SPREAD, 0.25 * Math.min(1, spacing), isTied ? 0.15 * largestShare : 0);
  // Heavy tails would write off every row that is not on the commonest value.
  const degreeChoices = largestShare >= 0.4 ? [NORMAL_DEGREES] : DEGREES;
  const degrees = degreeChoices[degreeChoices.length >> 1];
  return { ...UNTUNED, hurdle, logarithmic, shift, unit, floor, degrees, degreeChoices };
}

/** True if logs would make the values much more symmetric. */
function isSkewedPositive(y: Float64Array, weights: Float64Array): boolean {
  const [least, low, middle, high] = quantiles(y, [0, 0.05, 0.5, 0.95], weights);
  return least > 0 && high > 2 * low && high - middle > 1.3 * (middle - low);
}

/** The step of values that rise from near zero in whole steps, with repeats; otherwise null. */
function countUnit(y: Float64Array, weights: Float64Array): number | null {
  const { values } = distinctValues(y, weights);
  const unit = values.reduce(
    (least, value, i) => (i > 0 ? Math.min(least, value - values[i - 1]) : least),
    Number.POSITIVE_INFINITY,
  );
  const isWhole = (value: number): boolean =>
    value < 1e9 * unit && Math.abs(value / unit - Math.round(value / unit)) < 1e-6;
  return values[0] < 5.5 * unit && values.length < 0.8 * y.length && values.every(isWhole) ? unit : null;
}

function numberLaws(y: Float64Array, weights: Float64Array): Law[] {
  const least = y.reduce((a, b) => Math.min(a, b));
  const above = range(y.length).filter((i) => y[i] > least);
  const excess = pick(y, above).map((value) => value - least);
  const excessWeights = pick(weights, above);
  const hasHurdle =
    sum(excessWeights) <= (1 - HURDLE_SHARE) * sum(weights) &&
    y.length - above.length > 2 &&
    new Set(excess).size >= 10;
  const [values, counts, hurdle] = hasHurdle ? [excess, excessWeights, least] : [y, weights, null];
  const laws: Law[] = [continuousLaw(values, counts, hurdle, false)];
  const unit = least >= 0 ? countUnit(y, weights) : null;
  if (unit) laws.push({ kind: "count", unit, logMean: log(mean(y, weights) / unit), dispersion: LEAST_DISPERSION });
  else if (isSkewedPositive(values, counts)) laws.push(continuousLaw(values, counts, hurdle, true));
  return laws;
}

/** One or two choices, each with a law for every response. */
export function lawChoices(responses: readonly Response[], block: Block): Law[][] {
  const weights = weightsOf(block);
  const choices = responses.map(({ classes }, i): Law[] =>
    classes ? [{ kind: "classes", count: classes.length }] : numberLaws(column(block.y, i), weights),
  );
  const plain = choices.map((laws) => laws[0]);
  return choices.some((laws) => laws.length > 1) ? [plain, choices.map((laws) => laws[laws.length - 1])] : [plain];
}

/** The laws of ordinary least squares and of logistic regression. */
export function baselineLaws(responses: readonly Response[], block: Block): Law[] {
  const weights = weightsOf(block);
  return responses.map(({ classes }, i): Law => {
    if (classes) return { kind: "classes", count: classes.length };
    const y = column(block.y, i);
    const scales = { shift: mean(y, weights), unit: Math.sqrt(variance(y, weights)), floor: LEAST_SPREAD };
    return {
      ...UNTUNED,
      ...scales,
      hurdle: null,
      logarithmic: false,
      degrees: NORMAL_DEGREES,
      degreeChoices: [NORMAL_DEGREES],
    };
  });
}

/** The same laws with the scale varying, or not, wherever there is a scale. */
export function withVaryingScale(laws: readonly Law[], varying: boolean): Law[] {
  return laws.map((law) => (law.kind === "continuous" ? { ...law, varying } : law));
}
