/** The inputs that act on the heads directly, and have no weight in the directions. */

import * as v from "valibot";
import { column, copyOf, type Matrix, rowsOf } from "../numeric/matrix.ts";
import { log } from "../numeric/portable.ts";
import { finite, hasWidth, index, numberRows } from "../numeric/schemas.ts";
import { addScaled } from "../numeric/vector.ts";

export const offsetsSchema = v.object({
  /** Each head is held at or below its ceiling, and then gains log(exposure) - centre. */
  exposure: v.nullable(v.object({ column: index, centre: finite, ceilings: v.array(finite) })),
  adjusters: v.array(v.object({ column: index, centre: finite })),
  /** For each head, its weight on each adjuster less its centre. */
  weights: numberRows,
});
export type SavedOffsets = v.InferOutput<typeof offsetsSchema>;

/** Stands for an exposure that is not positive, so that it gives a count of 0. */
export const LEAST_EXPOSURE = 1e-300;

export function offsetsFit({ exposure, adjusters, weights }: SavedOffsets, columns: number, heads: number): boolean {
  return (
    [exposure ?? [], adjusters].flat().every((own) => own.column < columns) &&
    weights.length === heads &&
    hasWidth(weights, adjusters.length) &&
    (!exposure || exposure.ceilings.length === heads)
  );
}

/** `heads` itself if there are no offsets. */
export function offsetHeads(heads: Matrix, x: Matrix, offsets: SavedOffsets | null): Matrix {
  if (!offsets) return heads;
  const { exposure, adjusters, weights } = offsets;
  const logs = exposure && column(x, exposure.column).map((value) => log(Math.max(LEAST_EXPOSURE, value)));
  const centred = adjusters.map((own) => column(x, own.column).map((value) => value - own.centre));
  const result = copyOf(heads);
  for (const [h, values] of rowsOf(result).entries()) {
    if (logs) values.set(values.map((head, i) => Math.min(exposure.ceilings[h], head) + logs[i] - exposure.centre));
    for (const [k, own] of centred.entries()) addScaled(values, own, weights[h][k]);
  }
  return result;
}
