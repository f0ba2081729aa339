/** The estimate on the columns that matter: by dropping the others from a full fit, or by growing a set from none. */

import { evaluateLink } from "../../model/link.ts";
import { rowRange, rowsOf, transpose } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { areDependent } from "../../sample/folds.ts";
import { directionInputs } from "../../sample/sample.ts";
import { weightsOf } from "../../table/encode/block.ts";
import { jointWaldTest } from "../inference/column-tests.ts";
import { clusterRobust } from "../inference/jackknife.ts";
import { trendTest } from "../inference/refitted-tests.ts";
import { designOf, fromColumns } from "../objective/design.ts";
import type { Fit } from "../objective/posterior.ts";
import { completed, type Estimate, estimateIn, type Job } from "../search/estimator.ts";
import { MARGIN } from "../search/gain.ts";
import { constantModels } from "../search/law-search.ts";
import { withDirections } from "../search/moves.ts";
import { byEvidence } from "../search/race.ts";
import { clippedFilter, normalScores, residualsOf } from "../search/residuals.ts";
import { turningStaircases } from "../search/staircase.ts";
import { followsLeadingAxes, hasFewRows, surfaceEstimate } from "./few-rows.ts";
import { screenColumns } from "./screening.ts";
import { bestSubset, logSubsetPrior } from "./selection.ts";

/** With fewer rows than this for each column, a search among all of them may miss a sparse truth. */
const SCARCE_ROWS = 12;
const MOST_SCREENINGS = 6;
/** A column that these many rows do not show is faint, and the search among all columns is as likely to find it. */
const SCREENED_ROWS = 3000;
/** On a small table the evidence asks far more than regression's F test does. At this level, that test is enough (Benjamin et al. 2018). */
const CLEAR_TREND = 0.005;

function logPosterior(job: Job, { design, candidate }: Estimate): number {
  return (
    candidate.evidence +
    (candidate.link.dimension > 0 ? logSubsetPrior(design.columns.length, job.design.columns.length) : 0)
  );
}

/** The estimate with its irrelevant columns left out, if the evidence favours that. */
async function pruned(job: Job, full: Estimate): Promise<Estimate> {
  const { columns, task, block } = full.design;
  if (!full.posterior || columns.length > block.x.rows / 2) return full;
  const subset = bestSubset(full.posterior, columns, job.design.columns.length);
  if (!(subset.gain > (columns.length === job.design.columns.length ? MARGIN : 0))) return full;
  const dropped = columns.filter((j) => !subset.columns.includes(j));
  // One discount for all of a table's dependent rows can be too much for some columns. Their clusters know better.
  if (
    areDependent(block) &&
    !full.posterior.isDrawn &&
    jointWaldTest(
      clusterRobust(full.posterior),
      dropped,
      dropped.map(() => 0),
    ) < CLEAR_TREND
  )
    return full;
  const design = designOf(job.sample.block, subset.columns, task);
  if (design.axes.rows < full.candidate.link.dimension) return full;
  const sparse = await completed(
    job,
    design,
    withDirections(full.candidate, fromColumns(design, subset.weights)),
    full.path,
  );
  if (!(logPosterior(job, sparse) > logPosterior(job, full))) return full;
  // Draws, or a posterior that is conditioned far from its centre, leave some idle columns in.
  return pruned(job, sparse);
}

/** Grows a small set of columns by screening what the fit so far has left unexplained, while it may reach the `goal`. */
async function screenedEstimate(job: Job, goal: number): Promise<Estimate | null> {
  const { block } = job.sample;
  const { task } = job.design;
  const batch = Math.max(3, Math.min(16, Math.floor(block.x.rows / 20)));
  const bare = designOf(block, job.design.columns.slice(0, 1), task);
  const [constant] = (await constantModels(bare, job.choices)).sort(byEvidence);
  const screened = rowRange(directionInputs(job.sample), 0, Math.min(block.x.rows, SCREENED_ROWS));
  const leading = (values: Float64Array): Float64Array => values.subarray(0, screened.rows);
  let best: Estimate | null = null;
  for (let round = 0; round < MOST_SCREENINGS; round++) {
    task.begin("Screening columns");
    const fit: Pick<Fit, "design" | "candidate"> = best ?? { design: bare, candidate: constant };
    const columns: number[] = best ? [...best.design.columns] : [];
    const factors = rowsOf(transpose(evaluateLink(fit.candidate.link, fit.design.block.x).coordinates)).map(leading);
    const residuals = residualsOf(fit.design.block, fit.candidate);
    for (const values of residuals) {
      // Clipping keeps a polynomial link polynomial for most rows, where ranks would bend it.
      const scores = normalScores(values, block.weights);
      const target = values.map((value, i) => Math.max(-6, Math.min(6, value)) + 0.5 * scores[i]);
      columns.push(...screenColumns(screened, leading(target), columns, factors, Math.ceil(batch / residuals.length)));
    }
    const targets = residuals.map((values) => leading(clippedFilter(block, values)));
    const [turning] = turningStaircases(screened, leading(weightsOf(block)), targets);
    if (turning?.gain > 2 * log(screened.cols) && !columns.includes(turning.column)) columns.push(turning.column);
    const design = columns.length > 0 ? designOf(block, columns, task) : null;
    if (!design || design.axes.rows < (job.dims ?? 1)) break;
    let next = await pruned(job, await estimateIn(job, design));
    // Columns picked by chance can prop up a direction, so search again without them.
    if (next.design.columns.length < columns.length) {
      const again = await pruned(job, await estimateIn(job, next.design));
      if (logPosterior(job, again) > logPosterior(job, next)) next = again;
    }
    if (next.candidate.link.dimension === 0 || (best && !(logPosterior(job, next) > logPosterior(job, best)))) break;
    const isSettled = best !== null && next.design.columns.every((j) => fit.design.columns.includes(j));
    const gain = next.candidate.evidence - fit.candidate.evidence;
    best = next;
    // The first columns may be only one factor of a product, so their pace says little.
    if (round > 0 && logPosterior(job, next) + (MOST_SCREENINGS - 1 - round) * gain < goal) break;
    // With this many columns in use, the search among all of them serves as well.
    if (isSettled || next.design.columns.length > Math.max(10, job.design.columns.length / 4)) break;
  }
  return best;
}

async function searchedEstimate(job: Job): Promise<Estimate> {
  const dense = await estimateIn(job);
  const { columns, block } = job.design;
  const unselected = dense.posterior;
  if (!job.sparse) return { ...dense, unselected };
  const best = { ...(await pruned(job, dense)), unselected };
  if (columns.length <= 12 || block.x.rows * dense.coverage >= SCARCE_ROWS * columns.length || job.dims === 0)
    return best;
  const rival = await screenedEstimate(job, logPosterior(job, best));
  return rival && logPosterior(job, rival) > logPosterior(job, best) + MARGIN ? { ...rival, runnerUp: best } : best;
}

export async function estimateWithSelection(job: Job): Promise<Estimate> {
  const searched = await searchedEstimate(job);
  if (job.dims === 0) return searched;
  const surface = job.sparse && hasFewRows(job) ? await surfaceEstimate(job) : null;
  // Of two models, the one with more directions, or else the more flexible, must win by the margin.
  const hasMore = surface && surface.candidate.link.dimension > searched.candidate.link.dimension;
  if (surface && logPosterior(job, surface) > logPosterior(job, searched) + (hasMore ? MARGIN : -MARGIN))
    return surface;
  const { candidate } = searched;
  if (candidate.link.dimension > 0) return searched;
  const hasTrend =
    (hasFewRows(job) && followsLeadingAxes(job.design, candidate)) || (await trendTest(job, candidate)) < CLEAR_TREND;
  if (!hasTrend) return searched;
  const linear = await estimateIn({ ...job, dims: 1 });
  return { ...linear, unselected: linear.posterior };
}
