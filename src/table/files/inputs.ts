/** Rows to predict for, read from files of any size in flat memory. */
import type { Matrix } from "../../numeric/matrix.ts";
import { encodeInputs } from "../encode.ts";
import { type Encoding, encodedColumns, matchColumns } from "../encoding.ts";
import type { Grid } from "../grid.ts";
import { checkTableOptions, type FormatOptions } from "../options.ts";
import { Scratch } from "../scratch.ts";
import type { Tally } from "../tally.ts";
import { blockSpans } from "./blocks.ts";
import { breathe } from "./bytes.ts";
import { openFiles } from "./paths.ts";
import { cutShard, openShard, readShard, readWhole } from "./shards.ts";

export interface EncodedInputs {
  /** It lasts until the next block is asked for. */
  readonly x: Matrix;
  /** The share of the table read so far. */
  readonly done: number;
  readonly notes: readonly string[];
}

/** Every row in order, a block at a time; at least one block, which may be empty. Adds to `tally`. */
export async function* readInputs(
  paths: readonly string[],
  encoding: Encoding,
  options: FormatOptions,
  tally: Tally,
): AsyncIterable<EncodedInputs> {
  checkTableOptions(options);
  const { files, close } = await openFiles(paths);
  const scratch = new Scratch();
  const request = { ...options, expected: encoding.inputs.map(({ name }) => name) };
  const encode = (grid: Grid, done: number): EncodedInputs => {
    const x = encodeInputs(grid, matchColumns(encoding, grid), encoding.inputs, tally, { ...options, scratch });
    return { x, done: done / files.length, notes: grid.notes };
  };
  try {
    for (const [k, file] of files.entries()) {
      const shard = await openShard(file, request);
      const width = Math.max(shard?.names.length ?? 0, encodedColumns(encoding).length);
      const spans = shard ? blockSpans(shard, await cutShard(shard), width) : [];
      if (!shard || spans.length === 0) yield encode(await readWhole(file, shard, request), k + 1);
      for (const [index, span] of spans.entries()) {
        if (shard) yield encode(await readShard(shard, [span], scratch), k + (index + 1) / spans.length);
        await breathe();
      }
    }
  } finally {
    close();
  }
}
