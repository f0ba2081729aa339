/** The constant and the linear model under a study's own law, where a mean and least squares would ignore its columns. */

import { baselineLaws } from "../families/law.ts";
import type { Fit } from "./objective/posterior.ts";
import type { Job } from "./search/estimator.ts";
import { constantModels } from "./search/law-search.ts";
import { linearModel } from "./search/linear.ts";

export async function baselineFits({ design, dataset }: Job): Promise<[constant: Fit, linear: Fit]> {
  const laws = baselineLaws(dataset.schema.responses, design.block);
  const [constant] = await constantModels(design, [laws]);
  return [
    { design, candidate: constant, coverage: 1 },
    { design, candidate: await linearModel(design, laws), coverage: 1 },
  ];
}
