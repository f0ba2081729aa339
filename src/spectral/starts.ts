/** Spectral estimates from rows z that are in memory and already whitened: starts for iterative fits, and experiments. */
import type { Eigen } from "../numeric/eigen.ts";
import { addToDiagonal, type Matrix, matrix } from "../numeric/matrix.ts";
import { gram } from "../numeric/products.ts";
import { mean, type Weights } from "../numeric/statistics.ts";
import { type TopEigenOptions, topEigen } from "../numeric/top-eigen.ts";
import { scale } from "../numeric/vector.ts";
import { slicedMomentsPass, slicesOf } from "./moments/slices.ts";
import { cutAt, sliceEdges } from "./moments/slicing.ts";
import { directionalMatrix } from "./sliced/classical.ts";

/** The candidate matrix of directional regression, whose top eigenvectors are the directions. */
export function directionalRegression(z: Matrix, y: Float64Array, weights: Weights, slices: number): Matrix {
  const parameters = {
    centre: new Float64Array(z.cols),
    slicing: cutAt(sliceEdges(y, weights, slices)),
    pooled: false,
  };
  const sums = slicedMomentsPass.sumBlock({ x: z, y: matrix(y.length, 1, y), weights }, parameters);
  return directionalMatrix(slicesOf(sums, z.cols));
}

/** The top `count` eigenpairs of the mean of filter(y) (z z' - I), given the filter's value at each row. */
export function filteredEigen(z: Matrix, filter: Float64Array, count: number, options?: TopEigenOptions): Eigen {
  const filtered = gram(z, { weights: filter });
  const level = mean(filter);
  scale(filtered.data, 1 / z.rows);
  addToDiagonal(filtered, -level);
  return topEigen(filtered, count, options);
}
