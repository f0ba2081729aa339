import { fromRows, matrix } from "../numeric/matrix.ts";
import type { Block } from "./block.ts";
import type { Reading, Schema } from "./schema.ts";

/** Which columns play which part. */
export interface TableOptions {
  /** The response, or several. The default is the last column. */
  readonly target?: string | readonly string[];
  readonly columns?: readonly string[];
  readonly ignore?: readonly string[];
  /** The column of row weights. */
  readonly weights?: string;
  readonly response?: "number" | "classes";
}

/** Data as a caller of the library holds it. */
export type TableData = { readonly x: readonly ArrayLike<number>[]; readonly y: ArrayLike<number> };

/** A whole table in memory, checked and encoded. */
export interface EncodedTable {
  readonly schema: Schema;
  readonly reading: Reading;
  readonly block: Block;
}

export function encodeTable(data: TableData, _options: TableOptions = {}): EncodedTable {
  const x = fromRows(data.x);
  const columns = Array.from({ length: x.cols }, (_, j) => `x${j + 1}`);
  return {
    schema: {
      columns,
      responses: [{ name: "y", classes: null }],
      encoding: { inputs: columns.map((name) => ({ name })) },
    },
    reading: { rows: x.rows, notes: [], warnings: [] },
    block: { x, y: matrix(x.rows, 1, Float64Array.from(data.y)), weights: null },
  };
}
