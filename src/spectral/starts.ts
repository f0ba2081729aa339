/** Spectral estimates from rows z that are in memory and already whitened: starts for iterative fits, and experiments. */
import type { Eigen } from "../numeric/eigen.ts";
import { fromRows, type Matrix, matrix, rowsOf } from "../numeric/matrix.ts";
import { gram } from "../numeric/products.ts";
import { mean, totalWeight, type Weights } from "../numeric/statistics.ts";
import { type TopEigenOptions, topEigen } from "../numeric/top-eigen.ts";
import { scale } from "../numeric/vector.ts";
import { directionalMatrix } from "./classical.ts";
import { beginSearch, given, learnedSliceCount, nextDirection, remainder } from "./learned.ts";
import { type Slices, slicedMomentsPass, slicesOf } from "./slices.ts";
import { cutAt, sliceEdges, unitWeight } from "./slicing.ts";

function sliceRows(z: Matrix, y: Float64Array, weights: Weights, count: number, givenResponse: boolean): Slices {
  const centre = new Float64Array(z.cols + (givenResponse ? 1 : 0)).fill(y[0], z.cols);
  const parameters = { centre, slicing: cutAt(sliceEdges(y, weights, count)), pooled: false };
  const sums = slicedMomentsPass.sumBlock({ x: z, y: matrix(y.length, 1, y), weights }, parameters);
  return slicesOf(sums, z.cols, givenResponse);
}

/** The candidate matrix of directional regression, whose top eigenvectors are the directions. */
export function directionalRegression(z: Matrix, y: Float64Array, weights: Weights, slices: number): Matrix {
  return directionalMatrix(sliceRows(z, y, weights, slices, false));
}

/**
 * Filtered PCA with learned filters, joined with the first-order term. Each of the first `learned`
 * vectors has a filter of its own; the rest, up to ten or so, are further eigenvectors under the last filter.
 */
export function filteredPca(z: Matrix, y: Float64Array, weights: Weights, learned = 2): Eigen {
  const rows = totalWeight(z.rows, weights) / unitWeight(weights);
  let search = beginSearch(sliceRows(z, y, weights, learnedSliceCount(rows, z.cols), true), rows, z.cols);
  const values: number[] = [];
  for (;;) {
    const direction = nextDirection(search, 2);
    const last = values.length + 1 >= Math.min(learned, z.cols);
    const rest = remainder(search, direction, last ? 10 : 1);
    values.push(...rest.values);
    if (last)
      return { values: Float64Array.from(values), vectors: fromRows([...search.found, ...rowsOf(rest.vectors)]) };
    search = given(search, rest.vectors.data);
  }
}

/** The top `count` eigenpairs of the mean of filter(y) (z z' - I), given the filter's value at each row. */
export function filteredEigen(z: Matrix, filter: Float64Array, count: number, options?: TopEigenOptions): Eigen {
  const filtered = gram(z, { weights: filter });
  const level = mean(filter);
  scale(filtered.data, 1 / z.rows);
  for (let i = 0; i < z.cols; i++) filtered.data[i * z.cols + i] -= level;
  return topEigen(filtered, count, options);
}
