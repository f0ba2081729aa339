/** Noise edges: how large an eigenvalue can get, in about 99 tables of 100, when y has nothing to do with x. */
import { column, type Matrix } from "../../numeric/matrix.ts";
import { multiplyTransposed } from "../../numeric/products.ts";
import { chiSquareTail } from "../../numeric/special.ts";
import { mean, totalWeight, type Weights } from "../../numeric/statistics.ts";
import { range } from "../../numeric/vector.ts";
import { withinFences } from "../../sample/fences.ts";
import type { ChiSquareTest, Problem } from "./problem.ts";

/** For the largest squared singular value of a standard normal matrix of this shape. */
export function wishartEdge(rows: number, cols: number, margin: number): number {
  return (Math.sqrt(rows) + Math.sqrt(cols) + margin) ** 2;
}

/** For the largest squared canonical correlation between this many inputs and slice indicators. */
export function correlationEdge(inputs: number, indicators: number, rows: number): number {
  const angle = (count: number): number => Math.asin(Math.sqrt(Math.min(1, count / (rows - 1))));
  return Math.sin(Math.min(Math.PI / 2, angle(inputs) + angle(indicators) + 0.9 / Math.sqrt(rows))) ** 2 + 1e-9;
}

const BINS = 512;

/**
 * For the top eigenvalue of the mean of filter z z', when the centred filter's values are shuffled
 * over rows of whitened z. By free probability the spectrum ends at the least value of
 * t - (1 - size/rows) / E[1/(t - filter)], over t above the filter's largest value.
 */
export function filterEdge(filter: Float64Array, weights: Weights, size: number, rows: number): number {
  let [bottom, top] = [0, 0];
  for (const value of filter) {
    if (value < bottom) bottom = value;
    if (value > top) top = value;
  }
  const ratio = (Math.sqrt(size) + 1.5) ** 2 / rows;
  if (!(top > 0 && ratio < 1)) return top;
  // A histogram stands in for the values, each moved to the mean of its bin.
  const [masses, moments] = [new Float64Array(BINS + 1), new Float64Array(BINS + 1)];
  const total = totalWeight(filter.length, weights);
  for (let i = 0; i < filter.length; i++) {
    const bin = Math.floor((BINS * (filter[i] - bottom)) / (top - bottom));
    const share = (weights ? weights[i] : 1) / total;
    masses[bin] += share;
    moments[bin] += share * filter[i];
  }
  const edgeAt = (t: number): number => {
    let resolvent = 0;
    for (let bin = 0; bin <= BINS; bin++)
      if (masses[bin] > 0) resolvent += masses[bin] / (t - moments[bin] / masses[bin]);
    return t - (1 - ratio) / resolvent;
  };
  return Math.min(...range(100).map((step) => edgeAt(top + (top - bottom) * 1e-5 * 1.25 ** step)));
}

/**
 * The kurtosis of the inputs along each axis, which must have unit variance over all the rows.
 * The edges hold for normal inputs; second moments of heavier-tailed ones are noisier in proportion.
 */
export function kurtoses({ dataset, fences }: Problem, leftOut: number, axes: Matrix): number[] {
  const { x, weights } = leftOut > 0 ? withinFences(dataset.sample, fences) : dataset.sample;
  const scores = multiplyTransposed(x, axes);
  return range(axes.rows).map((axis) => {
    const values = column(scores, axis);
    const kurtosis = kurtosisOf(values, weights);
    // Variance that the sample lacks lies in rare rows outside it.
    const missing = 1 - mean(values, weights) - 4 * Math.sqrt(kurtosis / x.rows);
    return kurtosis + Math.max(0, missing) ** 2 * x.rows;
  });
}

/** Leaves the squared deviations in `values`. */
export function kurtosisOf(values: Float64Array, weights: Weights): number {
  const centre = mean(values, weights);
  let fourth = 0;
  for (let i = 0; i < values.length; i++) {
    values[i] = (values[i] - centre) ** 2;
    fourth += (weights ? weights[i] : 1) * values[i] * values[i];
  }
  return fourth / totalWeight(values.length, weights) / mean(values, weights) ** 2 || 3;
}

/** How much noisier than for normal inputs a variance along an axis is. */
export function inflation(kurtosis: number): number {
  return Math.max(1, (kurtosis - 1) / 2);
}

/** Tests of dimension 0, 1, ..., as far as they have degrees of freedom. */
export function chiSquareTests(count: number, test: (dimension: number) => [number, number]): ChiSquareTest[] {
  return range(count).flatMap((dimension) => {
    const [value, degrees] = test(dimension);
    const statistic = Math.max(0, value);
    return degrees > 0 ? [{ dimension, statistic, degrees, pValue: chiSquareTail(statistic, degrees) }] : [];
  });
}

/** The length of the run of true values at the start. */
export function leadingCount(flags: readonly boolean[]): number {
  return flags.includes(false) ? flags.indexOf(false) : flags.length;
}
