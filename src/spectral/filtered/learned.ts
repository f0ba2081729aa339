/**
 * Filtered PCA with filters learned from the data. Along a direction u, let v(y) be the variance of
 * u·z in y's slice. The best filter for u is 1 - 1/v(y) (Mondelli and Montanari 2018), and with C(y)
 * the slice's covariance, the matrix E[(I - C(y)) / v(y)] holds both that filter and the first-order
 * term. Its top eigenvector is a better u: alternating the two never lowers the gain -E[log v(y)],
 * the likelihood ratio of Cook and Forzani (2009). Later directions use covariances given the earlier.
 */
import { type Eigen, symmetricEigen } from "../../numeric/eigen.ts";
import {
  addToDiagonal,
  copyOf,
  fromRows,
  type Matrix,
  matrix,
  mirrorLower,
  row,
  rowRange,
  rowsOf,
} from "../../numeric/matrix.ts";
import { apply, combineRows, multiply, multiplyTransposed } from "../../numeric/products.ts";
import { projectOff } from "../../numeric/subspace.ts";
import { topEigen } from "../../numeric/top-eigen.ts";
import { addScaled, dot, norm, normalise, scale } from "../../numeric/vector.ts";
import { addOuter, meanSquare, type Slices, stacked } from "../moments/slices.ts";

/** The slices as a search sees them. */
export interface Search {
  readonly shares: Float64Array;
  /** The slices' covariances given `found`, one above another. */
  readonly stack: Matrix;
  /** Orthonormal. */
  readonly found: readonly Float64Array[];
}

/**
 * What is added to a slice's variances. With few rows for each column, some direction has almost
 * no variance in the slice by chance, and an unguarded filter would chase it.
 */
function varianceFloor(rowsInSlice: number, columns: number): number {
  const crowding = (columns + 2) / rowsInSlice;
  return 0.001 + 0.1 * crowding + 0.25 * crowding ** 2;
}

export function beginSearch({ shares, covariances }: Slices, rows: number, columns: number): Search {
  const stack = stacked(covariances);
  const size = stack.cols;
  shares.forEach((share, slice) => {
    const floor = varianceFloor(share * rows, columns);
    const covariance = rowRange(stack, slice * size, (slice + 1) * size);
    addToDiagonal(covariance, floor);
    scale(covariance.data, 1 / (1 + floor));
  });
  return { shares, stack, found: [] };
}

/** Each slice's covariance times the direction, one to a row. */
function images({ shares, stack }: Search, direction: Float64Array): Float64Array[] {
  return rowsOf(matrix(shares.length, stack.cols, apply(stack, direction)));
}

function variancesAlong(search: Search, direction: Float64Array): Float64Array {
  return Float64Array.from(images(search, direction), (image) => dot(image, direction));
}

export function gainOf(search: Search, direction: Float64Array): number {
  return -dot(search.shares, variancesAlong(search, direction).map(Math.log));
}

/** The search for a further direction. */
export function given(search: Search, direction: Float64Array): Search {
  const stack = copyOf(search.stack);
  const size = stack.cols;
  images(search, direction).forEach((image, slice) => {
    addOuter(rowRange(stack, slice * size, (slice + 1) * size), image, -1 / dot(image, direction));
  });
  return { shares: search.shares, stack, found: [...search.found, direction] };
}

/** E[weight(y) (I - C(y))] off the directions found, which get the eigenvalue `parked`. */
function filteredMatrix({ shares, stack, found }: Search, filter: Float64Array, parked: number): Matrix {
  const size = stack.cols;
  const factors = shares.map((share, slice) => -share * filter[slice]);
  const result = matrix(size, size, combineRows(matrix(shares.length, size * size, stack.data), factors));
  const level = dot(shares, filter);
  addToDiagonal(result, level);
  for (const direction of found) addOuter(result, direction, parked - level);
  return result;
}

function learnedMatrix(search: Search, direction: Float64Array, parked: number): Matrix {
  const filter = variancesAlong(search, direction).map((variance) => 1 / variance);
  return filteredMatrix(search, filter, parked);
}

/** One round: learn the filter along `direction`, and take its top eigenvector. */
function improve(search: Search, direction: Float64Array): Float64Array {
  const start = matrix(1, direction.length, direction);
  const { vectors } = topEigen(learnedMatrix(search, direction, -1), 1, { start, steps: 8 });
  const better = normalise(projectOff(vectors.data, search.found));
  return scale(better, dot(better, direction) < 0 ? -1 : 1);
}

/** Where to begin: the best direction for the slices' means, and the two best for their covariances. */
function pilots(search: Search): Float64Array[] {
  const { shares, stack, found } = search;
  const size = stack.cols;
  const flat = shares.map(() => 1);
  const first = filteredMatrix(search, flat, -1);
  // E[(I - C)²] = E[C²] + 2 E[I - C] - I, and this leaves the directions found at -3.
  const second = meanSquare(stack, shares);
  addScaled(second.data, first.data, 2);
  addToDiagonal(second, -1);
  const options = { steps: 16, tolerance: 1e-3 };
  return [topEigen(first, 1, options), topEigen(second, Math.min(2, size - found.length), options)].flatMap(
    ({ vectors }) => rowsOf(vectors).map((vector) => normalise(projectOff(vector, found))),
  );
}

/** The best further direction that `rounds` rounds reach. */
export function nextDirection(search: Search, rounds: number): Float64Array {
  const [best] = pilots(search)
    .map((pilot) => (rounds > 3 ? improve(search, pilot) : pilot))
    .map((direction) => ({ direction, gain: gainOf(search, direction) }))
    .sort((a, b) => b.gain - a.gain);
  let { direction, gain } = best;
  for (let round = 0; round < rounds; round++) {
    const before = gain;
    direction = improve(search, direction);
    gain = gainOf(search, direction);
    if (gain - before < 5e-3 * gain) break;
  }
  return direction;
}

/** Improves each direction given the others, until none moves by more than `tolerance`. */
export function refine(
  start: Search,
  directions: readonly Float64Array[],
  tolerance: number,
  sweeps: number,
): Float64Array[] {
  const current = [...directions];
  for (let sweep = 0, moved = 1; sweep < sweeps && moved > tolerance; sweep++) {
    moved = 0;
    current.forEach((direction, index) => {
      current[index] = improve(current.filter((_, other) => other !== index).reduce(given, start), direction);
      moved = Math.max(moved, norm(addScaled(direction.slice(), current[index], -1)));
    });
  }
  return current;
}

/** The axes of the directions' span, with the information E[1/v(y)] - 1 along each as its eigenvalue. */
export function strongestFirst(start: Search, directions: readonly Float64Array[]): Eigen {
  const axes = fromRows(directions, start.stack.cols);
  const { rows: count, cols: size } = axes;
  if (count === 0) return { values: new Float64Array(), vectors: axes };
  const information = matrix(count, count);
  const products = multiplyTransposed(start.stack, axes);
  start.shares.forEach((share, slice) => {
    const covariance = mirrorLower(multiply(axes, rowRange(products, slice * size, (slice + 1) * size)));
    const { values, vectors } = symmetricEigen(covariance);
    for (let i = 0; i < count; i++) addOuter(information, row(vectors, i), share * (1 / values[i] - 1));
  });
  const { values, vectors } = symmetricEigen(information);
  return { values, vectors: multiply(vectors, axes) };
}

/** The top `count` eigenpairs, off the directions found, of the matrix whose filter is learned along `direction`. */
export function remainder(search: Search, direction: Float64Array, count: number): Eigen {
  const filtered = learnedMatrix(search, direction, 0);
  // No eigenvalue is below minus the norm, so the directions found come last.
  const lowest = -1 - norm(filtered.data);
  for (const found of search.found) addOuter(filtered, found, lowest);
  return topEigen(filtered, Math.min(count, filtered.rows - search.found.length), {
    steps: 6,
    start: matrix(1, direction.length, direction),
  });
}

/** More slices follow a filter more closely, but each needs rows in proportion to the columns. */
export function learnedSliceCount(rows: number, columns: number): number {
  return Math.max(3, Math.min(16, Math.round(1.1 * Math.sqrt(rows / columns))));
}
