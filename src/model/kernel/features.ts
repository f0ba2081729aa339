/** What the full model is linear in: its covariances with some landmarks, and a trend in its inputs. */

import * as v from "valibot";
import { mapInPlace } from "../../numeric/elementwise.ts";
import { fromRows, type Matrix, matrix, scaledColumns, sideBySide } from "../../numeric/matrix.ts";
import { finite, hasWidth, index, numberRows, numbers } from "../../numeric/schemas.ts";
import { matern } from "./matern.ts";
import { warped, warpSchema } from "./warps.ts";

/** The inputs themselves, then tanh(slope u + bias) for each step, then the product of each pair. */
const trendSchema = v.object({
  steps: v.array(v.object({ input: index, slope: finite, bias: finite })),
  pairs: v.array(v.tuple([index, index])),
});
export type Trend = v.InferOutput<typeof trendSchema>;

export const basisSchema = v.object({
  warps: v.pipe(v.array(warpSchema), v.minLength(1)),
  trend: trendSchema,
  /** Distances are measured after multiplying each input by its scale. The landmarks are in those units. */
  scales: numbers,
  smoothness: v.pipe(finite, v.minValue(0), v.maxValue(1)),
  landmarks: v.pipe(numberRows, v.minLength(1)),
});
export type Basis = v.InferOutput<typeof basisSchema>;

export function trendFeatures({ steps, pairs }: Trend, u: Matrix): Matrix {
  const stepped = matrix(u.rows, steps.length);
  for (const [k, { input, slope, bias }] of steps.entries()) {
    for (let i = 0; i < u.rows; i++) stepped.data[i * steps.length + k] = slope * u.data[i * u.cols + input] + bias;
  }
  mapInPlace("mapTanh", stepped.data);
  const products = matrix(u.rows, pairs.length);
  for (const [k, [a, b]] of pairs.entries()) {
    for (let i = 0; i < u.rows; i++)
      products.data[i * pairs.length + k] = u.data[i * u.cols + a] * u.data[i * u.cols + b];
  }
  return sideBySide([u, stepped, products]);
}

export const featureCount = ({ warps, trend, landmarks }: Basis): number =>
  landmarks.length + warps.length + trend.steps.length + trend.pairs.length + 1;

/** Returns a function from rows to their features: the landmarks', the trend's, and a 1. */
export function featureMap({ warps, trend, scales, smoothness, landmarks }: Basis): (x: Matrix) => Matrix {
  const points = fromRows(landmarks);
  return (x) => {
    const u = warped(warps, x);
    const ones = matrix(x.rows, 1, new Float64Array(x.rows).fill(1));
    return sideBySide([matern(scaledColumns(u, scales), points, smoothness), trendFeatures(trend, u), ones]);
  };
}

export function basisFits({ warps, trend, scales, landmarks }: Basis, columns: number): boolean {
  const used = [...trend.steps.map(({ input }) => input), ...trend.pairs.flat()];
  return (
    warps.every((warp) => warp.column < columns) &&
    used.every((input) => input < warps.length) &&
    hasWidth([scales, ...landmarks], warps.length)
  );
}
