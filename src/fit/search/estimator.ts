/** The likelihood fit on given columns: how many directions, and their weights. */

import { baselineLaws, familyOf, type Law } from "../../families/law.ts";
import type { Random } from "../../numeric/random.ts";
import type { Dataset } from "../../passes/dataset.ts";
import type { Detection } from "../../sample/dependence/dependence.ts";
import type { Sample } from "../../sample/sample.ts";
import { blockRange } from "../../table/encode/block.ts";
import { type FinishedFit, refined } from "../objective/all-rows.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import type { Design } from "../objective/design.ts";
import { APPRAISE, type Effort, optimise } from "../objective/optimise.ts";
import { type Fit, type Posterior, posteriorOf } from "../objective/posterior.ts";
import { constantModels } from "./law-search.ts";
import { withReducedRanks, withStraightLink } from "./linear.ts";
import { withoutMisfit } from "./misfit.ts";
import { chosenOf, type Path, pathThrough } from "./path.ts";
import { growPath, MOST_DIMENSIONS, MOVES, STEPS, withWinner } from "./policy.ts";
import { byEvidence, converge } from "./race.ts";
import type { Search } from "./starts.ts";
import { searchWithSurprises } from "./surprises.ts";

export interface Job {
  readonly dataset: Dataset;
  readonly sample: Sample;
  /** On every column that varies. */
  readonly design: Design;
  /** The laws to try. */
  readonly choices: readonly (readonly Law[])[];
  readonly random: Random;
  readonly dims: number | undefined;
  readonly mostDims?: number;
  readonly sparse: boolean;
  readonly detection: Detection;
  /** The linear model in `design`, if it has been fitted. */
  readonly linear?: Candidate;
}

export interface Estimate extends FinishedFit {
  /** The search that led here, with the rows that it ran on. */
  readonly path: Path & { readonly problem: Problem };
  /** Null at dimension 0. */
  readonly posterior: Posterior | null;
  /** The posterior before any column dropped out, if all were fitted together. */
  readonly unselected: Posterior | null;
  /** For an estimate on screened columns, that on all of them. */
  readonly runnerUp?: Estimate;
}

/** The path on other rows, as far as its first dimension that lost. */
async function carriedOver(search: Search, { candidates, chosen }: Path): Promise<Path> {
  const { problem, constants, dims } = search;
  const carried = constants.toSorted(byEvidence).slice(0, 1);
  for (const start of candidates.slice(1, (dims ?? chosen + 1) + 1))
    carried.push(
      await (start.link.dimension === chosen ? converge(problem, start) : optimise(problem, start, APPRAISE)),
    );
  const path = pathThrough(problem, carried);
  // One that wins only here must show, like any winner, that it cannot do without its last direction.
  return path.chosen > chosen ? withWinner(search, path, chosenOf(path)) : path;
}

/** Searches on as few rows as will do, then looks on more for a direction or a turn too faint for those to show. */
async function searchPath({
  dataset,
  detection,
  design,
  random,
  dims,
  mostDims = MOST_DIMENSIONS,
  choices,
}: Job): Promise<Estimate["path"]> {
  const { rows, cols } = design.block.x;
  const most = Math.min(cols, dims ?? mostDims);
  const searchOn = async (count: number): Promise<Search> => {
    const problem = rows > 1.5 * count ? { ...design, block: blockRange(design.block, 0, count) } : design;
    return {
      problem,
      responses: dataset.schema.responses,
      detection,
      constants: await constantModels(problem, choices),
      random,
      dims,
      most,
    };
  };
  // Strong directions show in a few dozen rows for each column, and the second search has about ten times as many.
  let search = await searchOn(Math.max(1200, 30 * cols));
  const isPart = search.problem !== design;
  const [constant] = search.constants.toSorted(byEvidence);
  let path = await growPath(search, { candidates: [constant], chosen: 0 }, isPart ? STEPS : MOVES);
  if (isPart) {
    search = await searchOn(250 * (cols + 20));
    path = await growPath(search, await carriedOver(search, path), MOVES);
  }
  path = await withReducedRanks(search, path);
  // Rows that the search has not seen could show a bend.
  const { candidates, chosen } = search.problem.block.x.rows === rows ? await withStraightLink(search, path) : path;
  return { candidates, chosen: dims === undefined ? chosen : most, problem: search.problem };
}

/** Runs a candidate to convergence on every row. */
function polished({ dataset, sample }: Job, design: Design, start: Candidate): Promise<FinishedFit> {
  // Statistical error is worth half a unit of log posterior for each weight; stop far inside that.
  const weights = start.link.dimension * start.link.inputs;
  // On many rows the link goes on creeping long after the directions have settled.
  const tolerance = Math.max(0.004 * (weights + 10), 0.002 * (design.block.x.rows - 1000));
  // A tolerance beyond the statistical error says nothing of the directions, so they are watched themselves.
  const turn = tolerance > weights / 2 ? 0.01 * (weights + 10) : undefined;
  const polish: Effort = { rounds: 10, exact: true, tolerance, turn };
  return refined(dataset, sample, design, start, polish);
}

export async function completed(job: Job, design: Design, start: Candidate, path: Estimate["path"]): Promise<Estimate> {
  const fit = await polished(job, design, start);
  return {
    ...fit,
    path,
    posterior: start.link.dimension > 0 ? posteriorOf(fit, job.sample.overlap) : null,
    unselected: null,
  };
}

/** A search could only blur a linear relation that holds to rounding. */
async function exactPath({ dataset, design, dims = 1, linear }: Job): Promise<Estimate["path"] | null> {
  const isExact = linear?.laws.every((law) => familyOf(law).noise?.hasVanished(law));
  if (!linear || !isExact || dims !== 1 || linear.link.dimension !== 1 || linear.freedom > design.block.x.rows - 3)
    return null;
  const constants = await constantModels(design, [baselineLaws(dataset.schema.responses, design.block)]);
  return { candidates: [...constants, linear], chosen: 1, problem: design };
}

function outcomeOf({ dataset, design }: Job, { problem, candidates, chosen }: Estimate["path"]): Promise<Candidate> {
  return withoutMisfit(problem, candidates[chosen], baselineLaws(dataset.schema.responses, design.block));
}

/** The estimate in the job's own design, or in another. */
export async function estimateIn(job: Job, other?: Design): Promise<Estimate> {
  const own = other ? { ...job, design: other, linear: undefined } : job;
  const path = (await exactPath(own)) ?? (await searchWithSurprises(own, searchPath));
  return completed(own, own.design, await outcomeOf(own, path), path);
}

/** The fit alone, for a caller with no use for its errors. */
export async function fitWithoutErrors(job: Job): Promise<Fit> {
  return polished(job, job.design, await outcomeOf(job, await searchWithSurprises(job, searchPath)));
}
