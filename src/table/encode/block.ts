import { type Matrix, rowRange, selectRows } from "../../numeric/matrix.ts";
import { pick } from "../../numeric/vector.ts";

/** Encoded rows: every value is finite. Nothing may write to a block that it did not make. */
export interface Block {
  readonly x: Matrix;
  /** A column for each response. A class is its index. */
  readonly y: Matrix;
  /** Positive counts of rows; null means all ones. */
  readonly weights: Float64Array | null;
}

/** A view, not a copy. */
export function blockRange({ x, y, weights }: Block, start: number, end: number): Block {
  return { x: rowRange(x, start, end), y: rowRange(y, start, end), weights: weights?.subarray(start, end) ?? null };
}

export function selectBlockRows({ x, y, weights }: Block, indices: ArrayLike<number>): Block {
  return { x: selectRows(x, indices), y: selectRows(y, indices), weights: weights && pick(weights, indices) };
}

/** At most `most` rows, spread evenly, so that a sorted table is still fairly represented. */
export function thinBlock(block: Block, most: number): Block {
  const { rows } = block.x;
  if (rows <= most) return block;
  // Golden-ratio jitter within each stride keeps a periodic table from aliasing.
  return selectBlockRows(
    block,
    Int32Array.from({ length: most }, (_, i) => {
      const start = Math.floor((i * rows) / most);
      return start + Math.floor(((i * 0.6180339887498949) % 1) * (Math.floor(((i + 1) * rows) / most) - start));
    }),
  );
}

export function weightsOf({ x, weights }: Block): Float64Array {
  return weights ?? new Float64Array(x.rows).fill(1);
}
