/** Subspaces, each given by rows that span it. */
import { symmetricEigen } from "./eigen.ts";
import { fromRows, type Matrix, matrix, rowsOf } from "./matrix.ts";
import { multiply, multiplyTransposed } from "./products.ts";
import { addScaled, dot, norm, normalise } from "./vector.ts";

/** Removes from `vector`, in place, its parts along these orthonormal rows. */
export function projectOff(vector: Float64Array, basis: readonly Float64Array[]): Float64Array {
  // The second sweep removes what rounding left of the first.
  for (let sweep = 0; sweep < 2; sweep++) {
    for (const axis of basis) addScaled(vector, axis, -dot(axis, vector));
  }
  return vector;
}

/** Gram-Schmidt in row order. A row within `tolerance` of the span of the earlier ones is left out. */
export function orthonormalise(a: Matrix, tolerance = 1e-10): Matrix {
  const basis: Float64Array[] = [];
  for (const vector of rowsOf(a)) {
    const rest = projectOff(normalise(vector.slice()), basis);
    if (norm(rest) > tolerance) basis.push(normalise(rest));
  }
  return fromRows(basis, a.cols);
}

/** The parts of a's rows that lie off the span of b's. */
export function offSpan(a: Matrix, b: Matrix): Matrix {
  const basis = orthonormalise(b);
  const inside = multiply(multiplyTransposed(a, basis), basis);
  return matrix(a.rows, a.cols, addScaled(a.data.slice(), inside.data, -1));
}

/** |P_found - P_truth|_F / sqrt(2k), with k the true dimension: 0 if equal, 1 if orthogonal. */
export function subspaceError(found: Matrix, truth: Matrix): number {
  const a = orthonormalise(found);
  const b = orthonormalise(truth);
  return Math.hypot(norm(offSpan(a, b).data), norm(offSpan(b, a).data)) / Math.sqrt(2 * b.rows);
}

/** The sine of the largest angle from a direction of `truth` to the span of `found`. */
export function largestAngleSine(found: Matrix, truth: Matrix): number {
  const rest = offSpan(orthonormalise(truth), found);
  return Math.sqrt(Math.max(0, symmetricEigen(multiplyTransposed(rest, rest)).values[0] ?? 0));
}
