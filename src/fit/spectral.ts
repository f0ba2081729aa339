/** The spectral methods as `fit` reports them, with a link along their directions if one is wanted. */

import { describeLaw, lawChoices } from "../families/law.ts";
import type { DirectionsModel } from "../model/directions.ts";
import { createModel } from "../model/model.ts";
import { InputError } from "../numeric/errors.ts";
import { type Matrix, matrix, toRows } from "../numeric/matrix.ts";
import { Random } from "../numeric/random.ts";
import { type Dataset, datasetInMemory } from "../passes/dataset.ts";
import type { Task } from "../passes/task.ts";
import { EVERY_KIND } from "../sample/dependence/dependence.ts";
import { REACH } from "../sample/fences.ts";
import { sampleOf, standardisedWeights } from "../sample/sample.ts";
import { estimateSubspace, type SpectralEstimate, type SpectralOptions } from "../spectral/estimate.ts";
import { selectBlockRows } from "../table/encode/block.ts";
import { type CheckOptions, check, finishedModel, heldOutPredictions, type Subject } from "./checked.ts";
import { type ActiveSubspace, activeSubspace } from "./gradients/active-subspace.ts";
import { UNRANKED } from "./importance/importance.ts";
import { designAlong } from "./objective/design.ts";
import { type Findings, UNSEARCHED } from "./result.ts";
import { fitWithoutErrors, type Job } from "./search/estimator.ts";
import { inTableRows, toModel } from "./to-model.ts";

type ModelOptions = CheckOptions & { readonly quick: boolean };

type MethodOptions = Omit<SpectralOptions, "method"> & {
  readonly method: SpectralOptions["method"] | "active-subspace";
};

function estimateBy(
  dataset: Dataset,
  { method, ...options }: MethodOptions,
  task: Task,
): Promise<SpectralEstimate & Partial<ActiveSubspace>> {
  return method === "active-subspace"
    ? activeSubspace(dataset, options, task)
    : estimateSubspace(dataset, { method, ...options }, task);
}

/** The best link along these directions, on the job's rows. */
async function linkAlong(
  job: Omit<Job, "design" | "dims">,
  directions: Matrix,
  task: Task,
): Promise<Omit<Subject, "refit">> {
  const { sample } = job;
  const design = designAlong(sample.block, standardisedWeights(directions, sample.deviations), task);
  const confined = { ...job, design, dims: design.axes.rows };
  const fit = await fitWithoutErrors(confined);
  return { job: confined, fit, model: toModel(sample, [], fit, directions) };
}

async function modelAlong(
  dataset: Dataset,
  directions: Matrix,
  options: MethodOptions & ModelOptions,
  task: Task,
): Promise<Pick<Findings, "model" | "noise" | "validation" | "heldOut">> {
  const { schema, reading } = dataset;
  const sample = sampleOf(dataset, REACH);
  const job = {
    dataset,
    sample,
    random: new Random(options.seed),
    sparse: false,
    detection: EVERY_KIND,
    choices: lawChoices(schema.responses, sample.block),
  };
  const refit = async (rows: readonly number[]): Promise<DirectionsModel> => {
    const block = selectBlockRows(sample.block, rows);
    const part = datasetInMemory({ schema, reading, block: inTableRows(sample, [], block) });
    const none = matrix(0, directions.cols);
    // A fold may be too small for the method, or lack a class. It then predicts without directions.
    const again =
      directions.rows === 0
        ? none
        : await estimateBy(part, { ...options, dims: directions.rows }, task).then(
            (estimate) => estimate.directions,
            (error) => (error instanceof InputError ? none : Promise.reject(error)),
          );
    return (await linkAlong({ ...job, sample: { ...sample, block, isWhole: true } }, again, task)).model;
  };
  const subject = { ...(await linkAlong(job, directions, task)), refit };
  const checked = options.quick ? null : await check(subject, options, false);
  return {
    model: createModel(schema, { kind: "ridge", ridge: await finishedModel(checked ?? subject) }),
    noise: subject.fit.candidate.laws.map(describeLaw),
    validation: checked?.verdict.validation ?? null,
    heldOut: checked && heldOutPredictions(checked),
  };
}

export async function fitSpectral(
  dataset: Dataset,
  options: MethodOptions & ModelOptions,
  link: boolean,
  task: Task,
): Promise<Findings> {
  const { dimension, directions, deviations, eigenvalues, dimensionTests, warnings, converged, ...bootstrap } =
    await estimateBy(dataset, options, task);
  return {
    columns: dataset.schema.columns,
    logged: [],
    dimension,
    directions: toRows(directions),
    deviations: Array.from(deviations),
    eigenvalues: Array.from(eigenvalues),
    subspaceAngle: bootstrap.subspaceAngle ?? null,
    eigenvalueRanges: bootstrap.eigenvalueRanges ?? null,
    ...UNSEARCHED,
    dimensionTests,
    ...UNRANKED,
    sufficient: null,
    converged,
    warnings,
    ...(link
      ? await modelAlong(dataset, directions, options, task)
      : { model: null, noise: null, validation: null, heldOut: null }),
  };
}
