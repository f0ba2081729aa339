/** The coordinates on which the spectrum is measured. */
import { InputError } from "../../numeric/errors.ts";
import { type Matrix, matrix, rowRange } from "../../numeric/matrix.ts";
import { combineRows, gram, multiply, multiplyTransposed, transposeMultiply } from "../../numeric/products.ts";
import { totalWeight, type Weights } from "../../numeric/statistics.ts";
import { range, scale } from "../../numeric/vector.ts";
import { coordinates, whitening } from "../../numeric/whitening.ts";
import { type Block, selectBlockRows } from "../../table/block.ts";

const FOLDS = 3;

/** Mean 0 and unit covariance, by Gram-Schmidt: the first column keeps its direction. Columns may be lost. */
export function standardised(z: Matrix, weights: Weights): Matrix {
  const total = totalWeight(z.rows, weights);
  const centre = scale(combineRows(z, weights ?? new Float64Array(z.rows).fill(1)), 1 / total);
  const covariance = gram(z, { weights, centre });
  scale(covariance.data, 1 / total);
  return coordinates(z, centre, whitening(centre, covariance).transform);
}

/**
 * Each row's coordinates on directions found without it, turned to match `reported`. Directions that were fitted to
 * a row explain some of its noise, which would pass for low-order terms. The rows must be in random order.
 * Null if a part of the rows cannot give that many directions.
 */
export async function heldOutCoordinates(
  block: Block,
  reported: Matrix,
  findDirections: (rows: Block) => Promise<Matrix>,
): Promise<Matrix | null> {
  const { rows, cols } = reported;
  const result = matrix(rows, cols);
  for (let fold = 0; fold < FOLDS; fold++) {
    const [start, end] = [fold, fold + 1].map((edge) => Math.floor((edge * rows) / FOLDS));
    const others = selectBlockRows(
      block,
      range(rows).filter((i) => i < start || i >= end),
    );
    const directions = await findDirections(others).catch((error) => {
      if (error instanceof InputError) return null;
      throw error;
    });
    if (!directions) return null;
    // The turn depends on the inputs alone, so all rows may decide it.
    const own = standardised(multiplyTransposed(block.x, directions), block.weights);
    const turned = standardised(multiply(own, transposeMultiply(own, reported)), block.weights);
    if (turned.cols < cols) return null;
    result.data.set(rowRange(turned, start, end).data, start * cols);
  }
  const pooled = standardised(result, block.weights);
  return pooled.cols === cols ? pooled : null;
}
