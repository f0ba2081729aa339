/** Rows to predict for, read from files of any size in flat memory. */

import { BufferPool } from "../../numeric/buffer-pool.ts";
import type { Matrix } from "../../numeric/matrix.ts";
import type { Grid } from "../cells/grid.ts";
import { columnFinder } from "../cells/names.ts";
import type { FormatOptions } from "../cells/options.ts";
import { encodeInputs } from "../encode/encode.ts";
import { type Encoding, encodedColumns, matchColumns } from "../encode/encoding.ts";
import type { Tally } from "../encode/tally.ts";
import { blockSpans } from "./blocks.ts";
import { yieldToEvents } from "./bytes.ts";
import { openFiles } from "./paths.ts";
import { cutShard, openShard, readShard, readWhole, type Shard } from "./shards.ts";

export interface EncodedInputs {
  /** It lasts until the next block is asked for. */
  readonly x: Matrix;
  /** The share of the table read so far. */
  readonly done: number;
  readonly notes: readonly string[];
}

/** None if columns may be matched by position. */
function unusedColumns(shard: Shard, { inputs }: Encoding): Set<string> {
  if (shard.format === "csv" && !shard.dialect.named) return new Set();
  const find = columnFinder(shard.names);
  const used = new Set(inputs.map(({ name }) => find(name)));
  return new Set(shard.names.filter((_, j) => !used.has(j)));
}

/** Every row in order, a block at a time; at least one block, which may be empty. Adds to `tally`. */
export async function* readInputs(
  paths: readonly string[],
  encoding: Encoding,
  options: FormatOptions,
  tally: Tally,
): AsyncIterable<EncodedInputs> {
  const { files, close } = await openFiles(paths);
  const scratch = new BufferPool();
  const request = { ...options, expected: encoding.inputs.map(({ name }) => name) };
  const encode = (grid: Grid, done: number): EncodedInputs => {
    const x = encodeInputs(grid, matchColumns(encoding, grid), encoding.inputs, tally, { ...options, scratch });
    return { x, done: done / files.length, notes: grid.notes };
  };
  try {
    for (const [k, file] of files.entries()) {
      const shard = await openShard(file, request);
      if (!shard || shard.span[0] === shard.span[1]) {
        yield encode(await readWhole(file, shard, request), k + 1);
        continue;
      }
      const width = Math.max(shard.names.length, encodedColumns(encoding).length);
      const spans = blockSpans(shard, await cutShard(shard), width);
      const unused = unusedColumns(shard, encoding);
      for (const [index, span] of spans.entries()) {
        yield encode(await readShard(shard, [span], { scratch, unused }), k + (index + 1) / spans.length);
        await yieldToEvents();
      }
    }
  } finally {
    close();
  }
}
