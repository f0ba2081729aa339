/** Bounds that tell a gross error in an input, such as a misplaced decimal point, from a long tail or a second regime. */
import { counted } from "../numeric/format.ts";
import { column, row } from "../numeric/matrix.ts";
import { selectQuantiles } from "../numeric/selection.ts";
import { sum } from "../numeric/vector.ts";
import { type Block, selectBlockRows, thinBlock } from "./block.ts";
import { type FarRow, realReach } from "./far-rows.ts";

export interface Fences {
  readonly low: Float64Array;
  readonly high: Float64Array;
}

/** In units of the range between the 2% and 98% quantiles; about 18 deviations from a normal mean. */
const REACH = 4;

const LEVELS = [0, 0.02, 0.25, 0.75, 0.98, 1];
const MOST_ROWS = 2000;

/** The rows whose value in column j is more than `reach` from `edge`, on the side of its sign. Copies count once. */
function rowsBeyond({ x, y }: Block, j: number, edge: number, reach: number): FarRow[] {
  const far = new Map<number, FarRow>();
  for (let i = 0; i < x.rows; i++) {
    const value = x.data[i * x.cols + j];
    if (!((value - edge) / reach > 1)) continue;
    far.set(sum(row(x, i)) + Math.SQRT2 * sum(row(y, i)), { row: i, value, distance: Math.abs(value - edge) });
  }
  return [...far.values()];
}

/** A fence moves out past a group of far values that the response shows to be real. A variable is no witness for itself. */
export function fencesOf(sample: Block): Fences {
  const { x, y, weights } = thinBlock(sample, MOST_ROWS);
  const low = new Float64Array(x.cols).fill(Number.NEGATIVE_INFINITY);
  const high = new Float64Array(x.cols).fill(Number.POSITIVE_INFINITY);
  for (let j = 0; j < x.cols; j++) {
    const [least, bottom, lowerQuartile, upperQuartile, top, most] = selectQuantiles(
      column(x, j),
      LEVELS,
      weights?.slice() ?? null,
    );
    // In a column that is mostly one value, the rare values are the information.
    if (lowerQuartile === upperQuartile) continue;
    const usual = REACH * (top - bottom);
    const reach = (edge: number, extreme: number, side: number): number => {
      if (side * (extreme - edge) <= usual || sample.x === sample.y) return usual;
      return Math.max(usual, realReach(rowsBeyond(sample, j, edge, side * usual), sample.y, y));
    };
    low[j] = bottom - reach(bottom, least, -1);
    high[j] = top + reach(top, most, 1);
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
  const subject = counted(leftOut, "row has", "rows have");
  return [`${subject} an input far beyond all the others in its column, and took no part in the fit.`];
}
