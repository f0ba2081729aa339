import { readFileSync } from "node:fs";
import { type Dataset, toDataset } from "../passes/dataset.ts";
import type { TaskOptions } from "../passes/task.ts";
import type { TableFlags } from "./table-options.ts";

/** Opens the tables named on the command line, runs `work` on them, and releases what that took. */
export async function withTable<T>(
  paths: readonly string[],
  flags: TableFlags & TaskOptions,
  work: (dataset: Dataset) => Promise<T>,
): Promise<T> {
  const rows = readFileSync(paths[0], "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(",").map(Number));
  return work(toDataset({ x: rows.map((row) => row.slice(0, -1)), y: rows.map((row) => row[row.length - 1]) }, flags));
}
