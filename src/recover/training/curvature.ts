/**
 * The Gauss-Newton matrix in a form that can be inverted. Slopes depend on x only within the span of the weights, so
 * for Gaussian inputs the matrix acts off that span as one small matrix, the same for every direction.
 */

import { cholesky, choleskyInverse, choleskySolve } from "../../numeric/cholesky.ts";
import { diagonal, fromRows, identity, type Matrix, matrix, rowsOf } from "../../numeric/matrix.ts";
import { multiply, multiplyTransposed } from "../../numeric/products.ts";
import { orthonormalise } from "../../numeric/subspace.ts";
import { addScaled, norm } from "../../numeric/vector.ts";
import { layoutOf, type Network, weightsOf } from "../objective/network.ts";
import { firstRows, projectRows, type Rows } from "../objective/rows.ts";
import type { Jacobian } from "./jacobian.ts";

export interface Curvature {
  /** Orthonormal rows that span the weights, and last the axis of the constant. */
  readonly axes: Matrix;
  /** Between the slope rows, along any direction off the span. */
  readonly across: Matrix;
  /** The lower triangle for the packed parameters, with each slope row in the coordinates of `axes`. */
  readonly within: Matrix;
}

/** Orthonormal axes for the span of these directions among `cols - 1` inputs, followed by that of the constant. */
export function spanAxes(directions: readonly Float64Array[], cols: number): Matrix {
  if (directions.length >= cols - 1) return identity(cols);
  const spanning = fromRows([...directions, []], cols);
  spanning.data[spanning.data.length - 1] = 1;
  return orthonormalise(spanning);
}

/** About the number of rows of `within`. */
export function spanSize({ inner }: Network): number {
  return (inner.rows + 1) * (Math.min(inner.rows, inner.cols - 1) + 2);
}

/** The same blocks measured on rows. Far dearer than the Hermite series, but right for nearly equal neurons. */
export function measuredCurvature(rows: Rows, network: Network, jacobian: Jacobian, rowsPerParameter = 8): Curvature {
  const axes = spanAxes(weightsOf(network), rows.cols);
  const { slopes, values } = layoutOf(network);
  const used = firstRows(rows, Math.max(2000, rowsPerParameter * (slopes * axes.rows + values)));
  const projected = axes.rows === rows.cols ? used : projectRows(used, axes);
  return { axes, across: jacobian.slopeGram(), within: jacobian.gram(projected) };
}

export interface Factored {
  readonly axes: Matrix;
  readonly acrossInverse: Matrix;
  readonly withinFactor: Matrix;
}

/**
 * `damping` has an entry for each packed parameter, equal along a slope row. Null if not positive definite.
 * The factor takes the place of `within`, which can be tens of megabytes.
 */
export function factorise({ axes, across, within }: Curvature, damping: Float64Array): Factored | null {
  const slopes = across.rows;
  const acrossFactor = cholesky(
    across,
    diagonal(across).map((entry, i) => 1e-6 * entry + damping[i * axes.cols]),
  );
  const packedIndex = (i: number): number =>
    i < slopes * axes.rows ? Math.floor(i / axes.rows) * axes.cols : i + slopes * (axes.cols - axes.rows);
  const ridge = diagonal(within).map((entry, i) => 1e-12 * entry + damping[packedIndex(i)]);
  const withinFactor = cholesky(within, ridge, within.data);
  return acrossFactor && withinFactor && { axes, acrossInverse: choleskyInverse(acrossFactor), withinFactor };
}

export function solveFactored({ axes, acrossInverse, withinFactor }: Factored, vector: Float64Array): Float64Array {
  const slopes = acrossInverse.rows;
  const [full, reduced] = [slopes * axes.cols, slopes * axes.rows];
  const result = new Float64Array(vector.length);
  if (full === reduced) {
    result.set(choleskySolve(withinFactor, vector.subarray(0, withinFactor.rows)));
    return result;
  }
  const rows = matrix(slopes, axes.cols, vector.subarray(0, full));
  const inside = multiplyTransposed(rows, axes);
  const right = new Float64Array(withinFactor.rows);
  right.set(inside.data);
  right.set(vector.subarray(full, full + right.length - reduced), reduced);
  const solved = choleskySolve(withinFactor, right);
  // Solve as if all lay off the span, then replace the part within it.
  const change = addScaled(solved.slice(0, reduced), multiply(acrossInverse, inside).data, -1);
  result.set(addScaled(multiply(acrossInverse, rows).data, multiply(matrix(slopes, axes.rows, change), axes).data));
  result.set(solved.subarray(reduced), full);
  return result;
}

/** The neurons' unit directions in the coordinates of `axes`, without the constant. */
export function unitDirections(network: Network, axes: Matrix): { units: Float64Array[]; lengths: number[] } {
  const inside = multiplyTransposed(network.inner, axes);
  const lengths = weightsOf(network).map((weights) => norm(weights) || Number.MIN_VALUE);
  return {
    units: rowsOf(inside).map((neuron, i) => neuron.subarray(0, -1).map((entry) => entry / lengths[i])),
    lengths,
  };
}
