/** The last steps of a fit to a large table: gradients from every row, curvature from the rows in memory. */

import { type Link, linkOf, partsOf } from "../../model/link.ts";
import type { Point } from "../../numeric/gauss-newton.ts";
import { diagonal } from "../../numeric/matrix.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { addScaled, dot, scale } from "../../numeric/vector.ts";
import type { Dataset } from "../../passes/dataset.ts";
import type { Pass } from "../../passes/pass.ts";
import { type Fences, withinFences } from "../../table/fences.ts";
import { gradientInDesign, toColumns } from "../design.ts";
import type { Fit } from "../inference/posterior.ts";
import type { Law } from "../laws/law.ts";
import { perDeviation, type Sample } from "../sample.ts";
import { curvatureFor, denseCurvature } from "./curvature.ts";
import { orthonormalGauge } from "./gauge.ts";
import { likelihood } from "./likelihood.ts";
import { penalised } from "./optimise.ts";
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

const MOST_PASSES = 6;
const FROZEN = 1e12;
/**
 * The table has rows further out than any in memory, and they stiffen parameters that the sample
 * leaves slack. So every parameter is given this many average rows' worth of extra curvature.
 */
const UNSEEN_ROWS = 300;
/**
 * A step on the directions cuts their distance to the optimum tenfold. So once it promises less log posterior than this
 * for each weight, where statistical error is worth 0.5, it is taken without another pass to check it.
 */
const LAST_STEP_GAIN = 5;

export async function finishOnAllRows(
  dataset: Dataset,
  sample: Sample,
  { design, candidate }: Fit,
): Promise<Fit & { leftOut: number }> {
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
  const curvature = { ...curvatureFor(design, candidate), rows: design.block.x.rows };
  const { fisher } = likelihood(design.block, link, laws, { curvature });
  scale(fisher.data, coverage);
  const weights = link.dimension * link.inputs;
  const margins = diagonal(fisher).map(
    (information, i) => precisions[i] + (UNSEEN_ROWS * information) / design.block.x.rows,
  );
  // The link moves once. Its far reaches are too loosely held by the sample for more steps to settle.
  const solvers = [margins, margins.map((margin, i) => (i < weights ? precisions[i] : margin * FROZEN))].map((ridge) =>
    denseCurvature(link, fisher, curvature.single).solver(ridge, 0),
  );
  let { parameters } = point;
  for (let length = 1; passes < MOST_PASSES; ) {
    const movesLink = passes === 1;
    const direction = solvers[movesLink ? 0 : 1]?.(point.gradient);
    if (!direction) break;
    parameters = addScaled(point.parameters.slice(), direction, -length);
    if (0.5 * dot(direction, point.gradient) <= (movesLink ? 0.5 : LAST_STEP_GAIN * length) * weights) break;
    const next = await evaluate(parameters);
    if (next.value < point.value) point = next;
    else if (!movesLink) length /= 2;
    parameters = point.parameters;
  }
  return { design, coverage, leftOut, candidate: { ...candidate, link: { ...link, parameters } } };
}
