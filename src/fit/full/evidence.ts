/** The exact evidence of a Gaussian process on one batch of rows, with its derivatives in the prior's logarithms. */

import { maternAmong } from "../../model/kernel/matern.ts";
import { cholesky, choleskyInverse, choleskySolve, logDeterminant } from "../../numeric/cholesky.ts";
import { fromRows, type Matrix, matrix, row, rowsOf, scaledColumns, transpose } from "../../numeric/matrix.ts";
import { apply, gram, multiplyTransposed } from "../../numeric/products.ts";
import { addScaled, dot, times } from "../../numeric/vector.ts";
import { FIRST_SCALE, type KernelPrior, NOISE, SIGNAL, SMOOTHNESS } from "./hyperparameters.ts";

export interface Batch {
  readonly u: Matrix;
  readonly features: Matrix;
  /** outputs x rows, standardised. */
  readonly targets: Matrix;
  readonly weights: Float64Array;
}

export interface Evidence {
  /** Minus the log evidence, up to a constant. */
  readonly value: number;
  readonly gradient: Float64Array;
  /** The mean of the observed and the expected information (Gilmour, Thompson and Cullis 1995). */
  information(): Matrix;
}

/** The prior variance of the intercept. */
export const INTERCEPT_VARIANCE = 10;
/** The information comes from this many outputs, scaled up to stand for all. */
const MOST_CURVED_OUTPUTS = 3;

/** Null if the covariance cannot be factorised. */
export function evidenceOf(
  { u, features, targets, weights }: Batch,
  prior: KernelPrior,
  places: readonly number[][],
): Evidence | null {
  const { signal, noise, smoothness } = prior;
  const { rows, cols } = u;
  const size = FIRST_SCALE + 2 * cols;
  const points = scaledColumns(u, prior.scales);
  const { values, slopes, bySmoothness } = maternAmong(points, smoothness);
  const trend = transpose(scaledColumns(features, prior.variances.map(Math.sqrt)));
  const covariance = gram(trend);
  for (let at = 0; at < values.data.length; at++) covariance.data[at] += signal * values.data[at] + INTERCEPT_VARIANCE;
  const noises = weights.map((weight) => noise / weight);
  const factor = cholesky(covariance, noises, covariance.data);
  if (!factor) return null;
  const inverse = choleskyInverse(factor);
  const duals = fromRows(rowsOf(targets).map((target) => choleskySolve(factor, target)));

  // The derivative along any change of the covariance is that change's inner product with `pull`.
  const pull = gram(duals);
  const bends = matrix(rows, rows);
  const totalBends = new Float64Array(rows);
  const gradient = new Float64Array(size);
  for (let i = 0; i < rows; i++) {
    let [level, smooth, bend] = [0, 0, 0];
    for (let at = i * rows; at < (i + 1) * rows; at++) {
      const own = 0.5 * (targets.rows * inverse.data[at] - pull.data[at]);
      pull.data[at] = own;
      bends.data[at] = own * slopes.data[at];
      bend += bends.data[at];
      level += own * values.data[at];
      smooth += own * bySmoothness.data[at];
    }
    totalBends[i] = bend;
    gradient[SIGNAL] += signal * level;
    gradient[SMOOTHNESS] += signal * smooth * smoothness * (1 - smoothness);
    gradient[NOISE] += pull.data[i * (rows + 1)] * noises[i];
  }
  const axes = transpose(points);
  const bent = multiplyTransposed(axes, bends);
  for (let j = 0; j < cols; j++) {
    const axis = row(axes, j);
    gradient[FIRST_SCALE + j] = 2 * signal * (dot(times(axis, axis), totalBends) - dot(axis, row(bent, j)));
  }
  const pulled = multiplyTransposed(trend, pull);
  for (const [k, own] of places.entries()) {
    const slope = dot(row(trend, k), row(pulled, k));
    for (const place of own) gradient[place] += slope;
  }

  /** Each logarithm's change of the covariance, applied to `dual`. */
  const changes = (dual: Float64Array): Matrix => {
    const result = matrix(size, rows);
    addScaled(row(result, SIGNAL), apply(values, dual), signal);
    addScaled(row(result, SMOOTHNESS), apply(bySmoothness, dual), signal * smoothness * (1 - smoothness));
    times(noises, dual, row(result, NOISE));
    const once = scaledColumns(axes, dual);
    const twice = matrix(cols, rows, times(once.data, axes.data));
    const [plain, first, second] = [matrix(1, rows, dual), once, twice].map(
      (part) => multiplyTransposed(part, slopes).data,
    );
    for (let at = 0; at < cols * rows; at++) {
      const z = axes.data[at];
      result.data[FIRST_SCALE * rows + at] = signal * (z * z * plain[at % rows] - 2 * z * first[at] + second[at]);
    }
    const amounts = apply(trend, dual);
    for (const [k, own] of places.entries())
      for (const place of own) addScaled(row(result, place), row(trend, k), amounts[k]);
    return result;
  };
  return {
    value: 0.5 * (dot(duals.data, targets.data) + targets.rows * logDeterminant(factor)),
    gradient,
    information() {
      const curved = rowsOf(duals).slice(0, MOST_CURVED_OUTPUTS);
      const total = matrix(size, size);
      for (const change of curved.map(changes)) {
        addScaled(
          total.data,
          multiplyTransposed(multiplyTransposed(change, inverse), change).data,
          (0.5 * duals.rows) / curved.length,
        );
      }
      return total;
    },
  };
}
