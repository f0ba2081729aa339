import { InputError, requireChoice, requireInteger } from "../numeric/errors.ts";
import { DEFAULT_SEED, Random } from "../numeric/random.ts";
import { type Data, toDataset } from "../passes/dataset.ts";
import { finishedResult } from "../passes/result.ts";
import { Task, type TaskOptions } from "../passes/task.ts";
import type { Filter } from "../spectral/estimate.ts";
import { thinBlock } from "../table/encode/block.ts";
import type { TableOptions } from "../table/encode/table.ts";
import { fitAuto } from "./auto.ts";
import { FIT_METHODS, type FitMethod } from "./methods.ts";
import type { FitResult } from "./result.ts";
import { fitSpectral } from "./spectral.ts";

export interface FitOptions extends TableOptions, TaskOptions {
  /** The default is "auto", the likelihood fit. */
  readonly method?: FitMethod;
  /** The number of directions. By default the data decides. */
  readonly dims?: number;
  /** For "auto": let irrelevant columns drop out when the evidence favours it. The default is true. */
  readonly sparse?: boolean;
  /** For methods that slice the response. */
  readonly slices?: number;
  /** For "filtered-pca": "learned" (the default), `{ threshold }`, or your own function of y. */
  readonly filter?: Filter;
  /** Makes a spectral method go on to fit a link, so that it has a model. "auto" and "peeling" always do. */
  readonly link?: boolean;
}

const PLOTTED_ROWS = 3000;

/** Finds the few directions in the inputs that the response depends on. */
export async function fit(data: Data, options: FitOptions = {}): Promise<FitResult> {
  const { dims, slices, filter, sparse = true, link = false, seed = DEFAULT_SEED } = options;
  const method = requireChoice("method", options.method ?? "auto", FIT_METHODS);
  if (dims !== undefined) requireInteger("dims", dims, 0);
  const random = new Random(requireInteger("seed", seed, 0));
  if (method === "auto" && (slices !== undefined || filter !== undefined)) {
    throw new InputError('slices and filters belong to the spectral methods; "auto" takes neither');
  }
  options.signal?.throwIfAborted();
  const dataset = toDataset(data, options);
  const task = new Task(options);
  const { model, warnings, ...findings } = await (method === "auto"
    ? fitAuto(dataset, { dims, sparse, random }, task)
    : fitSpectral(dataset, { method, dims, slices, filter, seed }, link || method === "peeling", task));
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
