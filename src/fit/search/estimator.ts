/** The likelihood fit on given columns: how many directions, and their weights. */

import { baselineLaws, familyOf, type Law } from "../../families/law.ts";
import type { Random } from "../../numeric/random.ts";
import type { Dataset } from "../../passes/dataset.ts";
import type { Sample } from "../../sample/sample.ts";
import { type FinishedFit, refined } from "../objective/all-rows.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import type { Design } from "../objective/design.ts";
import { APPRAISE, type Effort, optimise } from "../objective/optimise.ts";
import { type Fit, type Posterior, posteriorOf } from "../objective/posterior.ts";
import { constantModels } from "./law-search.ts";
import { growPath, type Path } from "./path.ts";
import { byEvidence, converge } from "./race.ts";
import { searchStages } from "./stages.ts";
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

/** Searches on as few rows as will do, then looks on more for a direction too faint for those to show. */
async function searchPath(job: Job, design: Design): Promise<Estimate["path"]> {
  const { random, dims, mostDims, choices } = job;
  const linear = design === job.design ? job.linear : undefined;
  let path: Path | undefined;
  let problem: Problem = design;
  for (const stage of new Set(searchStages(design))) {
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
    path = await growPath(
      { problem, constants, random, dims, mostDims, linear },
      { candidates, chosen: path?.chosen ?? 0 },
    );
  }
  return { ...(path as Path), problem };
}

/** Runs a candidate to convergence on every row. */
function polished({ dataset, sample }: Job, design: Design, start: Candidate): Promise<FinishedFit> {
  // Statistical error is worth half a unit of log posterior for each weight; stop far inside that.
  const weights = start.link.dimension * start.link.inputs;
  // On many rows the link goes on creeping long after the directions have settled.
  const polish: Effort = {
    rounds: 10,
    exact: true,
    tolerance: Math.max(0.004 * (weights + 10), 0.002 * (design.block.x.rows - 1000)),
  };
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
async function exactPath({ dataset, random, dims = 1, linear }: Job, design: Design): Promise<Estimate["path"] | null> {
  const isExact = linear?.laws.every((law) => familyOf(law).noise?.hasVanished(law));
  if (!linear || !isExact || dims !== 1 || linear.link.dimension !== 1 || linear.freedom > design.block.x.rows - 3)
    return null;
  const constants = await constantModels(design, [baselineLaws(dataset.schema.responses, design.block)], random);
  return { candidates: [...constants, linear], chosen: 1, problem: design };
}

export async function estimateIn(job: Job, design: Design): Promise<Estimate> {
  const path =
    (design === job.design && (await exactPath(job, design))) ||
    (await searchWithSurprises({ ...job, design }, (own) => searchPath(design === job.design ? own : job, own.design)));
  return completed(job, design, path.candidates[path.chosen], path);
}

/** The fit alone, for a caller with no use for its errors. */
export async function fitWithoutErrors(job: Job): Promise<Fit> {
  const { candidates, chosen } = await searchWithSurprises(job, (own) => searchPath(own, own.design));
  return polished(job, job.design, candidates[chosen]);
}
