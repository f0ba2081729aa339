/** The spectral methods as `fit` reports them, with a link along their directions if one is wanted. */

import { describeLaw, lawChoices } from "../families/law.ts";
import { type Matrix, toRows } from "../numeric/matrix.ts";
import { Random } from "../numeric/random.ts";
import type { Dataset } from "../passes/dataset.ts";
import type { Task } from "../passes/task.ts";
import { REACH } from "../sample/fences.ts";
import { sampleOf, standardisedWeights } from "../sample/sample.ts";
import { estimateSubspace, type SpectralOptions } from "../spectral/estimate.ts";
import { validateByRefitting } from "./inference/validation.ts";
import { designAlong } from "./objective/design.ts";
import type { Findings } from "./result.ts";
import { fitWithoutErrors } from "./search/estimator.ts";
import { toModel } from "./to-model.ts";

async function linkAlong(
  dataset: Dataset,
  directions: Matrix,
  seed: number | undefined,
  task: Task,
): Promise<Pick<Findings, "model" | "noise">> {
  const sample = sampleOf(dataset, REACH);
  const design = designAlong(sample.block, standardisedWeights(directions, sample.deviations), task);
  const found = await fitWithoutErrors({
    dataset,
    sample,
    design,
    random: new Random(seed),
    dims: design.axes.rows,
    sparse: false,
    choices: lawChoices(dataset.schema.responses, design.block),
  });
  const { laws } = await validateByRefitting(found);
  return {
    model: toModel(dataset.schema, sample, found, laws, directions),
    noise: found.candidate.laws.map(describeLaw),
  };
}

export async function fitSpectral(
  dataset: Dataset,
  options: SpectralOptions,
  link: boolean,
  task: Task,
): Promise<Findings> {
  const { dimension, directions, deviations, eigenvalues, dimensionTests, warnings } = await estimateSubspace(
    dataset,
    options,
    task,
  );
  return {
    dimension,
    directions: toRows(directions),
    deviations: Array.from(deviations),
    eigenvalues: Array.from(eigenvalues),
    standardErrors: null,
    subspaceAngle: null,
    axesArbitrary: null,
    contributions: null,
    path: null,
    columnTests: null,
    dimensionTests,
    validation: null,
    warnings,
    ...(link ? await linkAlong(dataset, directions, options.seed, task) : { model: null, noise: null }),
  };
}
