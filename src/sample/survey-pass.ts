/** The first pass over a table whose sample is too small to search: its moments, and more of its rows. */
import type { Dataset } from "../passes/dataset.ts";
import {
  columnMoments,
  type MomentParameters,
  type MomentSums,
  type Moments,
  mergeMoments,
  sumMoments,
  totalMoments,
  typicalValues,
} from "../passes/moments.ts";
import type { Pass } from "../passes/pass.ts";
import type { Task } from "../passes/task.ts";
import { type Block, copyBlock, stackBlocks, thinBlock } from "../table/encode/block.ts";
import type { Fences } from "./fences.ts";

/** A search holds each value as it was read, and whitened as a double and as a float. */
const BYTES_PER_CELL = 20;

interface Survey {
  readonly moments: MomentSums;
  readonly parts: Block[];
}

export const surveyPass: Pass<MomentParameters & { readonly share: number }, Survey> = {
  name: "survey",
  sumBlock(block, parameters) {
    const kept = thinBlock(block, Math.ceil(parameters.share * block.x.rows));
    // A reader may use the block's memory again.
    return { moments: sumMoments(block, parameters), parts: [kept.x.rows < block.x.rows ? kept : copyBlock(block)] };
  },
  merge: (earlier, later) => ({
    moments: mergeMoments(earlier.moments, later.moments),
    parts: earlier.parts.concat(later.parts),
  }),
};

/** The inputs' moments and a fair sample, in one pass. The sample grows to `wanted` rows, as far as memory allows. */
export async function survey(
  dataset: Dataset,
  task: Task,
  fences: Fences,
  wanted: number,
): Promise<{ moments: Moments; sample: Block }> {
  const { sample, isWhole, reading, mostCells = 0 } = dataset;
  const rows = Math.min(wanted, mostCells / sample.x.cols, reading.rows);
  if (isWhole || rows < 1.1 * sample.x.rows) return { moments: await columnMoments(dataset, task, fences), sample };
  await dataset.setAside?.((BYTES_PER_CELL * rows * sample.x.cols) / 2 ** 20);
  const centre = typicalValues(sample, ["x"]);
  const { moments, parts } = await dataset.run(surveyPass, { centre, fences, share: rows / reading.rows }, task);
  return { moments: totalMoments(moments, centre), sample: stackBlocks(parts.splice(0)) };
}
