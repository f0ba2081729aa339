/** Which kernel models to try, and the blend that is saved. */

import { type Blend, FIRST_KERNEL } from "../../model/blend.ts";
import { range } from "../../numeric/vector.ts";
import { inTurn } from "../../passes/errand.ts";
import { type AllRows, chooseTargetLogs, fitKernel, type KernelPlan, startKernel } from "../full/kernel-fit.ts";
import { type CheckJob, kernelProblem, outputLevels } from "./fold.ts";
import type { HeldOut } from "./held-out.ts";
import { fitLinear } from "./linear.ts";
import { withScoreLinks } from "./score-links.ts";

const LANDMARKS = { least: 400, most: 1000 };
/** The most multiplications in the pass over the table, while that leaves the least number of landmarks. */
const PASS_BUDGET = 5e10;

/** With more, a mean is not the exponential of a mean logarithm, and one model on the response's own scale is worth having. */
const LITTLE_NOISE = 0.003;

export async function kernelPlans(job: CheckJob, tableRows: number): Promise<KernelPlan[]> {
  const mostLandmarks = Math.round(
    Math.max(LANDMARKS.least, Math.min(LANDMARKS.most, Math.sqrt(PASS_BUDGET / tableRows))),
  );
  const { logarithmic, noise } = await chooseTargetLogs(kernelProblem(job, job.rows, job.outliers, job.model));
  const plain = { withCoordinates: false, logarithmic, mostLandmarks };
  // Coordinates help where they are well known, and elsewhere flatter themselves. Only held-out rows can tell which.
  const informed = {
    withCoordinates: true,
    logarithmic: logarithmic.map((own) => own && noise < LITTLE_NOISE),
    mostLandmarks,
  };
  return job.model.directions.length > 0 ? [plain, informed] : [plain];
}

/** Fits the models that have a share to all the rows. */
export async function fitBlend(
  job: CheckJob,
  plans: readonly KernelPlan[],
  { shares, links }: HeldOut,
  allRows?: AllRows,
): Promise<Blend> {
  const { rows, responses, model, task } = job;
  task.begin("Fitting the full model");
  const used = range(plans.length).filter((k) => shares.some((own) => own[FIRST_KERNEL + k] > 0));
  const problem = kernelProblem(job, rows, job.outliers, model);
  const fits = used.map((k, place) =>
    allRows
      ? () => fitKernel(problem, plans[k], allRows)
      : startKernel(problem, plans[k], place + 1 < used.length ? job.delegate : undefined),
  );
  const kernels = (await inTurn(fits)).map((kernel, place) => withScoreLinks(kernel, responses, links[used[place]]));
  return {
    constant: outputLevels(rows, responses),
    linear: await fitLinear(rows, responses, task),
    kernels,
    shares: shares.map((own) => [...own.slice(0, FIRST_KERNEL), ...used.map((k) => own[FIRST_KERNEL + k])]),
  };
}
