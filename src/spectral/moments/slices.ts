/** The mean and covariance of the whitened inputs z in each slice of y. Every sliced method starts from these. */
import { congruence } from "../../numeric/congruence.ts";
import { fromRows, type Matrix, matrix, row, selectColumns } from "../../numeric/matrix.ts";
import { gram, multiplyTransposed } from "../../numeric/products.ts";
import { addScaled, range, sum } from "../../numeric/vector.ts";
import {
  covarianceFrom,
  type MomentParameters,
  type MomentSums,
  mergeMoments,
  sumMoments,
} from "../../passes/moments.ts";
import type { Pass } from "../../passes/pass.ts";
import { type Slicing, sliceLabels } from "./slicing.ts";

export interface SliceParameters extends MomentParameters {
  readonly slicing: Slicing;
  /** Skip the slices' own covariances. */
  readonly pooled: boolean;
}

export const slicedMomentsPass: Pass<SliceParameters, MomentSums> = {
  name: "sliced-moments",
  sumBlock: (block, { slicing, pooled, ...parameters }) =>
    sumMoments(block, parameters, { labels: sliceLabels(block.y, slicing), count: slicing.count, pooled }),
  merge: mergeMoments,
};

/** Empty slices are left out. */
export interface Slices {
  /** Each slice's share of the rows. */
  readonly shares: Float64Array;
  /** slices x size, about the mean of all rows. */
  readonly means: Matrix;
  /** None if the moments were pooled. */
  readonly covariances: readonly Matrix[];
  /** How many slopes on a response were taken out of the covariances, over all slices. */
  readonly slopes: number;
}

/** Takes from the leading `size` variables their regression on each later one that varies. Returns how many did. */
function regressOut({ rows: width, data }: Matrix, size: number, floors: ArrayLike<number>): number {
  let slopes = 0;
  for (let last = width - 1; last >= size; last--) {
    const pivot = data[last * width + last];
    if (!(pivot > floors[last - size])) continue;
    slopes++;
    for (let i = 0; i < last; i++) {
      const slope = data[last * width + i] / pivot;
      for (let j = 0; j < last; j++) data[i * width + j] -= slope * data[last * width + j];
    }
  }
  return slopes;
}

/** The leading size x size corner, moved to the front of the same memory. */
function shrinkTo({ cols, data }: Matrix, size: number): Matrix {
  for (let i = 1; i < size; i++) data.copyWithin(i * size, i * cols, i * cols + size);
  return matrix(size, size, data.subarray(0, size * size));
}

/**
 * The slices of the first `inputs` variables. With `givenResponse`, a covariance is that about
 * the slice's own line in y, which makes the inverse regression piecewise linear.
 */
export function slicesOf({ weights, sums, squares }: MomentSums, inputs: number, givenResponse = false): Slices {
  const total = sum(weights);
  const filled = range(weights.length).filter((slice) => weights[slice] > 0);
  const width = sums.cols;
  const offset = new Float64Array(width);
  for (const slice of filled) addScaled(offset, row(sums, slice), 1 / total);
  const means = matrix(filled.length, width);
  const covariances: Matrix[] = [];
  let slopes = 0;
  filled.forEach((slice, index) => {
    const mean = addScaled(row(means, index), row(sums, slice), 1 / weights[slice]);
    if (squares.rows === weights.length) {
      const covariance = covarianceFrom(row(squares, slice), weights[slice], mean);
      // Below this, a response's variance in the slice is rounding error.
      const floors = range(width - inputs).map(
        (j) => (1e-10 * row(squares, slice)[(inputs + j) * (width + 1)]) / weights[slice],
      );
      if (givenResponse) slopes += regressOut(covariance, inputs, floors);
      covariances.push(shrinkTo(covariance, inputs));
    }
    addScaled(mean, offset, -1);
  });
  return {
    shares: Float64Array.from(filled, (slice) => weights[slice] / total),
    means: selectColumns(means, range(inputs)),
    covariances,
    slopes,
  };
}

/** The same slices in the coordinates that the rows of `axes` define. */
export function slicesAlong(slices: Slices, axes: Matrix): Slices {
  return {
    ...slices,
    means: multiplyTransposed(slices.means, axes),
    covariances: slices.covariances.map((covariance) => congruence(axes, covariance)),
  };
}

/** The matrices one above another. */
export function stacked(matrices: readonly Matrix[]): Matrix {
  const { rows, cols } = matrices[0];
  return matrix(matrices.length * rows, cols, fromRows(matrices.map(({ data }) => data)).data);
}

/** The sum of share x A² over a stack of symmetric matrices A. */
export function meanSquare(stack: Matrix, shares: Float64Array): Matrix {
  return gram(stack, { weights: new Float64Array(stack.rows).map((_, i) => shares[Math.floor(i / stack.cols)]) });
}

/** Adds factor x v v', in place. */
export function addOuter({ cols, data }: Matrix, vector: Float64Array, factor = 1): void {
  for (let i = 0; i < cols; i++) {
    const scaled = factor * vector[i];
    for (let j = 0; j < cols; j++) data[i * cols + j] += scaled * vector[j];
  }
}
