/** Bounds that tell a gross error in an input, such as a misplaced decimal point, from a long tail. */
import { column } from "../numeric/matrix.ts";
import { quantiles } from "../numeric/statistics.ts";
import { type Block, selectBlockRows, thinBlock } from "./block.ts";

export interface Fences {
  readonly low: Float64Array;
  readonly high: Float64Array;
}

/** In units of the range between the 2% and 98% quantiles; about 18 deviations from a normal mean. */
const REACH = 4;

const LEVELS = [0.02, 0.25, 0.75, 0.98];

/** The unweighted quantiles at `LEVELS`, by Hoare's selection. Reorders `values`. */
function selectLevels(values: Float64Array): number[] {
  let settled = 0;
  return LEVELS.map((level) => {
    const rank = Math.floor(level * values.length);
    for (let left = settled, right = values.length - 1; left < right; ) {
      const pivot = values[rank];
      let i = left;
      let j = right;
      while (i <= j) {
        while (values[i] < pivot) i++;
        while (values[j] > pivot) j--;
        if (i > j) break;
        const held = values[i];
        values[i++] = values[j];
        values[j--] = held;
      }
      if (j < rank) left = i;
      if (rank < i) right = j;
    }
    settled = rank;
    return values[rank];
  });
}

export function fencesOf(sample: Block): Fences {
  const { x, weights } = thinBlock(sample, 2000);
  const low = new Float64Array(x.cols).fill(Number.NEGATIVE_INFINITY);
  const high = new Float64Array(x.cols).fill(Number.POSITIVE_INFINITY);
  for (let j = 0; j < x.cols; j++) {
    const values = column(x, j);
    const [bottom, lowerQuartile, upperQuartile, top] = weights
      ? quantiles(values, LEVELS, weights)
      : selectLevels(values);
    // In a column that is mostly one value, the rare values are the information.
    if (lowerQuartile === upperQuartile) continue;
    low[j] = bottom - REACH * (top - bottom);
    high[j] = top + REACH * (top - bottom);
  }
  return { low, high };
}

/** The rows inside every fence; the block itself if that is all of them. */
export function withinFences(block: Block, { low, high }: Fences): Block {
  const { rows, cols, data } = block.x;
  const kept: number[] = [];
  for (let i = 0; i < rows; i++) {
    let j = 0;
    while (j < cols && data[i * cols + j] >= low[j] && data[i * cols + j] <= high[j]) j++;
    if (j === cols) kept.push(i);
  }
  return kept.length === rows ? block : selectBlockRows(block, kept);
}

export function fenceWarnings(leftOut: number): string[] {
  if (leftOut === 0) return [];
  const subject = leftOut === 1 ? "1 row has" : `${leftOut} rows have`;
  return [`${subject} an input far beyond all the others in its column, and took no part in the fit.`];
}
