/** Whether the response depends on one column, given the others. */

import { cholesky, choleskyInverse, choleskySolve } from "../../numeric/cholesky.ts";
import {
  addToDiagonal,
  column,
  fromRows,
  type Matrix,
  matrix,
  row,
  selectColumns,
  selectRows,
  sideBySide,
  transpose,
} from "../../numeric/matrix.ts";
import { log1p } from "../../numeric/portable.ts";
import { combineRows, gram, multiply, transposeMultiply } from "../../numeric/products.ts";
import { chiSquareTail } from "../../numeric/special.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { addScaled, dot, pick, range, scale } from "../../numeric/vector.ts";
import { clustersOf } from "../../sample/dependence/clusters.ts";
import { areDependent } from "../../sample/folds.ts";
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

/** If the covariance rests on few degrees of freedom, the statistic is Hotelling's, with Bartlett's approximation to its law. */
function pValueOf(statistic: number, dimension: number, degrees?: number): number {
  if (degrees === undefined) return chiSquareTail(statistic, dimension);
  return degrees < dimension ? 1 : chiSquareTail((degrees - dimension / 2) * log1p(statistic / degrees), dimension);
}

export function waldEvidence(posterior: Posterior, index: number, unseen: number): ColumnEvidence {
  const covariance = gram(columnModes(posterior, index));
  addToDiagonal(covariance, unseen);
  const { statistic } = waldTest(column(posterior.weights, index), covariance);
  return { covariance, pValue: pValueOf(statistic, covariance.rows, posterior.degrees) };
}

/** The p-value of several columns at once. Each has an unseen variance of its own. */
export function jointWaldTest(posterior: Posterior, columns: readonly number[], unseen: readonly number[]): number {
  const { weights, degrees } = posterior;
  const covariance = gram(sideBySide(columns.map((j) => columnModes(posterior, j))));
  addToDiagonal(
    covariance,
    unseen.flatMap((variance) => range(weights.rows).map(() => variance)),
  );
  const { statistic } = waldTest(transpose(selectColumns(weights, columns)).data, covariance);
  return pValueOf(statistic, covariance.rows, degrees);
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
  const clusters = areDependent(block) ? clustersOf(block) : null;
  const share = clusters ? 1 : overlap;
  return (index) => {
    const values = row(rest, index);
    const score = transposeMultiply(matrix(values.length, 1, values), slopes).data;
    const factor = cholesky(
      gram(slopes, { weights: values.map((value, i) => (value * value) / (share * weights[i])) }),
      1,
    ) as Matrix;
    const covariance = choleskyInverse(factor);
    scale(covariance.data, 1 / coverage);
    const sums = clusters?.map((rows) => combineRows(selectRows(slopes, rows), pick(values, rows)));
    const { statistic } = sums
      ? waldTest(score, gram(fromRows(sums)))
      : { statistic: dot(score, choleskySolve(factor, score)) };
    return { covariance, pValue: chiSquareTail(statistic, score.length) };
  };
}
