import { type ActivationLike, toActivation } from "../gaussian/activations.ts";
import { InputError, listNames, requireChoice, requireInteger } from "../numeric/errors.ts";
import { counted } from "../numeric/format.ts";
import { DEFAULT_SEED, Random } from "../numeric/random.ts";
import { type Data, type Dataset, toDataset } from "../passes/dataset.ts";
import { Task, type TaskOptions } from "../passes/task.ts";
import { overshotWarnings } from "../sample/fences.ts";
import type { TableOptions } from "../table/encode/table.ts";
import { recoverAuto } from "./auto.ts";
import { recoverPublished } from "./by-published-method.ts";
import { RowSource } from "./objective/rows.ts";
import { prepareRows } from "./objective/scaling.ts";
import { createWorkshop } from "./objective/workshop.ts";
import type { BaselineOptions } from "./published/index.ts";
import { DEFAULT_MAX_WIDTH, RECOVER_METHODS, type RecoverMethod, type RecoverResult } from "./result.ts";
import { ROWS_PER_PARAMETER } from "./search/width-search.ts";
import { summarise } from "./summary.ts";

export interface RecoverOptions extends TableOptions, TaskOptions, BaselineOptions {
  /** A name, or your own function. Without it `auto` tries the common ones, and the other methods assume ReLU. */
  readonly activation?: ActivationLike;
  /** The number of neurons. Without it, every method but `sgd` finds it. */
  readonly width?: number;
  /** Where the search of `auto` gives up. The default is 64. */
  readonly maxWidth?: number;
  readonly method?: RecoverMethod;
}

/** The curvature that `auto` factorises has up to (width + 1)² rows. */
const WIDEST_AUTO = 128;
const MOST_COLUMNS = 2000;

const OWNERS = {
  maxWidth: "auto",
  assume: "landscape",
  steps: "sgd",
  stepSize: "sgd",
  batchSize: "sgd",
  noise: "sgd",
} as const;

function checkOptions(options: RecoverOptions): RecoverMethod {
  const method = requireChoice("method", options.method ?? "auto", RECOVER_METHODS);
  for (const [option, owner] of Object.entries(OWNERS)) {
    if (options[option as keyof typeof OWNERS] !== undefined && method !== owner) {
      throw new InputError(`${option} applies to the method ${owner} only, not to ${method}`);
    }
  }
  requireInteger("width", options.width ?? 0, 0, method === "auto" ? WIDEST_AUTO / 2 : 1000);
  requireInteger("the largest width", options.maxWidth ?? 1, 1, WIDEST_AUTO);
  requireInteger("seed", options.seed ?? 0, 0);
  return method;
}

function checkTable({ schema: { responses, columns } }: Dataset): void {
  if (responses.length > 1) {
    const names = listNames(responses.map(({ name }) => name));
    throw new InputError(`recover takes one response, but was given ${names}; run it once for each`);
  }
  if (responses[0].classes) {
    throw new InputError(
      `recover needs a numeric response, but "${responses[0].name}" holds classes; use fit, or --response number if they are numbers`,
    );
  }
  if (columns.length > MOST_COLUMNS) {
    throw new InputError(`recover takes at most ${MOST_COLUMNS} inputs, but the table has ${columns.length}; use fit`);
  }
}

function checkRows({ count, cols }: RowSource, columns: number, width = 0): void {
  const least = Math.max(3 * (columns + 2), (width + 1) * (cols + 1));
  if (count >= least) return;
  const wanted = `${width > 1 ? counted(width, "neuron") : "a neuron"} on ${counted(columns, "input")}`;
  throw new InputError(
    `recovering ${wanted} takes at least ${least} rows, but there are ${count}; fit works with fewer`,
  );
}

/**
 * Finds the network y = Σ output σ(weights · x + bias) + intercept behind the data: its width, its neurons and, if none
 * is named, its activation. Read `status` before the neurons: data that come from no small network still get a fit.
 */
export async function recover(data: Data, options: RecoverOptions = {}): Promise<RecoverResult> {
  const method = checkOptions(options);
  const { width, maxWidth = DEFAULT_MAX_WIDTH, seed = DEFAULT_SEED } = options;
  const activation = options.activation === undefined ? undefined : toActivation(options.activation);
  const dataset = toDataset(data, options);
  checkTable(dataset);

  const workshop = createWorkshop(new Task(options), new Random(seed));
  workshop.task.begin("Whitening the inputs");
  await workshop.task.checkpoint();
  const wanted = ROWS_PER_PARAMETER * Math.max(maxWidth, DEFAULT_MAX_WIDTH) * (dataset.schema.columns.length + 2);
  const { scaling, pool, fences } = await prepareRows(dataset, workshop.task, wanted);
  const source = new RowSource(pool, scaling, workshop.random);
  checkRows(source, scaling.centre.length - scaling.constant.length, method === "auto" ? width : 0);
  const findings =
    method === "auto"
      ? await recoverAuto(dataset, source, workshop, { activation, width, maxWidth })
      : await recoverPublished(method, dataset, source, workshop, {
          ...options,
          activation: activation ?? toActivation("relu"),
        });
  const overshot = findings.sums.leftOut > 0 ? overshotWarnings(fences, dataset.schema.columns) : [];
  return summarise(method, dataset, { ...findings, warnings: [...(findings.warnings ?? []), ...overshot] }, workshop);
}
