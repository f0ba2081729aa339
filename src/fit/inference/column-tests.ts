/** Whether the response depends on one column, given the others. */

import { cholesky, choleskyInverse, choleskySolve } from "../../numeric/cholesky.ts";
import { addToDiagonal, column, type Matrix, matrix, row, transpose } from "../../numeric/matrix.ts";
import { gram, multiply, transposeMultiply } from "../../numeric/products.ts";
import { chiSquareTail } from "../../numeric/special.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { addScaled, dot, scale } from "../../numeric/vector.ts";
import type { Sample } from "../../sample/sample.ts";
import { weightsOf } from "../../table/encode/block.ts";
import { likelihood } from "../objective/likelihood.ts";
import { columnModes, type Posterior, waldTest } from "../objective/posterior.ts";
import type { Estimate } from "../search/estimator.ts";

interface ColumnEvidence {
  readonly pValue: number;
  /** Of the column's weights, on the fit's own directions. */
  readonly covariance: Matrix;
}

export function waldEvidence(posterior: Posterior, index: number, unseen: number): ColumnEvidence {
  const covariance = gram(columnModes(posterior, index));
  addToDiagonal(covariance, unseen);
  return {
    covariance,
    pValue: chiSquareTail(waldTest(column(posterior.weights, index), covariance).statistic, covariance.rows),
  };
}

/** Score tests of columns that were never fitted, each less its regression on those that were. */
export function scoreEvidence(
  { design, candidate, coverage }: Estimate,
  { block: { x: standardised }, overlap }: Sample,
): (index: number) => ColumnEvidence {
  const { block } = design;
  const slopes = transpose(likelihood(block, candidate.link, candidate.laws, { slopes: true }).slopes);
  const weights = weightsOf(block);
  const weighted = matrix(
    block.x.rows,
    block.x.cols,
    block.x.data.map((value, i) => value * weights[Math.floor(i / block.x.cols)]),
  );
  const fitted = multiply(block.x, transposeMultiply(weighted, standardised));
  const rest = transpose(
    matrix(
      fitted.rows,
      fitted.cols,
      addScaled(scale(fitted.data, -1 / totalWeight(block.x.rows, weights)), standardised.data),
    ),
  );
  return (index) => {
    const values = row(rest, index);
    const score = transposeMultiply(matrix(values.length, 1, values), slopes).data;
    const factor = cholesky(
      gram(slopes, { weights: values.map((value, i) => (value * value) / (overlap * weights[i])) }),
      1,
    ) as Matrix;
    const covariance = choleskyInverse(factor);
    scale(covariance.data, 1 / coverage);
    return { covariance, pValue: chiSquareTail(dot(score, choleskySolve(factor, score)), score.length) };
  };
}
