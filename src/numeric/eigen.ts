import { withWorkspace } from "../kernel/workspace.ts";
import { type Matrix, matrix, selectRows } from "./matrix.ts";
import { largestMagnitude, orderOf, pick, scale } from "./vector.ts";

export interface Eigen {
  readonly values: Float64Array;
  /** Unit eigenvectors, one to a row, in the order of `values`. Signs are arbitrary. */
  readonly vectors: Matrix;
}

/** Every eigenpair of a symmetric matrix, by falling value or falling magnitude. Takes O(n³) time. */
export function symmetricEigen(a: Matrix, order: "value" | "magnitude" = "value"): Eigen {
  const n = a.rows;
  const unit = largestMagnitude(a.data) || 1;
  if (!Number.isFinite(unit) || a.data.some(Number.isNaN))
    throw new RangeError("symmetricEigen: the matrix is not finite");
  return withWorkspace(2 * n * n + 3 * n, (space) => {
    const scaled = scale(space.copy(a.data), 1 / unit);
    const values = space.doubles(n);
    const vectors = space.doubles(n * n);
    const work = space.doubles(2 * n);
    if (
      !space.kernel.symmetricEigenInPlace(scaled.byteOffset, n, values.byteOffset, vectors.byteOffset, work.byteOffset)
    ) {
      throw new RangeError("symmetricEigen: no convergence");
    }
    const sorted = orderOf(values.map((value) => (order === "value" ? -value : -Math.abs(value))));
    return { values: scale(pick(values, sorted), unit), vectors: selectRows(matrix(n, n, vectors), sorted) };
  });
}
