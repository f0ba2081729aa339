/** Prediction intervals that allow for the model's own error, and so widen away from the data. */

import * as v from "valibot";
import { noiseQuantile, noiseSchema } from "../families/continuous-noise.ts";
import { familyOf, type SavedLaw } from "../families/law.ts";
import type { Matrix } from "../numeric/matrix.ts";
import { finite, nonNegative, positive } from "../numeric/schemas.ts";
import { cloudSchema } from "./cloud.ts";

/** The squared error of a smooth fit grows as this power of the squared distance. */
const REMAINDER_ORDER = 4;

/** An error's size is (the law's width / typicalWidth + LEAST_SIZE)^byWidth ((mean - origin) / typicalMean + LEAST_SIZE)^byMean. */
const sizeSchema = v.object({
  byWidth: nonNegative,
  typicalWidth: positive,
  byMean: nonNegative,
  origin: finite,
  typicalMean: positive,
});
export type ErrorSize = v.InferOutput<typeof sizeSchema>;

const calibrationSchema = v.object({
  /** The share of the squared error that is the model's own. It is the part that grows with distance. */
  modelShare: v.pipe(nonNegative, v.maxValue(1)),
  /** The response's deviation over the error's. Far out, intervals widen by this much for each unit of distance. */
  farGrowth: nonNegative,
  /** The held-out errors over their sizes, at evenly spaced normal scores. Null where the law's own quantiles serve. */
  errors: v.nullable(v.object({ size: sizeSchema, quantiles: noiseSchema.entries.quantiles })),
});
export type Calibration = v.InferOutput<typeof calibrationSchema>;

export const intervalsSchema = v.object({
  /** Over what the predictions depend on. */
  cloud: cloudSchema,
  /** Null for classes. */
  responses: v.array(v.nullable(calibrationSchema)),
});
export type Intervals = v.InferOutput<typeof intervalsSchema>;

const LEAST_SIZE = 0.05;
const ONE_DEVIATION = 0.84;

/** The factor on an interval's width at a squared distance from the cloud. A smooth fit's error is a remainder of high order. */
export function widening({ modelShare, farGrowth }: Omit<Calibration, "errors">, square: number): number {
  const remainder = Math.max(0, ((1 + square) / 2) ** REMAINDER_ORDER - 1);
  return Math.sqrt(1 + Math.min(modelShare * remainder, farGrowth ** 2 * square));
}

export function lawWidths(law: SavedLaw, heads: Matrix): Float64Array {
  const [lower, upper] = [1 - ONE_DEVIATION, ONE_DEVIATION].map(
    (level) => familyOf(law).quantiles?.(law, heads, level) ?? [],
  );
  return Float64Array.from(upper, (value, i) => value - lower[i]);
}

/** `widths` may be null if the sizes do not go by them. */
export function errorSizes(
  { byWidth, typicalWidth, byMean, origin, typicalMean }: ErrorSize,
  means: Float64Array,
  widths: Float64Array | null,
): Float64Array {
  return means.map(
    (centre, i) =>
      ((widths?.[i] ?? 0) / typicalWidth + LEAST_SIZE) ** byWidth *
      (Math.max(0, centre - origin) / typicalMean + LEAST_SIZE) ** byMean,
  );
}

/** The quantiles at these probabilities, about `means`, for rows at these squared distances from the cloud. */
export function calibratedQuantiles(
  law: SavedLaw,
  calibration: Calibration,
  { heads, means, squares }: { heads: Matrix; means: Float64Array; squares: Float64Array },
  probabilities: readonly number[],
): number[][] {
  const { errors } = calibration;
  const [low, high] = familyOf(law).support(law);
  const sizes = errors && errorSizes(errors.size, means, errors.size.byWidth > 0 ? lawWidths(law, heads) : null);
  const factors = squares.map((square) => widening(calibration, square));
  return probabilities.map((probability) => {
    const error = errors ? noiseQuantile(errors, probability) : 0;
    const near = sizes
      ? Array.from(sizes, (size, i) => means[i] + size * error)
      : (familyOf(law).quantiles?.(law, heads, probability) ?? []);
    const side = probability < 0.5 ? -1 : 1;
    return near.map((value, i) =>
      Math.max(low, Math.min(high, value + side * (factors[i] - 1) * Math.abs(value - means[i]))),
    );
  });
}
