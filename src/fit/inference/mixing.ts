import { cholesky, choleskyInverse } from "../../numeric/cholesky.ts";
import { diagonal, type Matrix } from "../../numeric/matrix.ts";
import { multiply, multiplyTransposed } from "../../numeric/products.ts";

/** The matrix M that brings M `from` nearest to `to`. */
export function mixingBetween(from: Matrix, to: Matrix): Matrix {
  const inner = multiplyTransposed(from, from);
  const factor = cholesky(
    inner,
    diagonal(inner).map((square) => 1e-15 * from.rows * square + 1e-300),
  ) as Matrix;
  return multiply(multiplyTransposed(to, from), choleskyInverse(factor));
}
