/** Prediction intervals that allow for the model's own error, and so widen away from the data. */

import * as v from "valibot";
import { noiseQuantile, noiseSchema } from "../families/continuous-noise.ts";
import { familyOf, type SavedLaw } from "../families/law.ts";
import type { Matrix } from "../numeric/matrix.ts";
import { finite, hasWidth, nonNegative, positive } from "../numeric/schemas.ts";
import { cloudDistances, cloudFits, cloudSchema } from "./cloud.ts";
import { heldSchema, heldWithin } from "./held.ts";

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
  /** That part grows as this power of the squared distance, as the remainder of a smooth fit does. */
  order: nonNegative,
  /** The response's deviation over the error's. It sets how fast intervals widen far out. */
  farGrowth: nonNegative,
  /** The held-out errors over their sizes, at evenly spaced normal scores. Null where the law's own quantiles serve. */
  errors: v.nullable(v.object({ size: sizeSchema, quantiles: noiseSchema.entries.quantiles })),
});
export type Calibration = v.InferOutput<typeof calibrationSchema>;

export const intervalsSchema = v.object({
  /** Over what the predictions depend on. */
  cloud: cloudSchema,
  /** Of the inputs and coordinates in training. */
  range: heldSchema,
  /** A step past the end of a column's range counts as this many within it, since no row lies beyond to pin the fit. */
  outsideSteps: positive,
  /** Null for classes. */
  responses: v.array(v.nullable(calibrationSchema)),
});
export type Intervals = v.InferOutput<typeof intervalsSchema>;

const LEAST_SIZE = 0.05;
const ONE_DEVIATION = 0.84;

/** Returns a function from the inputs and coordinates to the squared distances by which intervals widen. */
export function remoteness({ cloud, range: bounds, outsideSteps }: Intervals): (columns: Matrix) => Float64Array {
  const distances = cloudDistances(cloud);
  return (columns) => {
    const inside = heldWithin(columns, bounds).data;
    if (inside === columns.data) return distances(columns);
    return distances({
      ...columns,
      data: inside.map((value, at) => value + outsideSteps * (columns.data[at] - value)),
    });
  };
}

export function intervalsFit(
  { cloud, range: { low, high }, responses }: Intervals,
  columns: number,
  count: number,
): boolean {
  return cloudFits(cloud, columns) && hasWidth([low, high], columns) && responses.length === count;
}

/** Past this distance nothing is known, or sooner for an exact fit, which has no noise to hide its error in. */
const UNKNOWN = { distance: 4, soonerIfExact: 1.3 };
/** The error never gains more than this share of the response's deviation for each unit of distance. */
const MOST_GROWTH = 0.3;

/** The factor on an interval's width at a squared distance from the cloud. */
export function widening({ modelShare, order, farGrowth }: Omit<Calibration, "errors">, square: number): number {
  const remainder = modelShare * (square > 1 ? Math.min(1e100, ((1 + square) / 2) ** order) - 1 : 0);
  const known = UNKNOWN.distance - UNKNOWN.soonerIfExact * modelShare ** 2;
  const ignorance = (MOST_GROWTH * farGrowth * Math.max(0, Math.sqrt(square) - known)) ** 2;
  return Math.sqrt(1 + Math.min(remainder + ignorance, (MOST_GROWTH * farGrowth) ** 2 * square));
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
