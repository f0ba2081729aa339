/**
 * The likelihood takes every error to be independent. Where rows or responses share their errors, it counts the same
 * noise several times over and finds directions in it. So each row's weight is divided by that count, the overlap.
 */

import { type Dependence, dependenceIn, noteOn } from "../sample/dependence/dependence.ts";
import { type Block, weightsOf } from "../table/encode/block.ts";
import { estimateWithSelection } from "./columns/sparse.ts";
import { clusterRobust } from "./inference/jackknife.ts";
import type { Candidate } from "./objective/candidate.ts";
import { responseOverlap } from "./response-overlap.ts";
import type { Estimate, Job } from "./search/estimator.ts";
import { unexplainedBy } from "./search/unexplained.ts";

/** An overlap within this factor of the one assumed is not worth another fit. */
const TOLERANCE = 1.25;
const MOST_FITS = 4;

interface Overlap {
  readonly ofResponses: number;
  readonly ofRows: Dependence | null;
}

const sizeOf = ({ ofResponses, ofRows }: Overlap): number => ofResponses * (ofRows?.designEffect ?? 1);

function areAlike(a: Overlap, b: Overlap): boolean {
  return !a.ofRows === !b.ofRows && Math.max(sizeOf(a) / sizeOf(b), sizeOf(b) / sizeOf(a)) <= TOLERANCE;
}

/**
 * A model can fit the noise that rows share and so hide it, but not predict their differences. So the one that does
 * that best has the say, and must do it far better to show a dependence that is weaker but still there.
 * The discount throws those differences away, and is halved if a real effect is lost with them.
 */
function revised(known: Dependence, seen: Dependence, hasLostAll: boolean): Dependence {
  const mayHideSome = seen.designEffect > TOLERANCE && seen.designEffect < known.designEffect;
  if (seen.gain >= (mayHideSome ? 2 : 1) * known.gain) return seen;
  return hasLostAll ? { ...known, designEffect: Math.max(1, known.designEffect / 2) } : known;
}

function discounted(job: Job, assumed: Overlap): Job {
  const { ofResponses, ofRows } = assumed;
  if (ofResponses === 1 && !ofRows) return job;
  const { sample, design } = job;
  const overlap = sizeOf(assumed);
  const { extras } = ofRows?.block ?? sample.block;
  const divided = (block: Block): Float64Array => weightsOf(block).map((weight) => weight / overlap);
  const weights = divided(sample.block);
  return {
    ...job,
    choices: job.choices.map((laws) => laws.map((law) => ({ ...law, overlap: ofResponses }))),
    sample: {
      ...sample,
      block: { ...sample.block, weights, extras },
      outliers: { ...sample.outliers, weights: divided(sample.outliers) },
      weightScale: sample.weightScale / overlap,
      overlap,
    },
    design: { ...design, block: { ...design.block, weights, extras } },
  };
}

function withRobustErrors(found: Estimate): Estimate {
  const { posterior, unselected, runnerUp } = found;
  const robust = posterior && clusterRobust(posterior);
  return {
    ...found,
    posterior: robust,
    unselected: unselected === posterior ? robust : unselected && clusterRobust(unselected),
    runnerUp: runnerUp && withRobustErrors(runnerUp),
  };
}

interface Attempt {
  readonly assumed: Overlap;
  readonly job: Job;
  readonly found: Estimate;
}

/**
 * The estimate, with the job as it was weighted and grouped for it, and notes on what was assumed. Each fit's residuals
 * give the overlap for the next. The first takes the rows to be independent, since a real effect also makes replicates
 * agree and series drift, and only a fit that has found it can tell.
 */
export async function estimateWithOverlap(
  plain: Job & { readonly linear: Candidate },
): Promise<{ job: Job; found: Estimate; notes: string[] }> {
  const { dataset, sample, design, linear, detection } = plain;
  const dependenceUnder = dependenceIn(sample.block, dataset.schema.responses, detection);
  let dependence = dependenceUnder?.(unexplainedBy(dataset.schema.responses, design.block, linear));
  const attempts: Attempt[] = [];
  let assumed: Overlap = { ofResponses: responseOverlap(design.block, linear), ofRows: null };
  let settled: Attempt | undefined;
  while (!settled) {
    const job = discounted(plain, assumed);
    const found = await estimateWithSelection(job);
    attempts.push({ assumed, job, found });
    const { candidate } = found;
    const { block } = found.design;
    if (dependenceUnder && dependence?.holds) {
      const seen = dependenceUnder(unexplainedBy(dataset.schema.responses, block, candidate));
      dependence = revised(dependence, seen, candidate.link.dimension === 0);
    }
    assumed = { ofResponses: responseOverlap(block, candidate), ofRows: dependence?.holds ? dependence : null };
    settled = attempts.findLast((attempt) => attempts.length === MOST_FITS || areAlike(attempt.assumed, assumed));
    // The discount would only lose the real effect again.
    if (settled && dependence?.gain && settled.found.candidate.link.dimension === 0) settled = attempts.at(-1);
  }
  const { ofRows } = settled.assumed;
  return { job: settled.job, found: withRobustErrors(settled.found), notes: ofRows ? [noteOn(ofRows)] : [] };
}
