/** Principal Hessian directions: the filter is what a line leaves of the response. */
import { congruence } from "../../numeric/congruence.ts";
import { fromRows, type Matrix, rowsOf } from "../../numeric/matrix.ts";
import { combineRows, gram, multiplyTransposed } from "../../numeric/products.ts";
import { mean, totalWeight, variance } from "../../numeric/statistics.ts";
import { addScaled, dot, sum } from "../../numeric/vector.ts";
import { type MomentSums, sumMoments, totalMoments, typicalValues } from "../../passes/moments.ts";
import {
  REACH,
  responseFences,
  responseFenceWarnings,
  withinFences,
  withinResponseFences,
} from "../../sample/fences.ts";
import type { Block } from "../../table/encode/block.ts";
import { filteredMomentsPass, filterValues, type Residual } from "../moments/filtered-pass.ts";
import { conclude, whitened } from "../moments/filtered-spectrum.ts";
import { chiSquareTests } from "../moments/noise.ts";
import { asRow, type Finding, type Frame, frameOf, type Problem, slopesFrom } from "../moments/problem.ts";
import { targetsOf } from "../moments/targets.ts";

/** The least-squares lines of the targets, from the moments of (x, targets). */
function lines(problem: Problem, sums: MomentSums, centre: Float64Array, frame: Frame): Residual {
  const { mean, covariance } = totalMoments(sums, centre);
  const inputs = frame.transform.cols;
  const crossed = fromRows(
    rowsOf(covariance)
      .slice(inputs)
      .map((values) => values.subarray(0, inputs)),
  );
  const slopes = slopesFrom(crossed, frame);
  return { classes: problem.classes, slopes, meanInputs: mean.slice(0, inputs), meanTargets: mean.slice(inputs) };
}

/**
 * A stream's line comes from its sample. The residuals of all the rows then have a small linear
 * part, which skewed inputs would turn into false curvature; the sample tells how much.
 */
function removeLinearPart(problem: Problem, frame: Frame, sample: Block, moments: MomentSums, a: Matrix): void {
  const { transform, centre, weight } = frame;
  const level = (moments.weights[0] - moments.weights[1]) / weight;
  const crossed = combineRows(moments.sums, Float64Array.of(1 / weight, -1 / weight));
  addScaled(addScaled(crossed, centre, -level), problem.centre, level);
  const slopes = slopesFrom(asRow(crossed), frame);
  const scores = multiplyTransposed(sample.x, slopes).data;
  const middle = mean(scores, sample.weights);
  const total = totalWeight(scores.length, sample.weights);
  const weights = scores.map((score, i) => ((score - middle) * (sample.weights?.[i] ?? 1)) / total);
  addScaled(a.data, congruence(transform, gram(sample.x, { weights, centre })).data, -1);
}

/** Principal Hessian directions (Li 1992) of the residuals of a linear fit. Blind to a link without curvature. */
export async function phd(problem: Problem): Promise<Finding> {
  const { dataset, fences, classes, task } = problem;
  // Even real far responses would dominate a matrix that weighs each row by its residual.
  const limits = responseFences(dataset.sample, classes, REACH);
  const inside = withinResponseFences(dataset.sample, limits);
  const regression = { ...inside, y: targetsOf(inside.y, classes) };
  const centre = Float64Array.of(...problem.centre.subarray(0, inside.x.cols), ...typicalValues(regression, ["y"]));
  const sampleSums = sumMoments(regression, { centre, fences });
  const sampleFrame = frameOf({ ...problem, centre }, sampleSums);
  const filter = lines(problem, sampleSums, centre, sampleFrame);

  const parameters = { centre: problem.centre, fences, filter, responseFences: limits, plain: !dataset.isWhole };
  const { moments, farResponses } = await dataset.run(filteredMomentsPass, parameters, task);
  const sample = sampleSums.leftOut > 0 ? withinFences(inside, fences) : inside;
  const values = filterValues(sample, filter);
  const frame = dataset.isWhole ? sampleFrame : frameOf(problem, moments[values.length]);
  const matrices = values.map((_, j) => whitened(problem, frame, moments[j]));
  if (!dataset.isWhole)
    for (const [j, a] of matrices.entries()) removeLinearPart(problem, frame, sample, moments[j], a);

  const finding = conclude(problem, frame, matrices, values, sample.weights, "magnitude");
  const { rank, rows } = frame;
  const spread = (variance(values[0], sample.weights) * rows) / (rows - 1);
  const squares = Float64Array.from(finding.eigenvalues, (value) => value * value);
  const tests = chiSquareTests(squares.length, (k) => [
    (rows * (dot(matrices[0].data, matrices[0].data) - sum(squares.subarray(0, k)))) / (2 * spread),
    ((rank - k) * (rank - k + 1)) / 2,
  ]);
  const testable = matrices.length === 1 && !frame.exactLine && spread > 0;
  return { ...finding, tests: testable ? tests : undefined, warnings: responseFenceWarnings(farResponses) };
}
