/** The default method: the likelihood fit, with everything that is reported about it. */

import { baselineLaws, describeLaw, lawChoices } from "../families/law.ts";
import { InputError } from "../numeric/errors.ts";
import { counted } from "../numeric/format.ts";
import { toRows } from "../numeric/matrix.ts";
import type { Random } from "../numeric/random.ts";
import type { Dataset } from "../passes/dataset.ts";
import type { Task } from "../passes/task.ts";
import { sampleOf } from "../sample/sample.ts";
import { principalDirections } from "./inference/axes.ts";
import { doubts } from "./inference/doubts.ts";
import { validated, validateLinear } from "./inference/held-out.ts";
import { uncertaintyOf } from "./inference/uncertainty.ts";
import { assessInSample } from "./inference/validation.ts";
import { designOf } from "./objective/design.ts";
import { estimateWithOverlap } from "./overlap.ts";
import type { Findings } from "./result.ts";
import { linearModel } from "./search/linear.ts";
import { spectralValues } from "./search/starts.ts";
import { inputWarnings, inTableUnits, varyingColumns } from "./table-terms.ts";
import { toModel } from "./to-model.ts";

export interface AutoOptions {
  readonly dims: number | undefined;
  readonly sparse: boolean;
  readonly random: Random;
}

/** The errors come from factorising a matrix of this side for every direction. */
const MOST_AXES = 2000;

export async function fitAuto(dataset: Dataset, options: AutoOptions, task: Task): Promise<Findings> {
  const { schema } = dataset;
  if (Math.min(dataset.sample.x.rows, dataset.sample.x.cols) > MOST_AXES) {
    throw new InputError(
      `the default method takes up to ${MOST_AXES} columns, or any number with up to ${MOST_AXES} rows; this table has ${schema.columns.length} columns. Choose fewer, or the method filtered-pca`,
    );
  }
  task.begin("Whitening the inputs");
  const held = sampleOf(dataset);
  const { deviations } = held;
  const varying = varyingColumns(held);
  if (varying.length === 0) throw new InputError("every input column is constant, so nothing can explain the response");
  const whole = designOf(held.block, varying, task);
  if (options.dims !== undefined && options.dims > whole.axes.rows) {
    throw new InputError(`dims is ${options.dims}, but the inputs span only ${counted(whole.axes.rows, "dimension")}`);
  }

  const linear = await linearModel(whole, baselineLaws(schema.responses, whole.block));
  const choices = lawChoices(schema.responses, whole.block);
  const { job, found: first } = await estimateWithOverlap({
    ...options,
    dataset,
    sample: held,
    design: whole,
    linear,
    choices,
  });
  const { sample, design } = job;
  task.begin("Validating");
  const baseline = await validateLinear(whole, linear);
  const { found, score } = await validated(job, first, baseline);
  const { candidate, path, posterior } = found;
  const { laws, r2, accuracy } = score;
  const axes = principalDirections(found, laws);
  const directions = inTableUnits(found.design, axes.directions, held);
  const uncertainty = posterior && uncertaintyOf(found, posterior, directions, sample, design);
  const used = new Set(posterior ? found.design.columns : []);

  return {
    dimension: directions.rows,
    directions: toRows(directions),
    deviations: Array.from(deviations),
    eigenvalues: spectralValues(design, path.candidates[0]),
    standardErrors: uncertainty ? toRows(uncertainty.standardErrors) : [],
    subspaceAngle: uncertainty?.angle ?? null,
    axesArbitrary: axes.areArbitrary,
    contributions: axes.shares.map((share) => share * Math.max(0, r2)),
    path: path.candidates.map((tried, dimension) => ({
      dimension,
      evidence: Math.max(-Number.MAX_VALUE, tried.evidence - path.candidates[0].evidence),
      r2: dimension > 0 ? assessInSample(path.problem, tried).r2 : 0,
    })),
    columnTests: schema.columns.map((column, j) => ({
      column,
      pValue: uncertainty?.pValues[j] ?? 1,
      selected: used.has(j),
    })),
    dimensionTests: null,
    validation: {
      r2,
      linearR2: baseline.r2,
      ...(accuracy === undefined ? {} : { accuracy, linearAccuracy: baseline.accuracy }),
    },
    noise: candidate.laws.map(describeLaw),
    warnings: [...inputWarnings(schema, held, design, found.leftOut), ...doubts(job, found)],
    model: toModel(schema, sample, found, laws, directions),
  };
}
