import { type Matrix, matrix } from "./matrix.ts";

export const pairCount = (cols: number): number => (cols * (cols + 1)) / 2;

/** The products of each row's entries, scaled so that two rows' inner product is squared. */
export function pairProducts({ rows, cols, data }: Matrix): Matrix {
  const products = matrix(rows, pairCount(cols));
  for (let i = 0, at = 0; i < rows; i++) {
    for (let a = 0; a < cols; a++) {
      const value = data[i * cols + a];
      for (let b = 0; b < a; b++) products.data[at++] = Math.SQRT2 * value * data[i * cols + b];
      products.data[at++] = value * value;
    }
  }
  return products;
}
