import { type Matrix, matrix, row } from "../numeric/matrix.ts";
import { combineRows } from "../numeric/products.ts";
import { addScaled, scale, sum } from "../numeric/vector.ts";
import { isConstant } from "../numeric/whitening.ts";
import { type Block, weightsOf } from "../table/encode/block.ts";

export interface Standardisation {
  readonly centre: Float64Array;
  /** 0 for a constant column. */
  readonly deviations: Float64Array;
}

/** Other rows of the same columns, in the same standard units. */
export function standardiseLike(
  { rows, cols, data }: Matrix,
  { centre, deviations }: Standardisation,
  result = matrix(rows, cols),
): Matrix {
  const factors = deviations.map((deviation) => (deviation > 0 ? 1 / deviation : 0));
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) result.data[i * cols + j] = (data[i * cols + j] - centre[j]) * factors[j];
  }
  return result;
}

/** Each column gets weighted mean 0 and variance 1, or becomes 0 if it is constant. */
export function standardise(block: Pick<Block, "x" | "weights">): Standardisation & { readonly x: Matrix } {
  const { rows, cols } = block.x;
  const shares = weightsOf(block).slice();
  scale(shares, 1 / sum(shares));
  // Measuring from the first row makes a constant column exactly zero, however many rows are summed.
  const first = row(block.x, 0);
  const x = matrix(rows, cols);
  const { data } = x;
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) data[i * cols + j] = block.x.data[i * cols + j] - first[j];
  }
  const offset = combineRows(x, shares);
  const squares = new Float64Array(cols);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) squares[j] += shares[i] * (data[i * cols + j] - offset[j]) ** 2;
  }
  const centre = addScaled(offset.slice(), first);
  const deviations = squares.map((square, j) => (isConstant(centre[j], Math.sqrt(square)) ? 0 : Math.sqrt(square)));
  return { x: standardiseLike(x, { centre: offset, deviations }, x), centre, deviations };
}
