/** Gradients with their gaps filled, so that their rank is as low as it can be (Mohan and Fazel 2012). */

import { cholesky, choleskyInverse, choleskySolve } from "../../numeric/cholesky.ts";
import { type Matrix, row, rowsOf, selectRows, selectSquare } from "../../numeric/matrix.ts";
import { apply, gram } from "../../numeric/products.ts";
import { dot, range } from "../../numeric/vector.ts";
import { standardisedWeights } from "../../sample/sample.ts";
import { type Block, filterBlock } from "../../table/encode/block.ts";
import { gradientsOf } from "../../table/encode/gradients.ts";

/** The ridge starts at the gradients' sum of squares, and falls by this factor in each round. */
const COOLING = 0.7;
const ROUNDS = 60;

function fillGaps(gradients: Matrix): void {
  const gapped = rowsOf(gradients)
    .map((values) => ({ values, gaps: range(values.length).filter((j) => Number.isNaN(values[j])) }))
    .filter(({ gaps }) => gaps.length > 0);
  if (gapped.length === 0) return;
  for (const { values, gaps } of gapped) for (const j of gaps) values[j] = 0;
  let ridge = dot(gradients.data, gradients.data);
  for (let round = 0; round < ROUNDS; round++, ridge *= COOLING) {
    const factor = cholesky(gram(gradients), ridge);
    if (!factor) return;
    const precision = choleskyInverse(factor);
    for (const { values, gaps } of gapped) {
      const own = cholesky(selectSquare(precision, gaps));
      if (!own) return;
      const steps = choleskySolve(own, apply(selectRows(precision, gaps), values));
      for (const [k, j] of gaps.entries()) values[j] -= steps[k];
    }
  }
}

/** The rows that have any derivative, and their whole gradients on standardised columns. */
export function filledGradients(block: Block, deviations: Float64Array): { rows: Block; gradients: Matrix } {
  const given = gradientsOf(block);
  const rows = filterBlock(block, (i) => row(given, i).some(Number.isFinite));
  const gradients = standardisedWeights(gradientsOf(rows), deviations);
  fillGaps(gradients);
  return { rows, gradients };
}
