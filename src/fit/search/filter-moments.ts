/** The first and second moments of a filter of the residuals with the inputs, off the directions already known. */

import { filteredMoment, offKnown, standardFilter } from "../../gaussian/filtered-pca.ts";
import { fromRows, type Matrix, matrix, rowsOf, squaredLengths } from "../../numeric/matrix.ts";
import { transposeMultiply } from "../../numeric/products.ts";
import { offSpan } from "../../numeric/subspace.ts";
import { topOfGram } from "../../numeric/top-eigen.ts";
import { scale, sum, times } from "../../numeric/vector.ts";
import { type Block, weightsOf } from "../../table/encode/block.ts";
import { MOST_NARROW_INPUTS } from "../objective/wide-tiles.ts";
import { leadingMoments } from "./leading-moments.ts";

export interface FilterMoments {
  /** Off the known span: the filter's moments with x, with x z', which show interactions, and with x x'. Each is a row. */
  readonly across: Matrix;
  /** The top eigenvalue of their Gram matrix, times the rows and over the columns. Noise gives about 2. */
  readonly height: number;
}

/** With x, and with x times each coordinate. */
function firstMoments(x: Matrix, z: Matrix, shares: Float64Array): Matrix {
  const lifted = matrix(x.rows, z.cols + 1);
  for (let i = 0; i < x.rows; i++) {
    lifted.data[i * lifted.cols] = shares[i];
    for (let l = 0; l < z.cols; l++) lifted.data[i * lifted.cols + l + 1] = shares[i] * z.data[i * z.cols + l];
  }
  return transposeMultiply(lifted, x);
}

/** `z` holds the rows' coordinates along the orthonormal `basis`. */
export function momentsOf(block: Block, basis: Matrix, z: Matrix, filters: readonly Float64Array[]): FilterMoments[] {
  const { x } = block;
  const weights = weightsOf(block);
  const weight = sum(weights);
  // Long rows would dominate second moments of heavy-tailed inputs, so they are pulled in.
  const reach = 1.5 * (x.cols - basis.rows);
  const [lengths, inside] = [x, z].map(squaredLengths);
  const pull = lengths.map((length, i) => Math.sqrt(Math.min(1, reach / Math.max(1e-9, length - inside[i]))));
  const pulledWeights = times(weights, pull);
  const shares = filters.map((filter) => times(standardFilter(filter, weights, weight), pulledWeights));
  const pulledTwice = shares.map((own) => times(own, pull));
  const seconds =
    x.cols > MOST_NARROW_INPUTS
      ? leadingMoments(x, pulledTwice, basis)
      : pulledTwice.map((own) => offKnown(filteredMoment(x, own, "single"), basis));
  return seconds.map((second, f) => {
    const first = firstMoments(x, z, shares[f]);
    scale(second.data, Math.SQRT1_2);
    const across = fromRows([offSpan(first, basis), second].flatMap(rowsOf));
    const height = (weight * topOfGram(across, { tolerance: 1e-2 }).values[0]) / (x.cols + 3);
    return { across, height };
  });
}
