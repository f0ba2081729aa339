/** The likelihood fit from end to end: which columns, how many directions, and their weights. */

import { evaluateLink } from "../model/link.ts";
import { rowsOf, transpose } from "../numeric/matrix.ts";
import { exp } from "../numeric/portable.ts";
import type { Random } from "../numeric/random.ts";
import type { Dataset } from "../passes/dataset.ts";
import { type Block, blockRange } from "../table/block.ts";
import { finishOnAllRows } from "./all-rows.ts";
import type { Assessment } from "./assessment.ts";
import { withDirections } from "./candidates.ts";
import { type Design, designOf, fromColumns } from "./design.ts";
import { constantModels } from "./law-search.ts";
import { baselineLaws, withVaryingScale } from "./laws/choices.ts";
import type { Law } from "./laws/law.ts";
import { APPRAISE, type Candidate, type Effort, optimise, type Problem } from "./optimise.ts";
import { type Fit, type Posterior, posteriorOf } from "./posterior.ts";
import { byEvidence, converge } from "./race.ts";
import type { Sample } from "./sample.ts";
import { screenColumns } from "./screening.ts";
import { growPath, type Path } from "./search.ts";
import { bestSubset, logSubsetPrior } from "./selection.ts";
import { normalScores, residualsOf } from "./starts.ts";
import { isScant, validateAlongAxes, validateByRefitting, validateBySearching } from "./validation.ts";

export interface Job {
  readonly dataset: Dataset;
  readonly sample: Sample;
  /** On every column that varies. */
  readonly design: Design;
  /** The laws to try. */
  readonly choices: readonly (readonly Law[])[];
  readonly random: Random;
  readonly dims: number | undefined;
  readonly sparse: boolean;
  /** The linear model in `design`, if it has been fitted. */
  readonly linear?: Candidate;
}

export interface Estimate extends Fit {
  /** The search that led here, with the rows that it ran on. */
  readonly path: Path & { readonly problem: Problem };
  /** Null at dimension 0. */
  readonly posterior: Posterior | null;
  /** The posterior before any column dropped out, if all were fitted together. */
  readonly unselected: Posterior | null;
  readonly leftOut: number;
}

/** The log posterior by which leaving columns out must win. */
const SPARSE_MARGIN = 3;
/** With fewer rows than this for each column, a search among all of them may miss a sparse truth. */
const SCARCE_ROWS = 12;
const MOST_SCREENINGS = 6;

/** The first `count` rows, unless they are most of them anyway. */
function firstRows(problem: Problem, count: number): Problem {
  return problem.block.x.rows > 1.5 * count ? { ...problem, block: blockRange(problem.block, 0, count) } : problem;
}

/** Searches on as few rows as will do, then looks on more for a direction too faint for those to show. */
async function searchPath(job: Job, design: Design): Promise<Estimate["path"]> {
  const { random, dims, choices } = job;
  const linear = design === job.design ? job.linear : undefined;
  const { cols } = design.block.x;
  let path: Path | undefined;
  let problem: Problem = design;
  for (const stage of new Set(
    [Math.max(1200, 30 * cols), 250 * (cols + 20)].map((count) => firstRows(design, count)),
  )) {
    problem = stage;
    const constants = await constantModels(problem, choices, random);
    const candidates = constants.toSorted(byEvidence).slice(0, 1);
    for (let dimension = 1; path && dimension <= path.chosen; dimension++) {
      const start = path.candidates[dimension];
      candidates.push(
        await (dimension === path.chosen ? converge(problem, start) : optimise(problem, start, APPRAISE)),
      );
    }
    if (path) candidates.push(...path.candidates.slice(path.chosen + 1, path.chosen + 2));
    path = await growPath({ problem, constants, random, dims, linear }, { candidates, chosen: path?.chosen ?? 0 });
  }
  return { ...(path as Path), problem };
}

/** Runs a candidate to convergence on every row. */
async function completed(
  { dataset, sample }: Job,
  design: Design,
  start: Candidate,
  path: Estimate["path"],
): Promise<Estimate> {
  design.task.begin("Refining the directions");
  // Statistical error is worth half a unit of log posterior for each weight; stop far inside that.
  const weights = start.link.dimension * start.link.inputs;
  // On many rows the link goes on creeping long after the directions have settled.
  const polish: Effort = {
    rounds: 10,
    tolerance: Math.max(0.004 * (weights + 10), 0.002 * (design.block.x.rows - 1000)),
  };
  const held = { design, candidate: await optimise(design, start, polish), coverage: 1, leftOut: sample.leftOut };
  const fit = sample.isWhole ? held : await finishOnAllRows(dataset, sample, held);
  return { ...fit, path, posterior: start.link.dimension > 0 ? posteriorOf(fit) : null, unselected: null };
}

/** A search could only blur a linear relation that holds to rounding. */
async function exactPath({ dataset, random, dims = 1, linear }: Job, design: Design): Promise<Estimate["path"] | null> {
  const isExact = linear?.laws.every((law) => law.kind === "continuous" && exp(law.logScale) < law.floor);
  if (!linear || !isExact || dims !== 1 || linear.link.dimension !== 1 || linear.freedom > design.block.x.rows - 3)
    return null;
  const constants = await constantModels(design, [baselineLaws(dataset.schema.responses, design.block)], random);
  return { candidates: [...constants, linear], chosen: 1, problem: design };
}

async function estimateIn(job: Job, design: Design): Promise<Estimate> {
  const path = (design === job.design && (await exactPath(job, design))) || (await searchPath(job, design));
  return completed(job, design, path.candidates[path.chosen], path);
}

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
  if (!(subset.gain > (full.design === job.design ? SPARSE_MARGIN : 0))) return full;
  const design = designOf(job.sample.block, subset.columns, task);
  if (design.axes.rows < full.candidate.link.dimension) return full;
  const sparse = await completed(
    job,
    design,
    withDirections(full.candidate, fromColumns(design, subset.weights)),
    full.path,
  );
  return logPosterior(job, sparse) > logPosterior(job, full) ? sparse : full;
}

/** Grows a small set of columns by screening what the fit so far has left unexplained. */
async function screened(job: Job): Promise<Estimate | null> {
  const { block } = job.sample;
  const { task } = job.design;
  const batch = Math.max(3, Math.min(16, Math.floor(block.x.rows / 20)));
  const bare = designOf(block, job.design.columns.slice(0, 1), task);
  const [constant] = (await constantModels(bare, job.choices, job.random)).sort(byEvidence);
  let best: Estimate | null = null;
  for (let round = 0; round < MOST_SCREENINGS; round++) {
    task.begin("Screening columns");
    const fit: Pick<Fit, "design" | "candidate"> = best ?? { design: bare, candidate: constant };
    const columns: number[] = best ? [...best.design.columns] : [];
    const factors = rowsOf(transpose(evaluateLink(fit.candidate.link, fit.design.block.x).coordinates));
    const residuals = residualsOf(fit.design.block, fit.candidate);
    for (const values of residuals) {
      // Clipping keeps a polynomial link polynomial for most rows, where ranks would bend it.
      const scores = normalScores(values, block.weights);
      const target = values.map((value, i) => Math.max(-6, Math.min(6, value)) + 0.5 * scores[i]);
      columns.push(...screenColumns(block.x, target, columns, factors, Math.ceil(batch / residuals.length)));
    }
    if (columns.length < Math.max(1, job.dims ?? 1)) break;
    let next = await pruned(job, await estimateIn(job, designOf(block, columns, task)));
    // Columns picked by chance can prop up a direction, so search again without them.
    if (next.design.columns.length < columns.length) {
      const again = await pruned(job, await estimateIn(job, next.design));
      if (logPosterior(job, again) > logPosterior(job, next)) next = again;
    }
    if (next.candidate.link.dimension === 0 || (best && !(logPosterior(job, next) > logPosterior(job, best)))) break;
    const isSettled = best !== null && next.design.columns.every((j) => fit.design.columns.includes(j));
    best = next;
    // With this many columns in use, the search among all of them serves as well.
    if (isSettled || next.design.columns.length > Math.max(10, job.design.columns.length / 4)) break;
  }
  return best;
}

export async function estimate(job: Job): Promise<Estimate> {
  const dense = await estimateIn(job, job.design);
  const { columns, block } = job.design;
  const unselected = dense.posterior;
  if (!job.sparse) return { ...dense, unselected };
  const best = { ...(await pruned(job, dense)), unselected };
  if (columns.length <= 12 || block.x.rows * dense.coverage >= SCARCE_ROWS * columns.length || job.dims === 0)
    return best;
  const rival = await screened(job);
  return rival && logPosterior(job, rival) > logPosterior(job, best) + SPARSE_MARGIN ? rival : best;
}

/** How the estimate does on unseen rows. Where the search could have flattered it, each fold repeats the search. */
export function validate(job: Job, found: Estimate): Promise<Assessment> {
  const { candidate } = found;
  // Only screening finds directions without first fitting every column together.
  const wasScreened = found.unselected === null;
  const { dimension, units } = candidate.link;
  if (dimension === 0 || units === 0 || !(wasScreened || isScant(found))) return validateByRefitting(found);
  const settled = { ...job, choices: [withVaryingScale(candidate.laws, false)], dims: dimension, linear: undefined };
  const jobOn = (block: Block): Job => ({ ...settled, sample: { ...job.sample, block, isWhole: true } });
  if (!wasScreened)
    return validateAlongAxes(found, async (design) => (await estimateIn(jobOn(design.block), design)).candidate);
  return validateBySearching(job.sample.block, candidate, async (block) => {
    const fold = jobOn(block);
    return (await screened(fold)) ?? estimateIn(fold, designOf(block, found.design.columns, job.design.task));
  });
}
