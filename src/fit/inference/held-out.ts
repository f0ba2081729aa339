/** Which kind of validation a fit needs. */

import { withVaryingScale } from "../../families/law.ts";
import { selectColumns } from "../../numeric/matrix.ts";
import type { Block } from "../../table/encode/block.ts";
import { screenedEstimate } from "../columns/sparse.ts";
import type { Candidate } from "../objective/candidate.ts";
import { type Design, designOf } from "../objective/design.ts";
import { type Estimate, estimateIn, type Job } from "../search/estimator.ts";
import { linearModel } from "../search/linear.ts";
import { type Assessment, pooled } from "./assessment.ts";
import { isScant, validateAlongAxes, validateByRefitting, validateBySearching } from "./validation.ts";

/** How the estimate does on unseen rows. Where the search could have flattered it, each fold repeats the search. */
function validate(job: Job, found: Estimate): Promise<Assessment> {
  const { candidate } = found;
  const wasScreened = found.runnerUp !== undefined;
  const { dimension, units } = candidate.link;
  if (dimension === 0 || units === 0 || !(wasScreened || isScant(found))) return validateByRefitting(found);
  const settled = {
    ...job,
    choices: [withVaryingScale(candidate.laws, false)],
    mostDims: dimension,
    linear: undefined,
  };
  const jobOn = (block: Block): Job => ({ ...settled, sample: { ...job.sample, block, isWhole: true } });
  if (!wasScreened)
    return validateAlongAxes(found, async (design) => (await estimateIn(jobOn(design.block), design)).candidate);
  return validateBySearching(job.sample.block, found, async (block) => {
    const fold = jobOn(block);
    return (await screenedEstimate(fold)) ?? estimateIn(fold, designOf(block, found.design.columns, job.design.task));
  });
}

/**
 * The estimate to report, with its score. Among correlated columns a few can stand in for many, and win on evidence by
 * chance. So screened columns that predict worse than a linear model must also beat the fit on all columns.
 */
export async function validated(
  job: Job,
  found: Estimate,
  linear: Assessment,
): Promise<{ found: Estimate; score: Assessment }> {
  const score = await validate(job, found);
  if (!found.runnerUp || score.r2 >= linear.r2) return { found, score };
  const other = await validate(job, found.runnerUp);
  return other.r2 > score.r2 ? { found: found.runnerUp, score: other } : { found, score };
}

/** The score of a linear model for each response. */
export async function validateLinear(whole: Design, linear: Candidate): Promise<Assessment> {
  const assessments: Assessment[] = [];
  for (const [response, law] of linear.laws.entries()) {
    const design = { ...whole, block: { ...whole.block, y: selectColumns(whole.block.y, [response]) } };
    const candidate = linear.laws.length === 1 ? linear : await linearModel(design, [law]);
    const fit = { design, candidate, coverage: 1 };
    assessments.push(
      await (isScant(fit)
        ? validateAlongAxes(fit, (fold) => linearModel(fold, candidate.laws))
        : validateByRefitting(fit)),
    );
  }
  return pooled(assessments);
}
