import { InputError } from "../numeric/errors.ts";
import type { Dataset } from "../passes/dataset.ts";
import { type ScaleOptions, withDataset } from "../passes/executors/open.ts";

/** Opens the tables named on the command line, runs `work` on them, and releases what that took. */
export async function withTable<T>(
  paths: readonly string[],
  flags: ScaleOptions,
  work: (dataset: Dataset) => Promise<T>,
): Promise<T> {
  if (paths.length === 0) {
    throw new InputError("name a table: a file, several files, a folder of shards, or - for standard input");
  }
  return withDataset(paths, flags, work);
}
