/** The linear baseline, on standardised columns: ridge regression for a number, and logistic regression for classes. */

import { classProbabilities } from "../../families/classes.ts";
import type { LinearModel } from "../../model/scores.ts";
import { type DampedProblem, minimiseDamped, type Point } from "../../numeric/gauss-newton.ts";
import {
  column,
  fromRows,
  type Matrix,
  matrix,
  row,
  rowRange,
  scaledColumns,
  selectColumns,
  sideBySide,
  toRows,
  transpose,
} from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { combineRows, multiplyTransposed, transposeMultiply } from "../../numeric/products.ts";
import { mean } from "../../numeric/statistics.ts";
import { addScaled, dot, range, sum, times } from "../../numeric/vector.ts";
import type { Task } from "../../passes/task.ts";
import { perDeviation } from "../../sample/sample.ts";
import { standardise } from "../../sample/standardise.ts";
import { type Block, weightsOf } from "../../table/encode/block.ts";
import type { Response } from "../../table/encode/schema.ts";
import { type Design, designOf, toColumns } from "../objective/design.ts";

/** From next to none, which suits an exact relation, to far more than any signal. For each unit of weight. */
const PENALTIES = [1e-18, 1e-12, 1e-9, ...range(25).map((k) => 10 ** (k / 3 - 6))];
/** The usual default: one observation's worth, on weights for standardised columns. */
const LOGISTIC_PENALTY = 1;
const MOST_LOGISTIC_ROWS = 20_000;

/** The weights on the design's axes and then the intercept, under the penalty with the least leave-one-out error. */
function ridgeRegression({ block, spectrum }: Design, y: Float64Array): Matrix {
  const weights = weightsOf(block);
  const total = sum(weights);
  const level = mean(y, weights);
  const slopes = combineRows(
    block.x,
    y.map((value, i) => ((value - level) * weights[i]) / total),
  );
  const shrinkages = fromRows(PENALTIES.map((penalty) => spectrum.map((own) => own / (own + penalty))));
  const choices = scaledColumns(shrinkages, slopes);
  const fitted = multiplyTransposed(choices, block.x);
  const leverages = multiplyTransposed(shrinkages, { ...block.x, data: times(block.x.data, block.x.data) });
  const errors = PENALTIES.map((_, k) => {
    const [means, own] = [fitted, leverages].map((all) => row(all, k));
    // A row that counts several times is left out only once.
    const kept = (i: number): number => Math.max(1e-8, 1 - (Math.min(1, weights[i]) * (1 + own[i])) / total);
    return dot(
      y.map((value, i) => ((value - level - means[i]) / kept(i)) ** 2),
      weights,
    );
  });
  return fromRows([[...row(choices, errors.indexOf(Math.min(...errors))), level]]);
}

/** The same for each class, by L-BFGS from a diagonal guess at the curvature. */
async function logisticRegression(
  { block, spectrum, task }: Design,
  y: Float64Array,
  classes: number,
): Promise<Matrix> {
  const rows = Math.min(y.length, MOST_LOGISTIC_ROWS);
  const x = sideBySide([rowRange(block.x, 0, rows), matrix(rows, 1, new Float64Array(rows).fill(1))]);
  const squares = { ...x, data: times(x.data, x.data) };
  const weights = weightsOf(block).subarray(0, rows);
  // A slight penalty on the intercepts keeps that of a class with no rows finite.
  const penalties = fromRows(range(classes).map(() => [...spectrum.map((own) => LOGISTIC_PENALTY / own), 0.01])).data;
  const evaluate = (parameters: Float64Array): Point & { shares: Matrix } => {
    const shares = classProbabilities(multiplyTransposed(matrix(classes, x.cols, parameters), x));
    const errors = scaledColumns(shares, weights);
    const pulls = times(penalties, parameters);
    let value = 0.5 * dot(pulls, parameters);
    for (let i = 0; i < rows; i++) {
      errors.data[y[i] * rows + i] -= weights[i];
      value -= weights[i] * log(shares.data[y[i] * rows + i] + 1e-300);
    }
    return { parameters, value, shares, gradient: addScaled(transposeMultiply(transpose(errors), x).data, pulls) };
  };
  const problem: DampedProblem<Point & { shares: Matrix }> = {
    evaluate,
    async linearise(point) {
      await task.checkpoint();
      const variances = scaledColumns(
        { ...point.shares, data: point.shares.data.map((share) => share * (1 - share)) },
        weights,
      );
      const curvatures = addScaled(transposeMultiply(transpose(variances), squares).data, penalties);
      return {
        point,
        solver: (damping) => (vector) => vector.map((value, i) => value / (curvatures[i] * (1 + damping))),
      };
    },
  };
  const options = {
    rounds: 30,
    stepsPerRound: 10,
    damping: 1,
    isDone: (gain: number, { value }: Point) => gain < 1e-4 * value,
  };
  const { point } = await minimiseDamped(problem, evaluate(new Float64Array(penalties.length)), options);
  return matrix(classes, x.cols, point.parameters);
}

export async function fitLinear(rows: Block, responses: readonly Response[], task: Task): Promise<LinearModel> {
  const { x, centre, deviations } = standardise(rows);
  const design = designOf({ ...rows, x }, range(x.cols), task);
  const axes = range(design.axes.rows);
  const weights: number[][] = [];
  for (const [r, { classes }] of responses.entries()) {
    const y = column(rows.y, r);
    const own = classes ? await logisticRegression(design, y, classes.length) : ridgeRegression(design, y);
    const slopes = toRows(perDeviation(toColumns(design, selectColumns(own, axes)), deviations));
    weights.push(...slopes.map((values, k) => [...values, row(own, k)[axes.length]]));
  }
  return { centre: Array.from(centre), weights };
}
