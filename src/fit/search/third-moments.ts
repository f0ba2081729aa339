/**
 * Directions that no first or second moment shows, as in sin(3z) or a parity of three, show in the residuals' third
 * moments. That tensor is contracted with itself over all indices but one, which leaves the matrix
 *
 *   the sum over rows i ≠ j of r_i r_j ((u_i · u_j)² - 1 / d) u_i u_j',
 *
 * for residuals r and rows u of unit length. Its large eigenvalues point to the directions once the rows outnumber d^1.5.
 */

import { copyOf, fromRows, type Matrix, matrix, rowRange, rowsOf } from "../../numeric/matrix.ts";
import { pairCount, pairProducts } from "../../numeric/pairs.ts";
import { combineRows, gram, multiplyTransposed, transposeMultiply } from "../../numeric/products.ts";
import { addScaled, dot, normalise, scale, times } from "../../numeric/vector.ts";
import { weightsOf } from "../../table/encode/block.ts";
import { plainestFinding, type Remainder } from "./remainder.ts";
import { leadingDirections } from "./residuals.ts";

/** How far the top eigenvalue must stand above the largest that noise gives. */
const NOISE_EDGES = 1.7;
const TILE = 1024;

function contracted(u: Matrix, shares: Float64Array): Matrix {
  const tensor = matrix(u.cols, pairCount(u.cols));
  for (let start = 0; start < u.rows; start += TILE) {
    const tile = rowRange(u, start, Math.min(u.rows, start + TILE));
    const scaled = fromRows(rowsOf(tile).map((values, i) => scale(values.slice(), shares[start + i])));
    addScaled(tensor.data, transposeMultiply(scaled, pairProducts(tile)).data);
  }
  const sum = multiplyTransposed(tensor, tensor);
  addScaled(sum.data, gram(matrix(1, u.cols, combineRows(u, shares))).data, -1 / u.cols);
  addScaled(sum.data, gram(u, { weights: times(shares, shares) }).data, 1 / u.cols - 1);
  return sum;
}

export function thirdMomentDirections(remainder: Remainder): Matrix | null {
  const { block, targets, share, budget } = remainder;
  const d = block.x.cols;
  const rows = Math.min(block.x.rows, Math.floor(budget / (2 * d * pairCount(d) * targets.length)));
  if (rows < d * Math.sqrt(d)) return null;
  const u = copyOf(rowRange(block.x, 0, rows));
  rowsOf(u).forEach(normalise);
  const { unknown, height, count } = plainestFinding(remainder, (target) => {
    const shares = times(target, weightsOf(block)).subarray(0, rows);
    const normalEdge = (2 * dot(shares, shares) * Math.sqrt((2 * (d - 1)) / (d * (d + 2)))) / d;
    return { moments: contracted(u, shares), normalEdge };
  });
  // What a close fit leaves is mostly its own misfit, which stands a little above any noise.
  return height > Math.max(NOISE_EDGES, 1 / Math.sqrt(share)) ? leadingDirections(block, unknown, count) : null;
}
