/** The exact evidence of a Gaussian process on one batch of rows, with its derivatives in the prior's logarithms. */

import { type Workspace, withWorkspace } from "../../kernel/workspace.ts";
import { type Covariances, maternAmong } from "../../model/kernel/matern.ts";
import { choleskySolve, logDeterminant, residentInverse } from "../../numeric/cholesky.ts";
import {
  addToDiagonal,
  copyOf,
  diagonal,
  fromRows,
  type Matrix,
  matrix,
  row,
  rowsOf,
  scaledColumns,
  transpose,
} from "../../numeric/matrix.ts";
import { addDots, residentCopy, residentDots, residentMatrix, rowProducts } from "../../numeric/resident.ts";
import { addScaled, dot, sum, times } from "../../numeric/vector.ts";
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
  readonly information: Matrix;
}

/** The prior variance of the intercept. */
export const INTERCEPT_VARIANCE = 10;
/** The information comes from this many outputs, scaled up to stand for all. */
const MOST_CURVED_OUTPUTS = 2;

/** A batch under one prior. Its matrices are resident. */
interface Posterior extends Covariances {
  readonly space: Workspace;
  readonly prior: KernelPrior;
  readonly places: readonly number[][];
  /** inputs x rows, scaled. */
  readonly axes: Matrix;
  /** features x rows, scaled by their prior deviations. */
  readonly trend: Matrix;
  readonly noises: Float64Array;
  /** Of the targets' covariance, and that applied to the targets. */
  readonly inverse: Matrix;
  readonly duals: Matrix;
}

/** The derivative along any change of the covariance is that change's inner product with one matrix, the pull. */
function gradientOf({
  space,
  prior,
  places,
  axes,
  trend,
  noises,
  inverse,
  duals,
  values,
  slopes,
  bySmoothness,
}: Posterior): Float64Array {
  const { signal, smoothness } = prior;
  const { rows } = inverse;
  const byRow = residentCopy(space, transpose(duals));
  const pull = addDots(space, residentMatrix(space, rows, rows), byRow, byRow, -0.5);
  space.kernel.addScaledEntries(pull.data.byteOffset, inverse.data.byteOffset, 0.5 * duals.rows, rows * rows);
  const gradient = new Float64Array(FIRST_SCALE + 2 * axes.rows);
  gradient[SIGNAL] = signal * sum(rowProducts(space, pull, values));
  gradient[SMOOTHNESS] = signal * smoothness * (1 - smoothness) * sum(rowProducts(space, pull, bySmoothness));
  gradient[NOISE] = dot(diagonal(pull), noises);
  const pulled = residentDots(space, trend, pull);
  for (const [k, own] of places.entries()) {
    const slope = dot(row(trend, k), row(pulled, k));
    for (const place of own) gradient[place] += slope;
  }
  const totals = rowProducts(space, pull, slopes);
  space.kernel.multiplyEntries(pull.data.byteOffset, pull.data.byteOffset, slopes.data.byteOffset, rows * rows);
  const bent = residentDots(space, axes, pull);
  for (const [j, axis] of rowsOf(axes).entries()) {
    gradient[FIRST_SCALE + j] = 2 * signal * (dot(times(axis, axis), totals) - dot(axis, row(bent, j)));
  }
  return gradient;
}

/** Each logarithm's change of the covariance, applied to `dual`. */
function changesAlong(
  { space, prior, places, axes, trend, noises, values, slopes, bySmoothness }: Posterior,
  dual: Float64Array,
): Matrix {
  const { signal, smoothness } = prior;
  const rows = dual.length;
  const changes = residentMatrix(space, FIRST_SCALE + 2 * axes.rows, rows);
  const alone = matrix(1, rows, dual);
  addScaled(row(changes, SIGNAL), residentDots(space, alone, values).data, signal);
  addScaled(
    row(changes, SMOOTHNESS),
    residentDots(space, alone, bySmoothness).data,
    signal * smoothness * (1 - smoothness),
  );
  times(noises, dual, row(changes, NOISE));
  const once = scaledColumns(axes, dual);
  const twice = { ...once, data: times(once.data, axes.data) };
  const [plain, first, second] = [alone, once, twice].map((part) => residentDots(space, part, slopes).data);
  for (let at = 0; at < axes.data.length; at++) {
    const z = axes.data[at];
    changes.data[FIRST_SCALE * rows + at] = signal * (z * z * plain[at % rows] - 2 * z * first[at] + second[at]);
  }
  for (const [k, own] of places.entries()) {
    const amount = dot(row(trend, k), dual);
    for (const place of own) addScaled(row(changes, place), row(trend, k), amount);
  }
  return changes;
}

function informationOf(posterior: Posterior): Matrix {
  const { space, inverse, duals, axes } = posterior;
  const curved = rowsOf(duals).slice(0, MOST_CURVED_OUTPUTS);
  const size = FIRST_SCALE + 2 * axes.rows;
  const total = residentMatrix(space, size, size);
  for (const dual of curved) {
    const changes = changesAlong(posterior, dual);
    addDots(space, total, residentDots(space, changes, inverse), changes, (0.5 * duals.rows) / curved.length);
  }
  return copyOf(total);
}

/** Null if the covariance cannot be factorised. */
export function evidenceOf(
  { u, features, targets, weights }: Batch,
  prior: KernelPrior,
  places: readonly number[][],
): Evidence | null {
  const { rows } = u;
  const size = FIRST_SCALE + 2 * u.cols;
  const vectors = 3 * features.cols + targets.rows + (3 + 4 * MOST_CURVED_OUTPUTS) * size;
  return withWorkspace(rows * (7 * rows + vectors) + size * size, (space) => {
    const points = scaledColumns(u, prior.scales);
    const covariances = maternAmong(space, points, prior.smoothness);
    const scaled = residentCopy(space, scaledColumns(features, prior.variances.map(Math.sqrt)));
    const factor = matrix(rows, rows, space.uninitialised(rows * rows).fill(INTERCEPT_VARIANCE));
    addDots(space, factor, scaled, scaled, 1, true);
    space.kernel.addScaledEntries(
      factor.data.byteOffset,
      covariances.values.data.byteOffset,
      prior.signal,
      rows * rows,
    );
    const noises = weights.map((weight) => prior.noise / weight);
    addToDiagonal(factor, noises);
    if (!space.kernel.choleskyInPlace(factor.data.byteOffset, rows)) return null;
    const duals = fromRows(rowsOf(targets).map((target) => choleskySolve(factor, target)));
    const posterior = {
      ...covariances,
      space,
      prior,
      places,
      noises,
      duals,
      axes: transpose(points),
      trend: transpose(scaled),
      inverse: residentInverse(space, factor),
    };
    return {
      value: 0.5 * (dot(duals.data, targets.data) + targets.rows * logDeterminant(factor)),
      gradient: gradientOf(posterior),
      information: informationOf(posterior),
    };
  });
}
