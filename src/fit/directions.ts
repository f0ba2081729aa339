/** The first part of the default fit: the directions, with the choice of logarithms. */

import { baselineLaws, lawChoices } from "../families/law.ts";
import type { Logs } from "../model/logs.ts";
import { InputError, optionError } from "../numeric/errors.ts";
import { counted } from "../numeric/format.ts";
import { Random } from "../numeric/random.ts";
import { sum } from "../numeric/vector.ts";
import type { Dataset } from "../passes/dataset.ts";
import type { Task } from "../passes/task.ts";
import type { Detection } from "../sample/dependence/dependence.ts";
import { sampleOf } from "../sample/sample.ts";
import { weightsOf } from "../table/encode/block.ts";
import { datasetInLogs } from "./logs/dataset.ts";
import { namedLogs } from "./logs/option.ts";
import { powerLawLogs, proposeLogs } from "./logs/proposal.ts";
import { designOf } from "./objective/design.ts";
import { estimateWithOverlap } from "./overlap.ts";
import type { Estimate, Job } from "./search/estimator.ts";
import { linearModel } from "./search/linear.ts";
import { varyingColumns } from "./table-terms.ts";

export interface DirectionOptions {
  readonly dims: number | undefined;
  readonly sparse: boolean;
  /** "auto", "none", or the names of columns. */
  readonly log: readonly string[];
  readonly seed: number;
  readonly detection: Detection;
}

/** An estimate, with the rows as they were weighted for it and the logarithms that were taken of them. */
export interface Directions {
  readonly job: Job;
  readonly found: Estimate;
  readonly logs: Logs;
  /** What was assumed of the rows' dependence. */
  readonly notes: readonly string[];
}

/** Whitening takes time that grows with the square of the columns. */
const MOST_AXES = 6000;
/** The log evidence by which logarithms must win. */
const LOG_MARGIN = 3;

async function searchIn(
  table: Dataset,
  logs: Logs,
  { dims, sparse, seed, detection }: DirectionOptions,
  task: Task,
): Promise<Directions> {
  const dataset = datasetInLogs(table, logs);
  const { responses } = dataset.schema;
  task.begin("Whitening the inputs");
  const sample = sampleOf(dataset);
  const varying = varyingColumns(sample);
  if (varying.length === 0) throw new InputError("every input column is constant, so nothing can explain the response");
  const design = designOf(sample.block, varying, task);
  if (dims !== undefined && dims > design.axes.rows) {
    throw optionError("dims", `is ${dims}, but the inputs span only ${counted(design.axes.rows, "dimension")}`);
  }
  const linear = await linearModel(design, baselineLaws(responses, design.block));
  const choices = lawChoices(responses, design.block);
  const job = { dims, sparse, detection, random: new Random(seed), dataset, sample, design, linear, choices };
  return { ...(await estimateWithOverlap(job)), logs };
}

/** For each observation, since the two searches may have left out different far rows. */
function evidenceEach({ found: { candidate, design } }: Directions): number {
  return candidate.evidence / sum(weightsOf(design.block));
}

/** On so few rows the proposal can miss a power law, and one more search costs little. */
const FEW_ROWS = 200;

function mayHidePowerLaw({ found: { candidate, design } }: Directions): boolean {
  const isLogarithmic = candidate.laws.every((law) => law.kind === "continuous" && law.logarithmic);
  return isLogarithmic && candidate.link.dimension > 0 && design.block.x.rows <= FEW_ROWS;
}

export async function findDirections(dataset: Dataset, options: DirectionOptions, task: Task): Promise<Directions> {
  const { schema, sample } = dataset;
  if (Math.min(sample.x.rows, sample.x.cols) > MOST_AXES) {
    throw new InputError(
      `the default method takes up to ${MOST_AXES} columns, or any number with up to ${MOST_AXES} rows; this table has ${schema.columns.length} columns. Choose fewer`,
    );
  }
  const rule = options.log.join();
  if (rule !== "auto") return searchIn(dataset, rule === "none" ? [] : namedLogs(options.log, dataset), options, task);
  const plain = await searchIn(dataset, [], options, task);
  const wins = (logged: Directions): boolean =>
    logged.found.candidate.link.dimension > 0 &&
    (evidenceEach(logged) - evidenceEach(plain)) * sum(weightsOf(logged.found.design.block)) > LOG_MARGIN;
  const proposed = proposeLogs(sample, schema);
  const logs =
    proposed.length > 0 || !mayHidePowerLaw(plain)
      ? proposed
      : powerLawLogs(sample, schema, plain.found.design.columns);
  const logged = logs.length > 0 && (await searchIn(dataset, logs, options, task));
  if (!logged || !wins(logged)) return plain;
  // Nothing speaks for the logarithm of a column that has dropped out.
  const used = logs.filter((own) => logged.found.design.columns.includes(own.column));
  if (used.length === logs.length) return logged;
  const leaner = used.length > 0 ? await searchIn(dataset, used, options, task) : plain;
  return used.length === 0 || wins(leaner) ? leaner : logged;
}
