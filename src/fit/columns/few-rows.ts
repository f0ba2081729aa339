/** On a few dozen rows, as of a designed experiment, classical regression sees what the search cannot. */

import { baselineLaws, type Law } from "../../families/law.ts";
import { standardFilter } from "../../gaussian/filtered-pca.ts";
import { type Link, linkOf } from "../../model/link.ts";
import { symmetricEigen } from "../../numeric/eigen.ts";
import { fromRows, rowRange, rowsOf } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { apply, combineRows } from "../../numeric/products.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { orthonormalise } from "../../numeric/subspace.ts";
import { addScaled, scale, sum, times } from "../../numeric/vector.ts";
import { weightsOf } from "../../table/encode/block.ts";
import { hasRowsToSpare } from "../inference/unshrunk.ts";
import type { Candidate } from "../objective/candidate.ts";
import { curvatureOf } from "../objective/curvature.ts";
import { type Design, designOf } from "../objective/design.ts";
import { likelihood } from "../objective/likelihood.ts";
import { type Posterior, posteriorOf } from "../objective/posterior.ts";
import { type Estimate, estimateIn, type Job } from "../search/estimator.ts";
import { MARGIN } from "../search/gain.ts";
import { constantModels } from "../search/law-search.ts";
import { linearModel } from "../search/linear.ts";
import { normalScores, residualsOf } from "../search/residuals.ts";
import { bestSurface, logBayesFactor, type Surface } from "./quadratic.ts";

export function hasFewRows({ sample: { block, isWhole } }: Job): boolean {
  return isWhole && block.y.cols === 1 && block.x.rows <= 60;
}

/** At this bias tanh has no third derivative, so a unit this gentle is a parabola to about four digits. */
const PARABOLA = { bias: 0.6584789484624083, slope: 0.01, value: Math.sqrt(1 / 3), derivative: 2 / 3 };

/** The surface, less `shift` and over `unit`, with a unit for each principal axis of its curvature. */
function linkFor(
  { intercept, slopes, curvature }: Surface,
  { axes, spectrum }: Design,
  shift: number,
  unit: number,
): Link {
  const { values, vectors } = symmetricEigen(curvature, "magnitude");
  const rank = values.filter((value) => Math.abs(value) > 1e-9 * Math.abs(values[0])).length;
  const inDesign = (weights: Float64Array): Float64Array => times(apply(axes, weights), spectrum);
  const [straight, ...curved] = [slopes, ...rowsOf(rowRange(vectors, 0, rank))].map(inDesign);
  const directions = orthonormalise(fromRows([...curved, straight]), 1e-6);
  const { bias, slope, value, derivative } = PARABOLA;
  const along = curved.map((axis) => scale(apply(directions, axis), slope));
  const heights = values.slice(0, rank).map((eigenvalue) => -eigenvalue / (slope * slope * value * derivative));
  const linear = apply(directions, straight);
  for (const [i, weights] of along.entries()) addScaled(linear, weights, -derivative * heights[i]);
  const output = fromRows([[...heights, ...linear, intercept - shift - value * sum(heights)]]);
  scale(output.data, 1 / unit);
  return linkOf({
    directions,
    hidden: fromRows(
      along.map((weights) => [...weights, bias]),
      directions.rows + 1,
    ),
    output,
  });
}

/** The linear model's posterior. That of a plane on a few chosen columns would be sure that the others have no weight. */
async function amongAllColumns({ design, sample }: Job, law: Law): Promise<Posterior | null> {
  if (!hasRowsToSpare(design, 1)) return null;
  return posteriorOf({ design, candidate: await linearModel(design, [law]), coverage: 1 }, sample.overlap);
}

/** The best quadratic surface for a numeric response, if it has the dimension asked for. */
export async function surfaceEstimate(job: Job): Promise<Estimate | null> {
  const { sample, dataset } = job;
  const [normal] = baselineLaws(dataset.schema.responses, sample.block);
  if (normal.kind !== "continuous" || normal.offsets) return null;
  const surface = bestSurface(sample.block, job.design.columns);
  if (!surface || surface.gain < MARGIN) return null;
  const design = designOf(sample.block, surface.columns, job.design.task);
  const link = linkFor(surface, design, normal.shift, normal.unit);
  if (link.dimension !== (job.dims ?? link.dimension)) return null;

  const freedom = surface.termCount + 1;
  const spentShare = freedom / totalWeight(design.block.x.rows, design.block.weights);
  const logScale = 0.5 * log(Math.max(normal.floor ** 2, surface.unexplained / (1 - spentShare)));
  const laws: Law[] = [{ ...normal, logScale, spentShare }];
  const fitted = likelihood(design.block, link, laws, { curvature: { rows: design.block.x.rows, single: false } });
  const [constant] = await constantModels(design, [[normal]]);
  const candidate: Candidate = {
    ...constant,
    link,
    laws,
    freedom,
    prior: { power: 0, slopes: [1], biases: 1, heads: [PARABOLA.slope ** 4] },
    information: curvatureOf(link, fitted, false).information,
    evidence: constant.evidence + surface.gain,
  };
  // The search in the same columns gives the evidence of the lower dimensions.
  const { path } = await estimateIn({ ...job, dims: link.dimension }, design);
  const fit = { design, candidate, coverage: 1, leftOut: sample.leftOut };
  return {
    ...fit,
    path: { ...path, candidates: path.candidates.with(link.dimension, candidate) },
    posterior: posteriorOf(fit, sample.overlap),
    unselected: link.units === 0 ? await amongAllColumns(job, normal) : null,
  };
}

/**
 * True if the leading principal axes of the inputs explain the response, each further axis being half as likely.
 * The likelihood of a few labels cannot show that, however far apart their rows lie.
 */
export function followsLeadingAxes({ block }: Design, constant: Candidate): boolean {
  const weights = weightsOf(block);
  const observations = Math.min(sum(weights), block.x.rows);
  const all = residualsOf(block, constant);
  const needed = MARGIN + Math.log(all.length);
  return all.some((residuals) => {
    const filter = standardFilter(normalScores(residuals, weights), weights, sum(weights));
    let unexplained = 1;
    return combineRows(block.x, times(filter, weights)).some((correlation, i) => {
      unexplained -= correlation ** 2;
      return i < observations - 3 && logBayesFactor(observations, i + 1, unexplained) - (i + 1) * Math.LN2 > needed;
    });
  });
}
