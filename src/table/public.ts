export type { Cell, Rows, Table } from "./data.ts";
export type { InputRows } from "./encoding.ts";
export { type ReadOptions, readTable } from "./formats/read.ts";
export type { Reading } from "./schema.ts";
export type { TableData, TableOptions } from "./table.ts";
