/** No answer stands because the likelihood alone liked it: held-out rows may overrule the search. */

import { baselineLaws } from "../families/law.ts";
import { CONSTANT, LINEAR } from "../model/blend.ts";
import type { DirectionsModel } from "../model/directions.ts";
import { counted } from "../numeric/format.ts";
import { fromRows, identity, rowRange } from "../numeric/matrix.ts";
import { orthonormalise } from "../numeric/subspace.ts";
import { baselineFits } from "./baselines.ts";
import { directionsPredict } from "./check/agreement.ts";
import { fitLinear } from "./check/linear.ts";
import { explainedBy, gainOver } from "./check/scores.ts";
import { CLEARLY } from "./check/validation.ts";
import { mayBeTrusted } from "./check/verdict.ts";
import { type Checked, type CheckOptions, check, type Subject } from "./checked.ts";
import type { Directions } from "./directions.ts";
import { type FoldJob, foldJob, foldSearchErrand, jobOf } from "./fold-search.ts";
import { assessInSample } from "./inference/assessment.ts";
import { type Axes, principalDirections } from "./inference/axes.ts";
import { doubts } from "./inference/doubts.ts";
import { clusterRobust } from "./inference/jackknife.ts";
import { fromColumns } from "./objective/design.ts";
import { fitHeads } from "./objective/heads.ts";
import { APPRAISE, optimise } from "./objective/optimise.ts";
import { type Fit, posteriorOf } from "./objective/posterior.ts";
import { type Estimate, estimateIn, type Job } from "./search/estimator.ts";
import { freshCandidate, isVarying } from "./search/moves.ts";
import { inTableUnits } from "./table-terms.ts";
import { toModel } from "./to-model.ts";

export type Reviewed = (Subject | Checked) & {
  readonly fit: Estimate;
  readonly axes: Axes;
  readonly doubts: readonly string[];
};

/** The estimate along its principal axes, with the way to repeat it on a fold: by the search, unless by `again`. */
export function subjectOf(
  directions: Directions,
  fit: Estimate,
  seed: number,
  again?: (fold: Job) => Promise<Fit>,
): Subject & Reviewed {
  const { job, logs } = directions;
  const { task } = job.design;
  const axes = principalDirections(fit, assessInSample(fit.design, fit.candidate).laws);
  const model = toModel(job.sample, logs, fit, inTableUnits(fit.design, axes.directions, job.sample));
  const foldOf = (rows: readonly number[]): FoldJob => foldJob(directions, fit, rows, seed);
  const baselines = async (rows: readonly number[]): Promise<DirectionsModel[]> =>
    (await baselineFits(jobOf(foldOf(rows), task))).map((own) => toModel(job.sample, logs, own));
  const subject = { job, fit, axes, model, baselines: job.sample.study && baselines, doubts: doubts(job, fit) };
  if (again)
    return { ...subject, refit: async (rows) => toModel(job.sample, logs, await again(jobOf(foldOf(rows), task))) };
  const { delegate } = job.dataset;
  return {
    ...subject,
    refit: (rows) => foldSearchErrand.run(foldOf(rows), task),
    delegateRefit: (rows) => delegate?.(foldSearchErrand, foldOf(rows), task),
  };
}

/** A link with no units along the linear model's slopes. */
async function linearFit(job: Job): Promise<Fit> {
  const {
    design,
    sample,
    dataset: { schema },
  } = job;
  if (sample.study) return (await baselineFits(job))[1];
  const { weights } = await fitLinear(sample.block, schema.responses, design.task);
  const slopes = fromColumns(design, fromRows(weights.map((own) => own.slice(0, -1))));
  const span = orthonormalise(slopes, 1e-3);
  const start = freshCandidate(
    span.rows > 0 ? span : rowRange(identity(slopes.cols), 0, 1),
    baselineLaws(schema.responses, design.block),
  );
  const candidate = await optimise(
    design,
    fitHeads(design, { ...start, prior: { ...start.prior, power: 1 } }),
    APPRAISE,
  );
  return { design, candidate, coverage: 1 };
}

/** True if the linear model clearly predicts, and no other model does clearly better. */
function isLinearAfterAll({ heldOut, verdict }: Checked): boolean {
  const { observed, members } = heldOut;
  if (!mayBeTrusted(heldOut, members[LINEAR])) return false;
  const [lead, lag] = [
    gainOver(observed, members[LINEAR], members[CONSTANT]),
    gainOver(observed, verdict.means, members[LINEAR]),
  ];
  const { value, error } = explainedBy(observed, members[LINEAR]);
  // A constant that errs wildly on a few rows makes any lead over it look unsure.
  const isClear = lead.value > CLEARLY * (lead.value > 1 ? Math.min(lead.error, error) : lead.error);
  return value > 0 && isClear && lag.value <= CLEARLY * lag.error;
}

export async function review(directions: Directions, options: CheckOptions): Promise<Reviewed & Checked> {
  const { job, found } = directions;
  const checkOf = async (fit: Estimate, again?: (fold: Job) => Promise<Fit>): Promise<Reviewed & Checked> => {
    const subject = subjectOf(directions, fit, options.seed, again);
    // The full model knows nothing of censoring, exposure or adjustment.
    const checked = await check(subject, options, !job.sample.study);
    const { r2, directionsR2, r2Error } = checked.verdict.validation;
    const isWorse =
      fit.candidate.link.dimension > 0 && r2 + r2Error < 0 && !job.sample.study && !isVarying(fit.candidate);
    const own = isWorse
      ? ["The model predicts held-out rows worse than their mean does, so do not rely on its predictions."]
      : [];
    return { ...checked, ...subject, doubts: [...doubts(job, fit, directionsR2 > CLEARLY * r2Error), ...own] };
  };
  let best = await checkOf(found);
  // Among correlated columns a few can stand in for many, and win on evidence by chance.
  if (found.runnerUp && best.verdict.validation.directionsR2 < best.verdict.validation.linearR2) {
    const other = await checkOf(found.runnerUp);
    if (other.verdict.validation.directionsR2 > best.verdict.validation.directionsR2) best = other;
  }
  if (job.dims !== undefined) return best;
  const { dimension } = best.fit.candidate.link;
  if (dimension > 0 && !directionsPredict(best.heldOut, job.dataset.schema.responses)) {
    const none = await checkOf(await estimateIn({ ...job, dims: 0 }, job.design));
    const doubt = `The search found ${counted(dimension, "direction")} that predicted nothing on held-out rows, so none is reported.`;
    best = { ...none, fit: { ...none.fit, path: { ...best.fit.path, chosen: 0 } }, doubts: [doubt] };
  }
  const { directionsR2, linearR2 } = best.verdict.validation;
  const doesWell = best.fit.candidate.link.dimension > 0 && directionsR2 > Math.min(0, linearR2);
  if (doesWell || !isLinearAfterAll(best)) return best;
  // A few rows hold too little evidence to pay for many weights, even where they plainly predict each other.
  const linear = await linearFit(job);
  const posterior = clusterRobust(posteriorOf(linear, job.sample.overlap));
  const doubt =
    "These directions are the linear model's, which predicts held-out rows. There are too few independent rows to tell more.";
  return {
    ...(await checkOf({ ...best.fit, ...linear, posterior, unselected: null, runnerUp: undefined }, linearFit)),
    doubts: [doubt],
  };
}
