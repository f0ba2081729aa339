/** Columns that enter a model by their logarithm. */

import * as v from "valibot";
import { copyOf, type Matrix } from "../numeric/matrix.ts";
import { log } from "../numeric/portable.ts";
import { index, positive } from "../numeric/schemas.ts";

/** A value below the floor, such as 0, counts as the floor. */
export const logsSchema = v.array(v.object({ column: index, floor: positive }));
export type Logs = v.InferOutput<typeof logsSchema>;

/** x itself if there are none. */
export function withLogs(x: Matrix, logs: Logs): Matrix {
  if (logs.length === 0) return x;
  const result = copyOf(x);
  for (const { column: j, floor } of logs) {
    for (let at = j; at < x.data.length; at += x.cols) result.data[at] = log(Math.max(floor, x.data[at]));
  }
  return result;
}

export function loggedNames(columns: readonly string[], logs: Logs): string[] {
  return columns.map((name, j) => (logs.some((own) => own.column === j) ? `log(${name})` : name));
}
