/** Fits every model without one fold of the rows, and predicts that fold. */

import { conditionalMeans } from "../../families/law.ts";
import { constantMeans } from "../../model/blend.ts";
import { type DirectionsModel, inputsAndCoordinates, projector } from "../../model/directions.ts";
import { type Held, heldWithin } from "../../model/held.ts";
import { withLogs } from "../../model/logs.ts";
import { type KernelModel, kernelScorer, linearScorer, meansFromScores, splitOutputs } from "../../model/scores.ts";
import { type Matrix, rowsOf } from "../../numeric/matrix.ts";
import { mean } from "../../numeric/statistics.ts";
import { orderOf, range, sum } from "../../numeric/vector.ts";
import { type Delegate, inTurn, type Later } from "../../passes/errand.ts";
import type { Task } from "../../passes/task.ts";
import { type Block, blockRange, selectBlockRows, stackBlocks, weightsOf } from "../../table/encode/block.ts";
import type { Response } from "../../table/encode/schema.ts";
import { type KernelPlan, type KernelProblem, startKernel } from "../full/kernel-fit.ts";
import { fitLinear } from "./linear.ts";
import { observedIn } from "./scores.ts";

export interface CheckJob {
  /** In random order and in the table's own units. */
  readonly rows: Block;
  /** Rows that no model is fitted on, but that count in the score. */
  readonly outliers: Block;
  readonly responses: readonly Response[];
  /** The directions' model, as fitted to all the rows. */
  readonly model: DirectionsModel;
  readonly held: Held | null;
  /** The same from a search of only these rows. */
  refit(rows: readonly number[]): Promise<DirectionsModel>;
  /** The constant and the linear model on those rows, where a mean and least squares would not do. */
  baselines?(rows: readonly number[]): Promise<DirectionsModel[]>;
  /** The same on an idle thread, if there is one. */
  delegateRefit?(rows: readonly number[]): Later<DirectionsModel> | null | undefined;
  readonly delegate: Delegate | undefined;
  /** The number of folds asked for, if any. */
  readonly folds: number | undefined;
  readonly seed: number;
  readonly task: Task;
}

/** What the models of one fold make of its held-out rows. Each list of matrices has one for each response. */
export interface FoldOutcome {
  readonly rows: Block;
  /** The share of the weight that the models were fitted on. */
  readonly share: number;
  readonly model: DirectionsModel;
  readonly heads: readonly Matrix[];
  /** The means of the directions' model, the constant and the linear model. */
  readonly means: readonly (readonly Matrix[])[];
  readonly kernels: readonly { readonly scores: readonly Matrix[]; readonly ceilings: readonly (number | null)[] }[];
}

/** A fold's kernel model sees no more rows than this. */
const MOST_KERNEL_ROWS = 10_000;

/** And has no more landmarks, which halves its cost and understates its score a little. */
const MOST_FOLD_LANDMARKS = 700;

export function outputLevels(rows: Block, responses: readonly Response[]): number[] {
  return observedIn(rows, responses).flatMap(({ outputs, weights }) =>
    rowsOf(outputs).map((values) => mean(values, weights)),
  );
}

/** A kernel model's warps tame far values, so it learns from the outliers too. They are spread among the other rows. */
export function kernelProblem(
  { responses, seed, task, held }: CheckJob,
  rows: Block,
  outliers: Block,
  model: DirectionsModel,
): KernelProblem {
  const all = stackBlocks([rows, outliers]);
  const places = [rows, outliers].flatMap(({ x }) => range(x.rows).map((i) => (i + 0.5) / x.rows));
  const spread = outliers.x.rows > 0 ? selectBlockRows(all, orderOf(places)) : rows;
  return {
    rows: { ...spread, x: withLogs(heldWithin(spread.x, held), model.logs) },
    responses,
    directions: model,
    seed,
    task,
  };
}

/** The means at x of the constant and the linear model of the rows `train`, which are `seen`. */
async function baselineMeans(job: CheckJob, train: readonly number[], seen: Block, x: Matrix): Promise<Matrix[][]> {
  const { responses, model, task } = job;
  const own = await job.baselines?.(train);
  if (own) return own.map((one) => projector(one)(x).heads.map((heads, r) => conditionalMeans(one.laws[r], heads)));
  const lines = splitOutputs(responses, linearScorer(await fitLinear(seen, responses, task))(x));
  return [
    splitOutputs(responses, constantMeans(outputLevels(seen, responses), x.rows)),
    model.laws.map((law, r) => meansFromScores(law, lines[r])),
  ];
}

/** One fold's rows, and its search, which `begin` gives once the other threads have been offered its kernel model. */
interface FoldWork {
  readonly train: readonly number[];
  readonly outliers: Block;
  readonly rows: Block;
  begin(): Promise<DirectionsModel>;
}

export async function runFold(
  job: CheckJob,
  plans: readonly KernelPlan[],
  { train, outliers, rows, begin }: FoldWork,
): Promise<FoldOutcome> {
  const { responses } = job;
  const seen = selectBlockRows(job.rows, train);
  const kernelRows = blockRange(seen, 0, Math.min(train.length, MOST_KERNEL_ROWS));
  const start = (plan: KernelPlan, along: DirectionsModel, delegate?: Delegate): Later<KernelModel> =>
    startKernel(
      kernelProblem(job, kernelRows, outliers, along),
      { ...plan, mostLandmarks: Math.min(plan.mostLandmarks, MOST_FOLD_LANDMARKS) },
      delegate,
    );
  // Without coordinates, a kernel model need not wait for the search.
  const early = plans.map((plan) => !plan.withCoordinates && start(plan, job.model, job.delegate));
  const model = await begin();
  const x = heldWithin(rows.x, job.held);
  const projection = projector(model)(x);
  const fitted = await inTurn(plans.map((plan, k) => early[k] || start(plan, model)));
  const kernels = fitted.map((kernel) => ({
    scores: splitOutputs(responses, kernelScorer(kernel)(inputsAndCoordinates(projection))),
    ceilings: kernel.ceilings,
  }));
  return {
    rows,
    share: sum(weightsOf(seen)) / sum(weightsOf(job.rows)),
    model,
    heads: projection.heads,
    means: [
      model.laws.map((law, r) => conditionalMeans(law, projection.heads[r])),
      ...(await baselineMeans(job, train, seen, x)),
    ],
    kernels,
  };
}
