/** Parquet, read a column of a row group at a time. */
import { type AsyncBuffer, type FileMetaData, parquetMetadataAsync, parquetScan, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import type { Origin } from "../data.ts";
import { type Column, type Grid, rowPlace } from "../grid.ts";
import { checkShape } from "../limits.ts";
import { uniqueNames } from "../names.ts";
import { doubles, type Scratch } from "../scratch.ts";
import { Texts } from "../texts.ts";
import { damaged } from "./text.ts";

/** Start and end, the last excluded. */
export type Span = readonly [number, number];

export interface ParquetFile {
  readonly file: AsyncBuffer;
  readonly metadata: FileMetaData;
  /** As the file spells them. */
  readonly fields: readonly string[];
  readonly groups: readonly Span[];
  readonly rows: number;
}

export async function openParquet(file: AsyncBuffer, name: string): Promise<ParquetFile> {
  try {
    const metadata = await parquetMetadataAsync(file);
    const fields = parquetSchema(metadata).children.map(({ element }) => element.name);
    checkShape(name, 0, fields.length);
    let rows = 0;
    const groups = metadata.row_groups.map(({ num_rows }): Span => {
      rows += Number(num_rows);
      return [rows - Number(num_rows), rows];
    });
    return { file, metadata, fields, groups, rows };
  } catch (error) {
    throw damaged(name, "Parquet", error);
  }
}

/** `spans` are rising ranges of rows. */
export async function parquetGrid(
  { file, metadata, fields, groups }: ParquetFile,
  spans: readonly Span[],
  origin: Origin,
  scratch?: Scratch,
): Promise<Grid> {
  const { name } = origin;
  const rows = spans.reduce((total, [start, end]) => total + end - start, 0);
  checkShape(name, rows, fields.length);
  const data = doubles(scratch, "cells", rows * fields.length);
  const texts = new Texts();
  const parts = groups
    .map(([from, to]) => spans.map(([start, end]): Span => [Math.max(from, start), Math.min(to, end)]))
    .map((inGroup) => inGroup.filter(([start, end]) => start < end))
    .filter((inGroup) => inGroup.length > 0);
  try {
    for (const [j, column] of fields.entries()) {
      // A scan keeps what it last decoded, so each column gets its own.
      const scan = await parquetScan({ file, metadata, compressors, columns: [column] });
      let row = 0;
      for (const inGroup of parts) {
        const rowStart = inGroup[0][0];
        const values = await scan.readColumn({ column, rowStart, rowEnd: inGroup[inGroup.length - 1][1] });
        for (const [start, end] of inGroup) {
          if (values.length < end - rowStart) throw new Error(`column ${column} is short`);
          if (values instanceof Float64Array || values instanceof Float32Array) {
            data.set(values.subarray(start - rowStart, end - rowStart), j * rows + row);
            row += end - start;
          } else {
            for (let i = start; i < end; i++, row++) data[j * rows + row] = texts.take(row, j, values[i - rowStart]);
          }
        }
      }
    }
  } catch (error) {
    throw damaged(name, "Parquet", error);
  }
  const columns = uniqueNames(fields).map(
    (title, j): Column => ({ name: title, data, offset: j * rows, stride: 1, codes: null, labels: [] }),
  );
  const settled = texts.settle(name, columns, rows, origin.decimal);
  return { name, rows, columns: settled, named: true, notes: [], place: spanPlace(name, spans) };
}

function spanPlace(name: string, spans: readonly Span[]): Grid["place"] {
  return (row) => {
    let rest = row;
    let k = 0;
    for (; rest >= spans[k][1] - spans[k][0]; k++) rest -= spans[k][1] - spans[k][0];
    return rowPlace(name, spans[k][0])(rest);
  };
}

export async function decodeParquet(bytes: Uint8Array, origin: Origin): Promise<Grid> {
  const slice = (start: number, end?: number): ArrayBuffer => new Uint8Array(bytes.subarray(start, end)).buffer;
  const parquet = await openParquet({ byteLength: bytes.length, slice }, origin.name);
  return parquetGrid(parquet, [[0, parquet.rows]], origin);
}
