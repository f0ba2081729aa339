/** Generated tables for the spectral and scale suites. */
import { readFileSync, rmSync } from "node:fs";
import { fromRows } from "../../src/numeric/matrix.ts";
import { subspaceError } from "../../src/numeric/subspace.ts";
import { CLI, run } from "../harness.ts";

export interface SingleIndex {
  readonly rows: number;
  readonly columns: number;
  readonly link: string;
  readonly noise: number;
  readonly rowSeed?: number;
}

/** Writes y = link(w·x) + noise, with the same w for every `rowSeed`. Returns a function that gives an estimate's error. */
export function writeSingleIndex(path: string, { rowSeed = 1, ...table }: SingleIndex): (found: number[][]) => number {
  const options = Object.entries({ ...table, "row-seed": rowSeed, out: path, truth: `${path}.json` });
  run(process.execPath, [
    CLI,
    "generate",
    "single-index",
    ...options.flatMap(([name, value]) => [`--${name}`, `${value}`]),
  ]);
  const { directions } = JSON.parse(readFileSync(`${path}.json`, "utf8"));
  rmSync(`${path}.json`);
  return (found) => subspaceError(fromRows(found, table.columns), fromRows(directions));
}
