/** Parquet, read a column of a row group at a time. */
import {
  type AsyncBuffer,
  type ColumnData,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import type { Origin } from "../data.ts";
import { type Column, type Grid, rowPlace } from "../grid.ts";
import { checkShape } from "../limits.ts";
import { uniqueNames } from "../names.ts";
import { doubles, type Economy } from "../scratch.ts";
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
  { scratch, unused }: Economy = {},
): Promise<Grid> {
  const { name } = origin;
  const rows = spans.reduce((total, [start, end]) => total + end - start, 0);
  checkShape(name, rows, fields.length);
  const data = doubles(scratch, "cells", rows * fields.length);
  const names = uniqueNames(fields);
  const texts = new Texts();
  const firstRows = [0];
  for (const [start, end] of spans) firstRows.push(firstRows[firstRows.length - 1] + end - start);
  const parts = groups.flatMap(([from, to]): Span[] => {
    const inside = spans.filter(([start, end]) => Math.max(from, start) < Math.min(to, end));
    return inside.length > 0 ? [[Math.max(from, inside[0][0]), Math.min(to, inside[inside.length - 1][1])]] : [];
  });
  try {
    for (const [j, column] of fields.entries()) {
      if (unused?.has(names[j])) {
        data.fill(Number.NaN, j * rows, (j + 1) * rows);
        continue;
      }
      let copied = 0;
      // Pages come as they were decoded, which spares joining them.
      const onChunk = ({ columnData: values, rowStart, rowEnd }: ColumnData): void => {
        for (const [k, [start, end]] of spans.entries()) {
          const [from, to] = [Math.max(start, rowStart), Math.min(end, rowEnd)];
          if (from >= to) continue;
          const shift = firstRows[k] - start;
          if (values instanceof Float64Array || values instanceof Float32Array) {
            data.set(values.subarray(from - rowStart, to - rowStart), j * rows + shift + from);
          } else {
            for (let i = from; i < to; i++) data[j * rows + shift + i] = texts.take(shift + i, j, values[i - rowStart]);
          }
          copied += to - from;
        }
      };
      for (const [rowStart, rowEnd] of parts) {
        await parquetRead({
          file,
          metadata,
          compressors,
          columns: [column],
          rowStart,
          rowEnd,
          useOffsetIndex: true,
          onChunk,
        });
      }
      if (copied !== rows) throw new Error(`column ${column} has ${copied} values for ${rows} rows`);
    }
  } catch (error) {
    throw damaged(name, "Parquet", error);
  }
  const columns = names.map(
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
