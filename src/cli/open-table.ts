import { InputError } from "../numeric/errors.ts";
import { type Dataset, datasetInMemory } from "../passes/dataset.ts";
import type { TaskOptions } from "../passes/task.ts";
import { openSource } from "../table/files/source.ts";
import type { TableFlags } from "./table-options.ts";

/** Opens the tables named on the command line, runs `work` on them, and releases what that took. */
export async function withTable<T>(
  paths: readonly string[],
  flags: TableFlags & TaskOptions,
  work: (dataset: Dataset) => Promise<T>,
): Promise<T> {
  const source = await openSource(paths, { ...flags, memory: 8000 });
  try {
    if (source.kind !== "whole") throw new InputError("the table is too large to hold in memory");
    return await work(datasetInMemory(source.table));
  } finally {
    source.close();
  }
}
