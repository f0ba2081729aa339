import { InputError, requireChoice, requireInteger } from "../numeric/errors.ts";
import { DEFAULT_SEED, Random } from "../numeric/random.ts";
import { type Data, toDataset } from "../passes/dataset.ts";
import { finishedResult } from "../passes/result.ts";
import { Task, type TaskOptions } from "../passes/task.ts";
import { thinBlock } from "../table/block.ts";
import type { TableOptions } from "../table/table.ts";
import { fitAuto } from "./auto.ts";
import { FIT_METHODS, type FitMethod } from "./methods.ts";
import type { FitResult } from "./result.ts";

export interface FitOptions extends TableOptions, TaskOptions {
  /** The default is "auto", the likelihood fit. */
  readonly method?: FitMethod;
  /** The number of directions. By default the data decides. */
  readonly dims?: number;
  /** For "auto": let irrelevant columns drop out when the evidence favours it. The default is true. */
  readonly sparse?: boolean;
}

const PLOTTED_ROWS = 3000;

/** Finds the few directions in the inputs that the response depends on. */
export async function fit(data: Data, options: FitOptions = {}): Promise<FitResult> {
  const { dims, sparse = true, seed = DEFAULT_SEED } = options;
  const method = requireChoice("method", options.method ?? "auto", FIT_METHODS);
  if (dims !== undefined) requireInteger("dims", dims, 0);
  const random = new Random(requireInteger("seed", seed, 0));
  options.signal?.throwIfAborted();
  const dataset = toDataset(data, options);
  if (method !== "auto") throw new InputError("not yet");
  const { model, warnings, ...findings } = await fitAuto(dataset, { dims, sparse, random }, new Task(options));
  const { schema, reading, sample } = dataset;
  return finishedResult(
    {
      method,
      columns: schema.columns,
      responses: schema.responses,
      ...findings,
      reading,
      warnings: [...reading.warnings, ...warnings],
    },
    { model, sample: thinBlock(sample, PLOTTED_ROWS) },
  );
}
