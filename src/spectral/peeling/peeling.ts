/**
 * Peeling (Chen, Klivans and Meka 2020): any function of y and of the coordinates found so far is a
 * valid filter, and a large residual of a fit along those coordinates points to a further direction.
 */

import { cholesky, choleskyInverse } from "../../numeric/cholesky.ts";
import { diagonal, fromRows, type Matrix, matrix, rowRange, rowsOf } from "../../numeric/matrix.ts";
import { multiply, multiplyTransposed, transposeMultiply } from "../../numeric/products.ts";
import { Random } from "../../numeric/random.ts";
import { mean, variance } from "../../numeric/statistics.ts";
import { orthonormalise, projectOff } from "../../numeric/subspace.ts";
import { addScaled, dot, scale, sum } from "../../numeric/vector.ts";
import { coordinates } from "../../numeric/whitening.ts";
import { sumMoments } from "../../passes/moments.ts";
import { responseFences, responseFenceWarnings, withinFences, withinResponseFences } from "../../sample/fences.ts";
import {
  asRow,
  type Finding,
  type Frame,
  frameOf,
  MOST_DIRECTIONS,
  type Problem,
  slopesFrom,
} from "../moments/problem.ts";
import { columnsOf, targetsOf } from "../moments/targets.ts";
import { candidates, LEAST_SCORE, type Rows } from "./candidates.ts";
import { fitLink, type Link, type LinkErrors, linkErrors, randomUnits, type Units } from "./link.ts";
import { type PolishParameters, polishPass, standardTargets } from "./pass.ts";

const POLISHING_STEPS = 6;

interface Fit extends LinkErrors {
  readonly directions: Matrix;
  readonly link: Link;
  readonly error: number;
}

function fitAlong(rows: Rows, directions: Matrix, units: Units): Fit {
  const along = { ...rows, z: multiplyTransposed(rows.z, directions) };
  const link = fitLink(along, units);
  const errors = linkErrors(along, link);
  return { ...errors, directions, link, error: sum(errors.residuals.map((values) => variance(values, rows.weights))) };
}

/** The Gauss-Newton step on the directions. For normal inputs its matrix is curvature ⊗ I. */
function newtonStep(gradient: Matrix, curvature: Matrix): Matrix {
  const factor = cholesky(curvature, 1e-3 * mean(diagonal(curvature)));
  return factor ? multiply(choleskyInverse(factor), gradient) : matrix(gradient.rows, gradient.cols);
}

/** Without this, an error in the directions would show up as a further one. */
function polish(rows: Rows, start: Fit): { fit: Fit; converged: boolean } {
  let fit = start;
  for (let round = 0, length = 1; round < POLISHING_STEPS; round++) {
    const { directions, link, error, scores, curvature } = fit;
    const step = newtonStep(transposeMultiply(scores, rows.z), curvature);
    for (const values of rowsOf(step)) projectOff(values, rowsOf(directions));
    addScaled(scale(step.data, length), directions.data);
    const next = fitAlong(rows, orthonormalise(step), link);
    if (next.error < error) fit = next;
    else length /= 2;
    if (Math.abs(next.error - error) < error / rows.count || length < 0.2) return { fit, converged: true };
  }
  return { fit, converged: false };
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
  const slopes = slopesFrom(crossed, frame);
  const { axes } = parameters;
  addScaled(axes.data, newtonStep(slopes, curvature).data);
  return { frame, axes, wild };
}

/** `converged` is false if the steps that polish the last direction ran out while the error was still changing. */
export async function peeling(problem: Problem): Promise<Finding & { readonly converged: boolean }> {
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
  let converged = true;
  for (let k = 0; k < frame.rank; k++) {
    await task.checkpoint();
    const all = fit.residuals.flatMap((residual) => candidates(rows, residual, fit.directions));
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
    ({ fit, converged } = polish(rows, fitAlong(rows, rowRange(extended, 0, k + 1), unitsFor(k + 1))));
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
  return { ...ending, significant, eigenvalues, converged, warnings: responseFenceWarnings(wild) };
}
