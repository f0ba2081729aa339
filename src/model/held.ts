/** Bounds on each column. */

import * as v from "valibot";
import { copyOf, type Matrix } from "../numeric/matrix.ts";
import { numbers } from "../numeric/schemas.ts";

export const heldSchema = v.object({ low: numbers, high: numbers });
export type Held = v.InferOutput<typeof heldSchema>;

/** x itself if it is within them. */
export function heldWithin(x: Matrix, held: Held | null): Matrix {
  if (!held) return x;
  let result = x;
  for (let i = 0, at = 0; i < x.rows; i++) {
    for (let j = 0; j < x.cols; j++, at++) {
      if (x.data[at] >= held.low[j] && x.data[at] <= held.high[j]) continue;
      if (result === x) result = copyOf(x);
      result.data[at] = Math.max(held.low[j], Math.min(held.high[j], x.data[at]));
    }
  }
  return result;
}

/** Each column's least and greatest value. */
export function boundsOf({ rows, cols, data }: Matrix): Held {
  const [low, high] = [0, 1].map(() => Array.from(data.subarray(0, cols)));
  for (let at = cols; at < rows * cols; at++) {
    low[at % cols] = Math.min(low[at % cols], data[at]);
    high[at % cols] = Math.max(high[at % cols], data[at]);
  }
  return { low, high };
}
