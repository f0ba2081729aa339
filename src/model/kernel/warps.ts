/** How a column enters a distance: evened out, standardised, and held within bounds. */

import * as v from "valibot";
import { type Matrix, matrix } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { finite, index, positive } from "../../numeric/schemas.ts";

/** u = (t - shift) / unit, held between low and high, where t = (x - centre) / width, or its asinh if `bent`. */
export const warpSchema = v.object({
  column: index,
  centre: finite,
  width: positive,
  bent: v.boolean(),
  shift: finite,
  unit: positive,
  low: finite,
  high: finite,
});
export type Warp = v.InferOutput<typeof warpSchema>;

export const asinh = (t: number): number => Math.sign(t) * log(Math.abs(t) + Math.sqrt(t * t + 1));

export function warped(warps: readonly Warp[], x: Matrix): Matrix {
  const u = matrix(x.rows, warps.length);
  for (const [j, { column: source, centre, width, bent, shift, unit, low, high }] of warps.entries()) {
    for (let i = 0; i < x.rows; i++) {
      const t = (x.data[i * x.cols + source] - centre) / width;
      u.data[i * u.cols + j] = Math.max(low, Math.min(high, ((bent ? asinh(t) : t) - shift) / unit));
    }
  }
  return u;
}
