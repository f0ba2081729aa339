/** The default method: the likelihood fit, with everything that is reported about it. */
import { conventionalDirections } from "../numeric/directions.ts";
import { InputError } from "../numeric/errors.ts";
import { counted } from "../numeric/format.ts";
import { toRows } from "../numeric/matrix.ts";
import type { Random } from "../numeric/random.ts";
import { range } from "../numeric/vector.ts";
import { rankWarnings } from "../numeric/whitening.ts";
import type { Dataset } from "../passes/dataset.ts";
import type { Task } from "../passes/task.ts";
import { fenceWarnings } from "../table/fences.ts";
import type { Assessment } from "./assessment.ts";
import { principalDirections, varianceShares } from "./axes.ts";
import { designOf, toColumns } from "./design.ts";
import { type Estimate, estimate, type Job, validate } from "./estimator.ts";
import { baselineLaws, lawChoices } from "./laws/choices.ts";
import { describeLaw } from "./laws/law.ts";
import { linearModel } from "./linear.ts";
import type { Candidate } from "./optimise.ts";
import type { Findings } from "./result.ts";
import { perDeviation, sampleOf } from "./sample.ts";
import { MOST_DIMENSIONS } from "./search.ts";
import { spectralValues } from "./starts.ts";
import { toModel } from "./to-model.ts";
import { uncertaintyOf } from "./uncertainty.ts";
import { assessInSample, isScant, validateAlongAxes, validateByRefitting } from "./validation.ts";

export interface AutoOptions {
  readonly dims: number | undefined;
  readonly sparse: boolean;
  readonly random: Random;
}

/** Each step factorises a matrix of this side for every direction. */
const MOST_AXES = 2000;

/** Two dimensions whose log evidence differs by less than this are both plausible. */
const CLOSE_CALL = 5;

function doubts({ dims, design }: Job, found: Estimate): string[] {
  const { path, candidate } = found;
  const { candidates, chosen } = path;
  const warnings: string[] = [];
  const lead = (other: number): number =>
    candidates[chosen].evidence - (candidates[other]?.evidence ?? Number.NEGATIVE_INFINITY);
  if (dims !== undefined) {
    if (lead(chosen - 1) < 0)
      warnings.push(`The data does not support ${counted(dims, "direction")}: the weakest may be noise.`);
  } else if (chosen === MOST_DIMENSIONS && chosen < design.axes.rows) {
    warnings.push(
      `The search stopped at its limit of ${MOST_DIMENSIONS} directions; there may be more. Ask for them with dims.`,
    );
  } else {
    // An idle direction costs little evidence, so a larger dimension is a rival only if it is ahead.
    const rival = [chosen + 1, chosen - 1].find(
      (other) => Math.abs(lead(other)) < CLOSE_CALL && (other < chosen || lead(other) < 0),
    );
    if (rival !== undefined)
      warnings.push(`The dimension is a close call: ${counted(rival, "direction")} would be nearly as plausible.`);
  }
  if (candidate.link.dimension > 0 && isScant(found)) {
    warnings.push(
      "There are few rows for each fitted parameter, so the directions may be less certain than their errors say.",
    );
  }
  return warnings;
}

function validateLinear({ design }: Job, linear: Candidate): Promise<Assessment> {
  const fit = { design, candidate: linear, coverage: 1 };
  return isScant(fit) ? validateAlongAxes(fit, (fold) => linearModel(fold, linear.laws)) : validateByRefitting(fit);
}

export async function fitAuto(dataset: Dataset, options: AutoOptions, task: Task): Promise<Findings> {
  const { schema } = dataset;
  if (Math.min(dataset.sample.x.rows, dataset.sample.x.cols) > MOST_AXES) {
    throw new InputError(
      `the default method takes up to ${MOST_AXES} columns, or any number with up to ${MOST_AXES} rows; this table has ${schema.columns.length} columns. Choose fewer, or the method filtered-pca`,
    );
  }
  task.begin("Whitening the inputs");
  const sample = sampleOf(dataset);
  const { deviations } = sample;
  const all = range(deviations.length);
  const varying = all.filter((j) => deviations[j] > 0);
  if (varying.length === 0) throw new InputError("every input column is constant, so nothing can explain the response");
  const design = designOf(sample.block, varying, task);
  if (options.dims !== undefined && options.dims > design.axes.rows) {
    throw new InputError(`dims is ${options.dims}, but the inputs span only ${counted(design.axes.rows, "dimension")}`);
  }

  const linear = await linearModel(design, baselineLaws(schema.responses, design.block));
  const job = { ...options, dataset, sample, design, linear, choices: lawChoices(schema.responses, design.block) };
  const found = await estimate(job);
  const { candidate, path, posterior } = found;
  task.begin("Validating");
  const { laws, r2, accuracy } = await validate(job, found);
  const baseline = await validateLinear(job, linear);
  const axes = principalDirections(found, laws);
  const directions = conventionalDirections(
    perDeviation(toColumns(found.design, axes.directions), deviations),
    deviations,
  );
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
    contributions: varianceShares(found, laws, axes.directions).map((share) => share * Math.max(0, r2)),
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
    warnings: [
      ...rankWarnings(
        { constant: all.filter((j) => deviations[j] === 0), collinear: design.collinear },
        schema.columns,
      ),
      ...fenceWarnings(found.leftOut),
      ...doubts(job, found),
    ],
    model: toModel(schema, sample, found, laws, directions),
  };
}
