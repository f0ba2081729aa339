/**
 * Peeling (Chen, Klivans and Meka 2020): any function of y and of the coordinates found so far is a
 * valid filter, and a large residual of a fit along those coordinates points to a further direction.
 */
import { cholesky, choleskyInverse } from "../numeric/cholesky.ts";
import {
  addToDiagonal,
  diagonal,
  fromRows,
  identity,
  type Matrix,
  matrix,
  rowRange,
  rowsOf,
} from "../numeric/matrix.ts";
import { combineRows, congruence, gram, multiply, multiplyTransposed, transposeMultiply } from "../numeric/products.ts";
import { Random } from "../numeric/random.ts";
import { mean, quantiles, totalWeight, variance, type Weights } from "../numeric/statistics.ts";
import { orthonormalise, projectOff } from "../numeric/subspace.ts";
import { topEigen } from "../numeric/top-eigen.ts";
import { addScaled, dot, norm, normalise, scale, sum } from "../numeric/vector.ts";
import { coordinates } from "../numeric/whitening.ts";
import { sumMoments } from "../passes/moments.ts";
import { withinFences } from "../table/fences.ts";
import { aboutMean, signedMoments } from "./filtered-pass.ts";
import { inflation, kurtosisOf } from "./noise.ts";
import { fitLink, type Link, linkScores, randomUnits, type Units } from "./peeling-link.ts";
import { type PolishParameters, polishPass, standardTargets } from "./peeling-pass.ts";
import { asRow, type Finding, type Frame, frameOf, MOST_DIRECTIONS, type Problem } from "./problem.ts";
import { columnsOf, responseFences, targetsOf, wildResponseWarnings, withinResponseFences } from "./targets.ts";

/** Whitened inputs and standardised targets. */
interface Rows {
  readonly z: Matrix;
  readonly targets: Matrix;
  readonly weights: Weights;
  readonly count: number;
}

interface Fit {
  readonly directions: Matrix;
  readonly link: Link;
  readonly residuals: Matrix;
  readonly error: number;
}

/** A candidate's score is in units of the noise edge, and this much is needed. */
const LEAST_SCORE = 2;

function fitAlong({ z, targets, weights }: Rows, directions: Matrix, units: Units): Fit {
  const { link, residuals } = fitLink(multiplyTransposed(z, directions), targets, weights, units);
  return { directions, link, residuals, error: sum(columnsOf(residuals).map((values) => variance(values, weights))) };
}

/** The Gauss-Newton step on the directions. For normal inputs its matrix is curvature ⊗ I. */
function newtonStep(gradient: Matrix, curvature: Matrix): Matrix {
  const factor = cholesky(curvature, 1e-3 * mean(diagonal(curvature)));
  return factor ? multiply(choleskyInverse(factor), gradient) : matrix(gradient.rows, gradient.cols);
}

/** Without this, an error in the directions would show up as a further one. */
function polish(rows: Rows, start: Fit): Fit {
  let fit = start;
  for (let round = 0, length = 1; round < 6 && length > 0.2; round++) {
    const { directions, link, error } = fit;
    const { scores, curvature } = linkScores(multiplyTransposed(rows.z, directions), rows.targets, rows.weights, link);
    const step = newtonStep(transposeMultiply(scores, rows.z), curvature);
    for (const values of rowsOf(step)) projectOff(values, rowsOf(directions));
    addScaled(scale(step.data, length), directions.data);
    const next = fitAlong(rows, orthonormalise(step), link);
    if (next.error < error) fit = next;
    else length /= 2;
    if (Math.abs(next.error - error) < error / rows.count) break;
  }
  return fit;
}

interface Candidate {
  readonly direction: Float64Array;
  readonly score: number;
  /** In units of the noise edge. */
  readonly eigenvalues: Float64Array;
}

/** One from the residual's first-order term, and one from each threshold on its size. */
function candidates({ z, weights, count }: Rows, residual: Float64Array, found: Matrix): Candidate[] {
  const total = totalWeight(z.rows, weights);
  const free = z.cols - found.rows;
  const sizes = residual.map(Math.abs);
  const complement = identity(z.cols);
  addScaled(complement.data, gram(found).data, -1);
  const origin = new Float64Array(z.cols);
  const seconds = quantiles(sizes, [0.5, 0.8, 0.95], weights).flatMap((threshold) => {
    // The allowance keeps rounding from splitting tied residuals.
    const filter = sizes.map((size) => +(size > threshold + 1e-9));
    const edge = 2 * Math.sqrt((variance(filter, weights) * (free + 1)) / count);
    if (!(edge > 0)) return [];
    const { square, level } = aboutMean(
      signedMoments({ x: z, y: z, weights }, filter, { centre: origin }),
      origin,
      total,
    );
    addToDiagonal(square, -level);
    const { values, vectors } = topEigen(congruence(complement, square), Math.min(free, 10), {
      order: "magnitude",
      steps: 20,
    });
    const first = rowRange(vectors, 0, 1);
    const tails = inflation(kurtosisOf(multiplyTransposed(z, first).data, weights));
    return [
      {
        direction: first.data,
        score: Math.abs(values[0]) / edge / Math.sqrt(tails),
        eigenvalues: scale(values, 1 / edge),
      },
    ];
  });
  const slope = projectOff(
    combineRows(z, weights ? residual.map((value, i) => value * weights[i]) : residual),
    rowsOf(found),
  );
  const spread = Math.max(1e-6, Math.sqrt(variance(residual, weights)));
  const score = (LEAST_SCORE * Math.sqrt(count) * norm(slope)) / (total * spread * (Math.sqrt(free) + 2.3));
  return [...seconds, { direction: normalise(slope), score, eigenvalues: new Float64Array() }];
}

/** One more polishing step, on all the rows of a stream. */
async function finishOnStream(
  problem: Problem,
  parameters: PolishParameters,
): Promise<{ frame: Frame; axes: Matrix; wild: number }> {
  const { moments, crossed, scores, curvature, wild } = await problem.dataset.run(polishPass, parameters, problem.task);
  const frame = frameOf(problem, moments);
  const offset = addScaled(frame.centre.slice(), problem.centre, -1);
  for (const [k, values] of rowsOf(crossed).entries()) addScaled(values, offset, -scores[k]);
  const slopes = multiply(multiplyTransposed(crossed, frame.transform), frame.transform);
  const { axes } = parameters;
  addScaled(axes.data, newtonStep(slopes, curvature).data);
  return { frame, axes, wild };
}

export async function peeling(problem: Problem): Promise<Finding> {
  const { dataset, centre, fences, classes, dims, seed, task } = problem;
  const limits = responseFences(dataset.sample, classes);
  const tame = withinResponseFences(dataset.sample, limits);
  const frame = frameOf(problem, sumMoments(tame, { centre, fences }));
  const { x, y, weights } = withinFences(tame, fences);
  const raw = columnsOf(targetsOf(y, classes));
  const standardiser = {
    classes,
    means: raw.map((values) => mean(values, weights)),
    deviations: raw.map((values) => Math.sqrt(variance(values, weights))),
  };
  const z = coordinates(x, frame.centre, frame.transform);
  const rows = { z, targets: standardTargets(y, standardiser), weights, count: frame.rows };
  const unitsFor = (k: number): Units =>
    randomUnits(Math.min(20 * k, Math.floor(frame.rows / 10)), k, new Random(seed, k));

  let fit = fitAlong(rows, matrix(0, frame.rank), unitsFor(0));
  const spread = fit.error;
  const eigenvalues: number[] = [];
  let significant = 0;
  for (let k = 0; k < frame.rank; k++) {
    await task.checkpoint();
    const all = columnsOf(fit.residuals).flatMap((residual) => candidates(rows, residual, fit.directions));
    const [best] = all.sort((a, b) => b.score - a.score);
    // What is left of an exact fit is the link's own error, which would pass for signal.
    const isReal = significant === k && best.score > LEAST_SCORE && fit.error > 1e-12 * spread;
    if (dims === undefined ? !isReal || k === MOST_DIRECTIONS : k === dims) {
      eigenvalues.push(...(all.find((candidate) => candidate.eigenvalues.length > 0)?.eigenvalues ?? []));
      break;
    }
    if (isReal) significant++;
    eigenvalues.push(best.score);
    // Tying the sign to the data keeps the random features the same when columns are reordered.
    const lean = dot(
      multiplyTransposed(z, asRow(best.direction)).data,
      raw[0].map((value, i) => (value - standardiser.means[0]) * (weights?.[i] ?? 1)),
    );
    const spares = rowsOf(new Random(seed).normalMatrix(1, frame.rank));
    const extended = orthonormalise(
      fromRows([...rowsOf(fit.directions), scale(best.direction, lean < 0 ? -1 : 1), ...spares]),
    );
    fit = polish(rows, fitAlong(rows, rowRange(extended, 0, k + 1), unitsFor(k + 1)));
  }

  const axes = multiply(fit.directions, frame.transform);
  const parameters = {
    centre,
    fences,
    responseFences: limits,
    standardiser,
    origin: frame.centre,
    axes,
    link: fit.link,
  };
  const { wild, ...ending } = dataset.isWhole
    ? { frame, axes, wild: dataset.sample.x.rows - tame.x.rows }
    : await finishOnStream(problem, parameters);
  return { ...ending, significant, eigenvalues, warnings: wildResponseWarnings(wild) };
}
