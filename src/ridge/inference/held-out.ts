/** Which kind of validation a fit needs. */

import type { Block } from "../../table/block.ts";
import { screenedEstimate } from "../columns/sparse.ts";
import { designOf } from "../design.ts";
import type { Estimate, Job } from "../estimator.ts";
import { estimateIn } from "../estimator.ts";
import { withVaryingScale } from "../laws/choices.ts";
import { linearModel } from "../search/linear.ts";
import type { Candidate } from "../training/candidate.ts";
import type { Assessment } from "./assessment.ts";
import { isScant, validateAlongAxes, validateByRefitting, validateBySearching } from "./validation.ts";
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
    return (await screenedEstimate(fold)) ?? estimateIn(fold, designOf(block, found.design.columns, job.design.task));
  });
}

export function validateLinear({ design }: Job, linear: Candidate): Promise<Assessment> {
  const fit = { design, candidate: linear, coverage: 1 };
  return isScant(fit) ? validateAlongAxes(fit, (fold) => linearModel(fold, linear.laws)) : validateByRefitting(fit);
}
