import { type Block, blockRange } from "../table/block.ts";
import type { Reading, Schema } from "../table/schema.ts";
import { type EncodedTable, encodeTable, type TableData, type TableOptions } from "../table/table.ts";
import type { Pass } from "./pass.ts";
import type { Task, TaskOptions } from "./task.ts";

/** Rows, wherever they are. A method sees nothing else, so it cannot know what runs its passes. */
export interface Dataset {
  readonly schema: Schema;
  /** Read it after the last pass, when a streamed table's counts are exact. */
  readonly reading: Reading;
  /** Rows in memory, for quantiles and searches: all of them, or a fair sample of a large table. */
  readonly sample: Block;
  /** True if `sample` is every row. */
  readonly isWhole: boolean;
  run<Parameters, Sum>(pass: Pass<Parameters, Sum>, parameters: Parameters, task: Task): Promise<Sum>;
}

/** What `fit`, `recover` and `diagnose` take. */
export type Data = TableData | Dataset;

const BLOCK_ROWS = 16384;

export function datasetInMemory({ schema, reading, block }: EncodedTable): Dataset {
  const { rows } = block.x;
  return {
    schema,
    reading,
    sample: block,
    isWhole: true,
    async run(pass, parameters, task) {
      let total = pass.sumBlock(blockRange(block, 0, Math.min(rows, BLOCK_ROWS)), parameters);
      for (let start = BLOCK_ROWS; start < rows; start += BLOCK_ROWS) {
        await task.checkpoint(start / rows);
        total = pass.merge(
          total,
          pass.sumBlock(blockRange(block, start, Math.min(rows, start + BLOCK_ROWS)), parameters),
        );
      }
      return total;
    },
  };
}

export function toDataset(data: Data, options: TableOptions & TaskOptions = {}): Dataset {
  return typeof (data as Dataset | undefined)?.run === "function"
    ? (data as Dataset)
    : datasetInMemory(encodeTable(data as TableData, options));
}
