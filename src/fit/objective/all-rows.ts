/** The last steps of a fit to a large table: gradients from every row, curvature from the rows in memory. */

import type { Law } from "../../families/law.ts";
import { type Link, linkOf, partsOf } from "../../model/link.ts";
import type { Point, Secant } from "../../numeric/gauss-newton.ts";
import { correctedSolve, secantBetween } from "../../numeric/gauss-newton.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { offSpan } from "../../numeric/subspace.ts";
import { addScaled, dot, norm, scale } from "../../numeric/vector.ts";
import type { Dataset } from "../../passes/dataset.ts";
import type { Pass } from "../../passes/pass.ts";
import { type Fences, withinFences } from "../../sample/fences.ts";
import { perDeviation, type Sample } from "../../sample/sample.ts";
import { weightsOf } from "../../table/encode/block.ts";
import type { Candidate } from "./candidate.ts";
import type { Curvature } from "./curvature.ts";
import { curvatureFor, curvatureOf } from "./curvature.ts";
import { type Design, gradientInDesign, toColumns } from "./design.ts";
import { kroneckerCurvature, suitsKronecker } from "./kronecker.ts";
import { likelihood } from "./likelihood.ts";
import { type Effort, optimise, penalised } from "./optimise.ts";
import { orthonormalGauge } from "./orthonormal.ts";
import type { Fit } from "./posterior.ts";
import { precisionsOf } from "./prior.ts";

interface LikelihoodParameters {
  /** On the table's own columns. */
  readonly link: Link;
  readonly laws: readonly Law[];
  readonly centre: Float64Array;
  readonly fences: Fences;
}

interface LikelihoodSums {
  readonly loss: number;
  readonly gradient: Float64Array;
  readonly weight: number;
  readonly leftOut: number;
}

export const likelihoodPass: Pass<LikelihoodParameters, LikelihoodSums> = {
  name: "ridge-likelihood",
  sumBlock(block, { link, laws, centre, fences }) {
    const inside = withinFences(block, fences);
    const { loss, gradient } = likelihood(inside, link, laws, { centre });
    return {
      loss,
      gradient,
      weight: totalWeight(inside.x.rows, inside.weights),
      leftOut: block.x.rows - inside.x.rows,
    };
  },
  merge: (a, b) => ({
    loss: a.loss + b.loss,
    gradient: addScaled(a.gradient, b.gradient),
    weight: a.weight + b.weight,
    leftOut: a.leftOut + b.leftOut,
  }),
};

const MOST_PASSES = 10;
const FROZEN = 1e12;
/**
 * The table has rows further out than any in memory, and they stiffen parameters that the sample
 * leaves slack. So every parameter is given this many average rows' worth of extra curvature.
 */
const UNSEEN_ROWS = 300;
/** The log posterior for each weight that may be left ungained. Statistical error is worth 0.5. */
const NEGLIGIBLE = 0.05;

/** The table's curvature as the rows in memory show it, and the share of a step's promised gain that its error leaves behind. */
function curvatureOfTable({ design, candidate, coverage }: Fit): { curvature: Curvature; shortfall: number } {
  const { link, laws } = candidate;
  const { rows } = design.block.x;
  const noise = (3 * link.dimension * link.inputs) / rows;
  const block = { ...design.block, weights: weightsOf(design.block).map((weight) => coverage * weight) };
  if (suitsKronecker(design, link, true))
    return {
      curvature: kroneckerCurvature({ ...design, block }, link, laws),
      shortfall: Math.max(0.1, noise / coverage),
    };
  const { single, form } = curvatureFor(design, candidate);
  const information = likelihood(block, link, laws, { curvature: { rows, single, form } });
  return { curvature: curvatureOf(link, information, single), shortfall: Math.max(0.01, noise) };
}

export interface FinishedFit extends Fit {
  /** Rows outside the fences. */
  readonly leftOut: number;
}

async function finishOnAllRows(dataset: Dataset, sample: Sample, { design, candidate }: Fit): Promise<FinishedFit> {
  const { link, laws, prior } = candidate;
  const { deviations, centre, fences, weightScale } = sample;
  const precisions = precisionsOf(link, laws, prior, design.spectrum);
  const held = totalWeight(design.block.x.rows, design.block.weights);
  let passes = 0;

  const evaluate = async (parameters: Float64Array): Promise<Point & LikelihoodSums> => {
    design.task.begin(`Reading every row, pass ${++passes}`);
    const moved = { ...link, parameters: orthonormalGauge({ ...link, parameters }) };
    const parts = partsOf(moved);
    const raw = linkOf({ ...parts, directions: perDeviation(toColumns(design, parts.directions), deviations) });
    const sums = await dataset.run(likelihoodPass, { link: raw, laws, centre, fences }, design.task);
    const slopes = partsOf({ ...raw, parameters: scale(sums.gradient, weightScale) });
    const directions = gradientInDesign(design, perDeviation(slopes.directions, deviations));
    const data = { loss: sums.loss * weightScale, gradient: linkOf({ ...slopes, directions }).parameters };
    return { ...sums, ...penalised(moved, precisions, data) };
  };

  let point = await evaluate(link.parameters);
  const { leftOut } = point;
  const coverage = (point.weight * weightScale) / held;
  const { curvature, shortfall } = curvatureOfTable({ design, candidate, coverage });
  const weights = link.dimension * link.inputs;
  const margins = curvature
    .diagonal()
    .map((information, i) => precisions[i] + (UNSEEN_ROWS * information) / design.block.x.rows);
  // The link moves once. Its far reaches are too loosely held by the sample for more steps to settle.
  const solvers = [margins, margins.map((margin, i) => (i < weights ? precisions[i] : margin * FROZEN))].map((ridge) =>
    curvature.solver(ridge, 0),
  );
  let { parameters } = point;
  const secants: Secant[] = [];
  for (let length = 1; passes < MOST_PASSES; ) {
    const movesLink = passes === 1;
    const solve = solvers[movesLink ? 0 : 1];
    if (!solve) break;
    const direction = await correctedSolve(point.gradient, secants, solve);
    parameters = addScaled(point.parameters.slice(), direction, -length);
    // A last step that leaves little behind is taken without a pass to check it.
    const leftBehind =
      0.5 * dot(direction, point.gradient) * (movesLink ? Math.max(0.1, shortfall) : shortfall / length);
    if (leftBehind <= NEGLIGIBLE * weights) break;
    const next = await evaluate(parameters);
    const secant = movesLink ? null : secantBetween(point, next);
    if (secant) secants.push(secant);
    if (next.value < point.value) point = next;
    else if (!movesLink) length /= 2;
    parameters = point.parameters;
  }
  return { design, coverage, leftOut, candidate: { ...candidate, link: { ...link, parameters } } };
}

/** In radians. */
const STILL = 0.01;

/** Optimises on the rows in memory and then, if the table has more, on all of them. */
export async function refined(
  dataset: Dataset,
  sample: Sample,
  design: Design,
  start: Candidate,
  effort: Effort,
): Promise<FinishedFit> {
  design.task.begin("Refining the directions");
  const found = await optimise(design, start, effort);
  // Without noise the link goes on gaining for ever, though the directions have long been still.
  const moved = offSpan(partsOf(found.link).directions, partsOf(start.link).directions).data;
  const candidate = { ...found, converged: found.converged || norm(moved) < STILL };
  const held = { design, candidate, coverage: 1, leftOut: sample.leftOut };
  return sample.isWhole ? held : finishOnAllRows(dataset, sample, held);
}
