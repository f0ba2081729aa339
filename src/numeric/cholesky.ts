import { type Workspace, withWorkspace } from "../kernel/workspace.ts";
import { addToDiagonal, copyOf, type Matrix, matrix, mirrorLower } from "./matrix.ts";
import { log } from "./portable.ts";

/**
 * The lower-triangular L with L L' = A + diag(ridge), or null if that is not positive definite.
 * Reads only A's lower triangle. L is written to `target` if one is given, which may be A's own data.
 */
export function cholesky(a: Matrix, ridge: number | ArrayLike<number> = 0, target?: Float64Array): Matrix | null {
  return withWorkspace(a.data.length, (space) => {
    const factor = space.copy(a.data);
    addToDiagonal(matrix(a.rows, a.rows, factor), ridge);
    if (!space.kernel.choleskyInPlace(factor.byteOffset, a.rows)) return null;
    target?.set(factor);
    return matrix(a.rows, a.rows, target ?? factor.slice());
  });
}

/** The x with L L' x = b. */
export function choleskySolve(factor: Matrix, b: ArrayLike<number>): Float64Array {
  return withWorkspace(factor.data.length + b.length, (space) => {
    const x = space.copy(b);
    space.kernel.choleskySolveInPlace(space.reach(factor.data).byteOffset, factor.rows, x.byteOffset);
    return x.slice();
  });
}

/** The inverse of a lower-triangular matrix. */
export function invertLower(factor: Matrix): Matrix {
  return withWorkspace(2 * factor.data.length, (space) => {
    const inverse = space.doubles(factor.data.length);
    space.kernel.invertLower(inverse.byteOffset, space.reach(factor.data).byteOffset, factor.rows);
    return matrix(factor.rows, factor.rows, inverse.slice());
  });
}

const STRIP = 32;

/** The inverse of L L', in a workspace with room for two more such matrices. */
export function residentInverse(space: Workspace, factor: Matrix): Matrix {
  const size = factor.rows;
  const [root, inverse] = [0, 1].map(() => space.doubles(factor.data.length));
  space.kernel.invertLower(root.byteOffset, space.reach(factor.data).byteOffset, size);
  // The root is triangular, so a strip of its rows reaches only the columns up to its own.
  for (let start = 0; start < size; start += STRIP) {
    const end = Math.min(size, start + STRIP);
    const strip = root.byteOffset + 8 * start * size;
    space.kernel.addProduct64(inverse.byteOffset, size, strip, 1, size, strip, size, end, end, end - start, 1, true);
  }
  return mirrorLower(matrix(size, size, inverse));
}

/** The inverse of L L'. */
export function choleskyInverse(factor: Matrix): Matrix {
  return withWorkspace(3 * factor.data.length, (space) => copyOf(residentInverse(space, factor)));
}

/** The diagonal of the inverse of L L'. */
export function inverseDiagonal(factor: Matrix): Float64Array {
  const size = factor.rows;
  return withWorkspace(2 * factor.data.length, (space) => {
    const inverse = space.doubles(factor.data.length);
    space.kernel.invertLower(inverse.byteOffset, space.reach(factor.data).byteOffset, size);
    const squares = new Float64Array(size);
    for (let i = 0; i < size; i++) {
      for (let j = 0; j <= i; j++) squares[j] += inverse[i * size + j] ** 2;
    }
    return squares;
  });
}

/** The log determinant of L L'. */
export function logDeterminant(factor: Matrix): number {
  let total = 0;
  for (let i = 0; i < factor.rows; i++) total += log(factor.data[i * factor.cols + i]);
  return 2 * total;
}
