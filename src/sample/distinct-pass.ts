/** A fair sample of a table's distinct rows, each with the weight of all its copies, wherever in the table they lie. */
import type { Pass } from "../passes/pass.ts";
import { type Block, copyBlock, filterBlock, stackBlocks } from "../table/encode/block.ts";
import { type Merged, mergeRepeats, rowKeys } from "./repeats.ts";

interface DistinctRows {
  readonly block: Merged;
  readonly most: number;
  /** True if no row had to be passed over. */
  readonly isWhole: boolean;
}

/** A row whose hash is among the least in the table is so in every part of it too, so it loses none of its copies. */
function leastHashed(rows: Block, most: number): DistinctRows {
  const block = mergeRepeats(rows);
  if (block.x.rows <= most) return { block, most, isWhole: true };
  const keys = rowKeys(block);
  const limit = keys.slice().sort()[most];
  return { block: filterBlock(block, (i) => keys[i] < limit) as Merged, most, isWhole: false };
}

export const distinctRowsPass: Pass<{ readonly most: number }, DistinctRows> = {
  name: "distinct-rows",
  // A reader may use the block's memory again.
  sumBlock: (block, { most }) => leastHashed(copyBlock(block), most),
  merge(earlier, later) {
    const both = leastHashed(stackBlocks([earlier.block, later.block]), earlier.most);
    return { ...both, isWhole: both.isWhole && earlier.isWhole && later.isWhole };
  },
};
