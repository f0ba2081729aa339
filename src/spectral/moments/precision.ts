/** Single precision for the pass of filtered PCA, on tables where its rounding is far below the sampling error. */
import { cholesky } from "../../numeric/cholesky.ts";
import { column, diagonal } from "../../numeric/matrix.ts";
import { type MomentSums, sumMoments, totalMoments } from "../../passes/moments.ts";
import { thinBlock } from "../../table/encode/block.ts";
import type { Problem } from "./problem.ts";

/** With fewer products than this, a pass is quick anyway. */
const LEAST_PRODUCTS = 1e8;
/** Whitening multiplies the rounding by the inverse of the correlations' least eigenvalue. */
const LEAST_EIGENVALUE = 1e-4;

/** Whether the products kept within the range of floats, and no column is nearly a combination of the others. */
function areReliable(sums: MomentSums, centre: Float64Array): boolean {
  const { covariance, weight, rows } = totalMoments(sums, centre);
  const variances = diagonal(covariance);
  const isInRange = variances.every((variance, j) => {
    const square = (variance * weight) / rows;
    return (square > 1e-24 && square < 1e30) || (square === 0 && column(sums.sums, j).every((sum) => sum === 0));
  });
  const shifts = variances.map((variance) => (variance > 0 ? -LEAST_EIGENVALUE * variance : 1));
  return isInRange && cholesky(covariance, shifts) !== null;
}

/** Runs `sum` in single precision if that pays, and in double if not, or if the sums show that it will not do. */
export async function inLeastPrecision(
  { dataset: { sample, isWhole }, centre, fences }: Problem,
  sum: (single: boolean) => Promise<MomentSums>,
): Promise<MomentSums> {
  const { rows, cols } = sample.x;
  // A stream is read only once.
  if (!isWhole || rows * cols * cols < LEAST_PRODUCTS) return sum(false);
  const canPreview = rows > 30 * cols;
  if (canPreview && !areReliable(sumMoments(thinBlock(sample, 2 * cols + 20), { centre, fences }), centre)) {
    return sum(false);
  }
  const sums = await sum(true);
  return areReliable(sums, centre) ? sums : sum(false);
}
