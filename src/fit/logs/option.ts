/** The columns that the user has named to enter by their logarithm. */

import type { Logs } from "../../model/logs.ts";
import { optionError } from "../../numeric/errors.ts";
import type { Dataset } from "../../passes/dataset.ts";
import { quoted } from "../../table/cells/grid.ts";
import { positionsOf } from "../../table/cells/names.ts";
import { besideColumns } from "../../table/encode/study.ts";
import { logsOf, positiveColumns } from "./proposal.ts";

export function namedLogs(names: readonly string[], { schema, sample }: Dataset): Logs {
  const columns = positionsOf("the list of inputs", schema.columns, names, "log");
  const beside = columns.find((j) => besideColumns(schema.study).includes(j));
  if (beside !== undefined)
    throw optionError("log", `names ${quoted(schema.columns[beside])}, which is no part of the directions`);
  const positive = positiveColumns(schema, sample.x);
  const other = columns.find((j) => !positive.includes(j));
  if (other !== undefined)
    throw optionError("log", `names ${quoted(schema.columns[other])}, which has values that are not positive numbers`);
  return logsOf(
    sample.x,
    columns.toSorted((a, b) => a - b),
  );
}
