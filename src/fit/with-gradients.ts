/** The default method with gradients: they give the directions, and join the values in the link and the full model. */

import { conditionalMeans, describeLaw } from "../families/law.ts";
import { type DirectionsModel, projector } from "../model/directions.ts";
import type { Logs } from "../model/logs.ts";
import { createModel } from "../model/model.ts";
import { conventionalDirections } from "../numeric/directions.ts";
import { symmetricEigen } from "../numeric/eigen.ts";
import { mention, optionError, worded } from "../numeric/errors.ts";
import { counted } from "../numeric/format.ts";
import { column, type Matrix, rowRange } from "../numeric/matrix.ts";
import { Random } from "../numeric/random.ts";
import { variance } from "../numeric/statistics.ts";
import { addScaled, dot, range, times } from "../numeric/vector.ts";
import type { Dataset } from "../passes/dataset.ts";
import type { Task } from "../passes/task.ts";
import { EVERY_KIND } from "../sample/dependence/dependence.ts";
import { foldsOf } from "../sample/folds.ts";
import { perDeviation, type Sample, sampleOf } from "../sample/sample.ts";
import { FOLDS } from "../sample/shuffle.ts";
import { quoted } from "../table/cells/grid.ts";
import { type Block, blockRange, selectBlockRows, weightsOf } from "../table/encode/block.ts";
import { gradientsOf } from "../table/encode/gradients.ts";
import { type AutoOptions, fitAuto } from "./auto.ts";
import { kernelPlans } from "./check/blending.ts";
import { type CheckJob, kernelProblem } from "./check/fold.ts";
import { CLEARLY } from "./check/validation.ts";
import { check, finishedModel, heldOutPredictions } from "./checked.ts";
import { jointPlans } from "./full/joint-kernel.ts";
import type { KernelPlan } from "./full/kernel-fit.ts";
import { dimsWarnings, MOST_COLUMNS, meanOuterProduct, ROUNDING, subspaceOf } from "./gradients/active-subspace.ts";
import { contradictions } from "./gradients/contradiction.ts";
import { filledGradients } from "./gradients/gaps.ts";
import { jointLink } from "./gradients/joint-link.ts";
import { rankColumns, UNRANKED } from "./importance/importance.ts";
import { datasetInLogs } from "./logs/dataset.ts";
import { namedLogs } from "./logs/option.ts";
import { designAlong } from "./objective/design.ts";
import type { Fit } from "./objective/posterior.ts";
import { type Findings, UNSEARCHED } from "./result.ts";
import { inputWarnings } from "./table-terms.ts";
import { inTableRows, toModel } from "./to-model.ts";

const MOST_DIMENSIONS = 6;
/** A larger dimension must cut the held-out error by this factor, and by this share of the variance. */
const WORTHWHILE = { factor: 1.25, share: 1e-4 };
/** The rows that choose the dimension. */
const TRIAL_ROWS = 300;
/** From the first number of rows, the values alone can tune a full model. Beyond the other limits, only they do. */
const FULL_MODEL = { valuesFrom: 80, mostRows: 400, mostColumns: 150 };
const LEAST_GRADIENTS = 3;
/** In R². */
const CLEAR_LOSS = 0.05;

interface Setting {
  readonly sample: Sample;
  readonly logs: Logs;
  readonly seed: number;
  readonly task: Task;
}

interface Fitter {
  /** Of the gradients' mean outer product. */
  readonly spectrum: Float64Array;
  fitWith(dims: number): { fit: Fit; model: DirectionsModel };
}

/** Fits these standardised rows with any number of directions. */
function fitterOn(
  { sample, logs, seed, task }: Setting,
  block: Block,
  { rows, gradients } = filledGradients(block, sample.deviations),
): Fitter {
  const { deviations } = sample;
  const { values, vectors } = symmetricEigen(meanOuterProduct(gradients, weightsOf(rows)));
  const fitWith: Fitter["fitWith"] = (dims) => {
    const leading = rowRange(vectors, 0, dims);
    const fit = jointLink(designAlong(block, leading, task), rows, gradients, seed);
    const directions = conventionalDirections(perDeviation(leading, deviations), deviations);
    return { fit, model: toModel({ ...sample, block }, logs, fit, directions) };
  };
  return { spectrum: values, fitWith };
}

/** The least dimension that predicts held-out rows about as well as any. */
async function chooseDimension(setting: Setting, eigenvalues: Float64Array): Promise<number> {
  const { sample, logs, task } = setting;
  const rank = eigenvalues.filter((value) => value > ROUNDING * eigenvalues[0]).length;
  const block = blockRange(sample.block, 0, Math.min(sample.block.x.rows, TRIAL_ROWS));
  const errors = new Float64Array(Math.max(1, Math.min(rank, MOST_DIMENSIONS, Math.floor(block.x.rows / 4))));
  for (const { train, test } of foldsOf(block, FOLDS)) {
    const { fitWith } = fitterOn(setting, selectBlockRows(block, train));
    const unseen = inTableRows(sample, logs, selectBlockRows(block, test));
    for (const k of range(errors.length)) {
      await task.checkpoint();
      const { model } = fitWith(k + 1);
      const means = conditionalMeans(model.laws[0], projector(model)(unseen.x).heads[0]);
      const misses = addScaled(unseen.y.data.slice(), means.data, -1);
      errors[k] += dot(times(misses, misses), weightsOf(unseen)) / block.x.rows;
    }
  }
  const bar = WORTHWHILE.factor * Math.min(...errors) + WORTHWHILE.share * variance(block.y.data);
  return 1 + errors.findIndex((error) => error <= bar);
}

async function fullModelPlans(job: CheckJob, tableRows: number): Promise<KernelPlan[]> {
  const { rows, cols } = job.rows.x;
  const isJoint = tableRows <= FULL_MODEL.mostRows && cols <= FULL_MODEL.mostColumns;
  return [
    ...(isJoint ? await jointPlans(kernelProblem(job, job.rows, job.outliers, job.model)) : []),
    ...(!isJoint || rows >= FULL_MODEL.valuesFrom ? await kernelPlans(job, tableRows) : []),
  ];
}

/** The table in logarithms, with the derivatives in those. */
function withLoggedGradients(table: Dataset, logs: Logs): Dataset {
  const dataset = datasetInLogs(table, logs);
  const given = gradientsOf(table.sample);
  const chained = logs.map(({ column: j }) => [`gradient${j}`, times(column(given, j), column(table.sample.x, j))]);
  const extras = { ...dataset.sample.extras, ...Object.fromEntries(chained) };
  return { ...dataset, sample: { ...dataset.sample, extras } };
}

/** Why these gradients cannot be used, if they cannot. */
function objections(rows: Block, gradients: Matrix, names: readonly string[]): string[] {
  const given = gradientsOf(rows);
  const scarce = names.find((_, j) => column(given, j).filter(Number.isFinite).length < LEAST_GRADIENTS);
  if (scarce !== undefined) return [`Fewer than ${LEAST_GRADIENTS} rows have a derivative in ${quoted(scarce)}.`];
  if (gradients.data.every((value) => value === 0)) return ["Every derivative is 0."];
  return contradictions(rows.x, rows.y.data, gradients, names);
}

export async function fitWithGradients(table: Dataset, options: AutoOptions, task: Task): Promise<Findings> {
  const { dims, seed } = options;
  const { study, columns } = table.schema;
  if (study) {
    throw optionError(
      "gradients",
      worded`cannot go with ${mention("event")}, ${mention("exposure")} or ${mention("adjust")}`,
    );
  }
  if (columns.length > MOST_COLUMNS) throw optionError("gradients", `takes up to ${MOST_COLUMNS} inputs`);
  if (dims !== undefined && dims > columns.length) {
    throw optionError("dims", `is ${dims}, but the table has only ${counted(columns.length, "input")}`);
  }
  if (dims === 0) return fitAuto(table, options, task);
  const fromValues = async (reason: string, known?: Findings): Promise<Findings> => {
    const findings = known ?? (await fitAuto(table, options, task));
    return { ...findings, warnings: [`${reason} The fit uses the values alone.`, ...findings.warnings] };
  };
  const logs = ["auto", "none"].includes(options.log.join()) ? [] : namedLogs(options.log, table);
  const dataset = withLoggedGradients(table, logs);
  const { schema } = dataset;
  task.begin("Averaging the gradients");
  const sample = sampleOf(dataset);
  const filled = filledGradients(sample.block, sample.deviations);
  const { rows, gradients } = filled;
  const [objection] = objections(rows, gradients, columns);
  if (objection) return fromValues(objection);

  const setting = { sample, logs, seed, task };
  const { spectrum, fitWith } = fitterOn(setting, sample.block, filled);
  const dimension = dims ?? (await chooseDimension(setting, spectrum));
  const { eigenvalues, eigenvalueRanges, subspaceAngle } = subspaceOf(gradients, weightsOf(rows), dimension, seed);
  const { fit, model } = fitWith(dimension);
  const subject = {
    job: {
      dataset,
      sample,
      design: fit.design,
      choices: [fit.candidate.laws],
      random: new Random(seed),
      dims,
      sparse: false,
      detection: EVERY_KIND,
    },
    fit,
    model,
    refit: async (train: readonly number[]) =>
      fitterOn(setting, selectBlockRows(sample.block, train)).fitWith(dimension).model,
    ownPlans: (job: CheckJob) => fullModelPlans(job, dataset.reading.rows),
  };
  const checked = options.quick ? null : await check(subject, options, true);
  const validation = checked?.verdict.validation ?? null;
  if (validation && !(validation.r2 > 0))
    return fromValues("A fit with the gradients predicted nothing on held-out rows.");
  // Gradients can be wrong in ways that no common factor mends, and then the values alone find better directions.
  const toBeat = validation ? validation.directionsR2 + Math.max(CLEAR_LOSS, CLEARLY * validation.r2Error) : 1;
  const rival = toBeat < 1 ? await fitAuto(table, options, task) : undefined;
  if (rival?.validation && rival.validation.directionsR2 > toBeat) {
    return fromValues(
      "The gradients' directions predict held-out rows clearly worse than those of the values. Check their units.",
      rival,
    );
  }
  const saved = createModel(table.schema, { kind: "ridge", ridge: await finishedModel(checked ?? subject) });
  return {
    columns: schema.columns,
    logged: logs.map((own) => columns[own.column]),
    dimension,
    directions: model.directions,
    deviations: Array.from(sample.deviations),
    eigenvalues: Array.from(eigenvalues),
    eigenvalueRanges,
    subspaceAngle,
    ...UNSEARCHED,
    dimensionTests: null,
    ...(checked ? rankColumns(saved, checked.check.rows, seed) : UNRANKED),
    validation,
    sufficient: checked?.verdict.sufficient ?? null,
    noise: fit.candidate.laws.map(describeLaw),
    converged: true,
    warnings: [
      ...inputWarnings(dataset, sample, fit.design, sample.leftOut),
      ...dimsWarnings(dims, { eigenvalues, eigenvalueRanges }),
    ],
    model: saved,
    heldOut: checked && heldOutPredictions(checked),
  };
}
