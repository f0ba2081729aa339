/** The columns that the user has named to enter by their logarithm. */

import type { Logs } from "../../model/logs.ts";
import { listNames, optionError } from "../../numeric/errors.ts";
import type { Dataset } from "../../passes/dataset.ts";
import { quoted } from "../../table/cells/grid.ts";
import { columnFinder } from "../../table/cells/names.ts";
import { logsOf, positiveColumns } from "./proposal.ts";

export function namedLogs(names: readonly string[], { schema, sample }: Dataset): Logs {
  const find = columnFinder(schema.columns);
  const positive = positiveColumns(schema, sample.x);
  // A column's own name may hold a comma.
  const columns = names
    .flatMap((name) => (find(name) >= 0 ? name : name.split(",")))
    .map((name) => {
      const j = find(name);
      if (j < 0)
        throw optionError(
          "log",
          `names ${quoted(name)}, which is not a numeric input; the inputs are ${listNames(schema.columns)}`,
        );
      if (!positive.includes(j))
        throw optionError("log", `names ${quoted(name)}, which has values that are not positive numbers`);
      return j;
    });
  return logsOf(
    sample.x,
    [...new Set(columns)].sort((a, b) => a - b),
  );
}
