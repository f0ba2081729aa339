/** The search again, afresh, on part of the rows. */

import { baselineLaws } from "../families/law.ts";
import type { DirectionsModel } from "../model/directions.ts";
import type { Logs } from "../model/logs.ts";
import { column } from "../numeric/matrix.ts";
import { Random } from "../numeric/random.ts";
import { range } from "../numeric/vector.ts";
import { type Dataset, datasetInMemory } from "../passes/dataset.ts";
import type { Errand } from "../passes/errand.ts";
import type { Task } from "../passes/task.ts";
import type { Sample } from "../sample/sample.ts";
import { selectBlockRows } from "../table/encode/block.ts";
import { hasFewRows } from "./columns/few-rows.ts";
import { estimateWithSelection } from "./columns/sparse.ts";
import type { Directions } from "./directions.ts";
import { designOf } from "./objective/design.ts";
import { type Estimate, fitWithoutErrors, type Job } from "./search/estimator.ts";
import { formOf } from "./search/law-search.ts";
import { linearModel } from "./search/linear.ts";
import { toModel } from "./to-model.ts";

/** A job on some of its rows, as plain data. */
export interface FoldJob {
  readonly table: Pick<Dataset, "schema" | "reading">;
  readonly sample: Sample;
  readonly columns: readonly number[];
  readonly logs: Logs;
  readonly choices: Job["choices"];
  readonly dims: number;
  readonly sparse: boolean;
  readonly detection: Job["detection"];
  readonly seed: number;
}

/** For as many directions as `found` has, and under laws of the same form. */
export function foldJob(
  { job, logs }: Directions,
  { candidate, design }: Estimate,
  rows: readonly number[],
  seed: number,
): FoldJob {
  const { schema, reading } = job.dataset;
  const choices = job.choices.filter((laws) => formOf({ laws }) === formOf(candidate));
  const dims = candidate.link.dimension;
  return {
    table: { schema, reading },
    sample: { ...job.sample, block: selectBlockRows(job.sample.block, rows), isWhole: true },
    columns: job.design.columns,
    logs,
    choices: choices.length > 0 ? choices : job.choices,
    dims,
    // Selecting costs time, and where it changed nothing on all the rows it would not on a fold. On few rows it also tries a surface.
    sparse: job.sparse && dims > 0 && (design.columns.length < job.design.columns.length || hasFewRows(job)),
    detection: job.detection,
    seed,
  };
}

export function jobOf({ table, sample, columns, choices, dims, sparse, detection, seed }: FoldJob, task: Task): Job {
  const design = designOf(sample.block, columns, task);
  const dataset = datasetInMemory({ ...table, block: sample.block });
  // A response may not vary on these rows, and no law but the plainest can be fitted to that.
  const isFlat = range(sample.block.y.cols).some((r) => new Set(column(sample.block.y, r)).size === 1);
  const laws = isFlat ? [baselineLaws(table.schema.responses, sample.block)] : choices;
  return {
    dataset,
    sample,
    design,
    choices: laws,
    sparse,
    detection,
    dims: Math.min(dims, design.axes.rows),
    random: new Random(seed),
  };
}

export const foldSearchErrand: Errand<FoldJob, DirectionsModel> = {
  name: "fold-search",
  async run(fold, task) {
    const job = jobOf(fold, task);
    if (!fold.sparse) return toModel(job.sample, fold.logs, await fitWithoutErrors(job));
    const linear = await linearModel(job.design, baselineLaws(fold.table.schema.responses, job.design.block));
    return toModel(job.sample, fold.logs, await estimateWithSelection({ ...job, linear }));
  },
};
