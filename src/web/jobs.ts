/** What the worker can do. Each job takes and gives plain data, and none needs another to have run. */
import { diagnose, fit, recover } from "../commands/library.ts";
import { predictionBatches } from "../commands/predict.ts";
import { runExperiment } from "../lab/run.ts";
import { loadModel } from "../model/load.ts";
import { DEFAULT_LEVEL } from "../model/options.ts";
import { InputError } from "../numeric/errors.ts";
import { range } from "../numeric/vector.ts";
import type { TaskOptions } from "../passes/task.ts";
import type { Table } from "../table/cells/data.ts";
import { labelAt } from "../table/cells/grid.ts";
import { MEGABYTE } from "../table/cells/limits.ts";
import type { ReadOptions } from "../table/cells/options.ts";
import { inputEncoder } from "../table/encode/encoding.ts";
import { assignRoles } from "../table/encode/roles.ts";
import { csvHeader, csvRows } from "../table/read/csv-write.ts";
import { readTable } from "../table/read/read.ts";
import { EXAMPLES, type ExampleName } from "./examples.ts";

export interface Source {
  /** Changes whenever the table or the way to read it does. */
  readonly id: number;
  readonly contents: File | ExampleName;
  readonly format: ReadOptions;
}

const MOST_FILE_MEGABYTES = 1024;
const PREVIEW = { rows: 4, columns: 30 };
const ANALYSES = { fit, recover, diagnose };
export type Command = keyof typeof ANALYSES;

async function bytesOf(file: File): Promise<ArrayBuffer> {
  if (file.size > MOST_FILE_MEGABYTES * MEGABYTE) {
    throw new InputError(
      `${file.name} is over ${MOST_FILE_MEGABYTES} MB; the fewdim command streams files of any size`,
    );
  }
  return file.arrayBuffer().catch(() => {
    throw new InputError(`cannot read ${file.name}: it is a folder, or has changed; choose the file again`);
  });
}

let latest: { id: number; table: Table } | undefined;

async function tableOf({ id, contents, format }: Source): Promise<Table> {
  if (latest?.id === id) return latest.table;
  latest = undefined;
  const table =
    typeof contents === "string"
      ? EXAMPLES[contents]()
      : await readTable(await bytesOf(contents), { ...format, name: contents.name });
  latest = { id, table };
  return table;
}

export const jobs = {
  async open(source: Source) {
    const { columns, rows, grid } = await tableOf(source);
    const shown = grid.columns.slice(0, PREVIEW.columns);
    const preview = range(Math.min(rows, PREVIEW.rows)).map((i) => shown.map((column) => labelAt(column, i) ?? ""));
    return { name: grid.name, columns, rows, preview, targets: assignRoles(grid, {}).responses };
  },

  async analyse(
    { source, command, options }: { source: Source; command: Command; options: object },
    task: TaskOptions,
  ) {
    const link = command === "fit" ? { link: true } : {};
    const result = await ANALYSES[command](await tableOf(source), { ...link, ...options, ...task });
    return { summary: { ...result }, sample: result.sample, model: "model" in result ? result.model?.toJSON() : null };
  },

  /** What `fewdim predict` would write for every row of the table. */
  async predict({ source, model }: { source: Source; model: unknown }, { onProgress }: TaskOptions) {
    const { encoding, predictor } = loadModel(model);
    const { x } = inputEncoder(encoding)(await tableOf(source));
    const parts: BlobPart[] = [];
    let done = 0;
    for (const columns of predictionBatches(predictor, x, DEFAULT_LEVEL)) {
      if (parts.length === 0) parts.push(csvHeader(columns));
      parts.push(csvRows(columns) as BlobPart);
      done += columns[0].values.length;
      onProgress?.({ stage: "predicting", fraction: done / x.rows });
    }
    return new Blob(parts, { type: "text/csv" });
  },

  experiment: ({ name, options }: { name: string; options: object }, task: TaskOptions) =>
    runExperiment(name, { ...options, ...task }),
};

export type Jobs = typeof jobs;
