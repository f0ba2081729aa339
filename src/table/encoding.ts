import * as v from "valibot";
import { fromRows, type Matrix } from "../numeric/matrix.ts";

/** How a table's own columns become numbers. It is plain JSON, and is saved with a model. */
export const encodingSchema = v.object({ inputs: v.array(v.object({ name: v.string() })) });
export type Encoding = v.InferOutput<typeof encodingSchema>;

/** Rows to predict for. */
export type InputRows = readonly ArrayLike<number>[];

/** The names of the inputs after encoding. */
export function encodedColumns(encoding: Encoding): string[] {
  return encoding.inputs.map(({ name }) => name);
}

/** Prepares once, so that each call is quick. */
export function inputEncoder(encoding: Encoding): (rows: InputRows) => { x: Matrix; warnings: string[] } {
  return (rows) => ({ x: fromRows(rows, encoding.inputs.length), warnings: [] });
}
