/** A table as it was read, before any column has a part to play. Every format and kind of data becomes one. */
import { type Fault, InputError, type Wording, worded } from "../../numeric/errors.ts";
import { type Matrix, matrix } from "../../numeric/matrix.ts";
import { checkShape } from "./limits.ts";

/** A cell is a number, a text (NaN, with a code) or missing (NaN, without). */
export interface Column {
  readonly name: string;
  /** Row i is at offset + i * stride, so that columns can share a caller's array. */
  readonly data: Float64Array;
  readonly offset: number;
  readonly stride: number;
  /** For each row, 0 or 1 + the index of its label. */
  readonly codes: Int32Array | null;
  readonly labels: readonly string[];
  /** If asked for, the cells that were written as text, such as 007, by row. */
  readonly written?: readonly (string | undefined)[];
}

export interface Grid {
  /** What messages call the table. */
  readonly name: string;
  readonly rows: number;
  readonly columns: readonly Column[];
  /** False if the columns' names are made up. */
  readonly named: boolean;
  /** The columns that came apart from the inputs, as y, weights and counts. */
  readonly given?: {
    readonly responses: readonly number[];
    readonly weights: number | null;
    readonly counts: number | null;
  };
  readonly notes: readonly string[];
  /** Where a row is, for a message. It may be slow. */
  place(row: number): string;
}

/** Of rows or bytes: start and end, the last excluded. */
export type Span = readonly [number, number];

export const namesOf = (grid: Grid): string[] => grid.columns.map(({ name }) => name);

export const numberAt = ({ data, offset, stride }: Column, row: number): number => data[offset + row * stride];

export const textAt = ({ codes, labels }: Column, row: number): string | undefined =>
  codes?.[row] ? labels[codes[row] - 1] : undefined;

/** The cell as a category or class; undefined if it is missing. */
export function labelAt(column: Column, row: number): string | undefined {
  const value = numberAt(column, row);
  return Number.isNaN(value) ? textAt(column, row) : String(value);
}

/** Columns that view a row-major array. */
export function columnsOver(names: readonly string[], data: Float64Array): Column[] {
  return names.map((name, offset) => ({ name, data, offset, stride: names.length, codes: null, labels: [] }));
}

/** Columns that view a column-major array. */
export function columnsDown(names: readonly string[], data: Float64Array, rows: number): Column[] {
  return names.map((name, j) => ({ name, data, offset: j * rows, stride: 1, codes: null, labels: [] }));
}

/** A loop down one column after another stays in cache if it covers this many rows at a time. */
export const tileRows = (columns: number): number => Math.max(32, Math.floor(4096 / (columns + 1)));

export function rowPlace(name: string, first = 0): Grid["place"] {
  return (row) => `${name}, row ${first + row + 1}`;
}

export const quoted = (text: string): string => `"${text.length > 60 ? `${text.slice(0, 57)}...` : text}"`;

export function cellError(grid: Grid, column: Column, row: number, complaint: Wording, fault?: Fault): InputError {
  return new InputError(worded`${grid.place(row)}, column ${quoted(column.name)}: ${complaint}`, fault);
}

export function selectGridRows(grid: Grid, rows: readonly number[]): Grid {
  const data = new Float64Array(rows.length * grid.columns.length);
  const columns = grid.columns.map((column, j) => {
    const offset = j * rows.length;
    for (let i = 0; i < rows.length; i++) data[offset + i] = numberAt(column, rows[i]);
    const { codes } = column;
    return { ...column, data, offset, stride: 1, codes: codes && Int32Array.from(rows, (row) => codes[row]) };
  });
  const { place } = grid;
  return { ...grid, rows: rows.length, columns, place: (row) => place(rows[row]) };
}

function joinTexts(grids: readonly Grid[], index: number, rows: number): Pick<Column, "codes" | "labels"> {
  if (grids.every(({ columns }) => !columns[index].codes)) return { codes: null, labels: [] };
  const codes = new Int32Array(rows);
  const known = new Map<string, number>();
  let row = 0;
  for (const grid of grids) {
    for (let i = 0; i < grid.rows; i++, row++) {
      const text = textAt(grid.columns[index], i);
      if (text === undefined) continue;
      if (!known.has(text)) known.set(text, known.size + 1);
      codes[row] = known.get(text) as number;
    }
  }
  return { codes, labels: [...known.keys()] };
}

/** One grid below another. They have the same columns. */
export function stackGrids(grids: readonly Grid[]): Grid {
  const [first] = grids;
  if (grids.length === 1) return first;
  const starts = [0];
  for (const grid of grids) starts.push(starts[starts.length - 1] + grid.rows);
  const rows = starts[grids.length];
  checkShape(first.name, rows, first.columns.length);
  const width = first.columns.length;
  const data = new Float64Array(rows * width);
  for (const [g, { columns, rows: count }] of grids.entries()) {
    const packed = sharedMatrix(count, columns);
    if (packed) data.set(packed.data, starts[g] * width);
    for (let j = 0; !packed && j < width; j++) {
      for (let i = 0; i < count; i++) data[(starts[g] + i) * width + j] = numberAt(columns[j], i);
    }
  }
  const columns = first.columns.map(({ name }, j) => ({
    name,
    data,
    offset: j,
    stride: width,
    ...joinTexts(grids, j, rows),
  }));
  const places = grids.map(({ place }) => place);
  const place = (row: number): string => {
    const g = starts.findLastIndex((start) => start <= row);
    return places[g](row - starts[g]);
  };
  return { ...first, rows, columns, notes: [...new Set(grids.flatMap(({ notes }) => notes))], place };
}

/** The columns' own array, if they are exactly its columns. */
export function sharedMatrix(rows: number, columns: readonly Column[]): Matrix | undefined {
  const [{ data }] = columns;
  const isWhole = columns.every(
    (column, j) => column.data === data && column.offset === j && column.stride === columns.length,
  );
  return isWhole ? matrix(rows, columns.length, data.subarray(0, rows * columns.length)) : undefined;
}
