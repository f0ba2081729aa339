/** The parameters of the law of a measured number, and the noise that they imply for each row. */

import * as v from "valibot";
import { mapInPlace } from "../numeric/elementwise.ts";
import type { Matrix } from "../numeric/matrix.ts";
import { exp } from "../numeric/portable.ts";
import { finite, nonNegative } from "../numeric/schemas.ts";
import { soberExp } from "./exponential.ts";
import type { Fitted } from "./family.ts";

/**
 * t = location + spread e, where t is y or its log, less `shift`, over `unit`. The heads are the
 * location, the log scale if it varies, the log odds of reaching the cap, and those of clearing the hurdle.
 */
export const continuousSchema = v.object({
  kind: v.literal("continuous"),
  /** If so, all the rest describes -y. */
  mirrored: v.optional(v.boolean()),
  /** Values that y cannot pass, such as 0 and 1 for a proportion. */
  least: v.optional(finite),
  most: v.optional(finite),
  /** A least value that many rows share, such as zero. Above it, y is measured from it. */
  hurdle: v.nullable(finite),
  /** Beside a hurdle, a greatest value that many rows share. */
  cap: v.optional(finite),
  logarithmic: v.boolean(),
  shift: finite,
  unit: nonNegative,
  varying: v.boolean(),
  /** spread = floor + exp(logScale + head), with the head held within ±scaleLimit. */
  logScale: finite,
  floor: nonNegative,
  scaleLimit: nonNegative,
});

export type ContinuousForm = v.InferOutput<typeof continuousSchema>;

export interface ContinuousLaw extends ContinuousForm {
  readonly degrees: number;
  /** The degrees of freedom to choose among, rising. */
  readonly degreeChoices: readonly number[];
  /** The share of the degrees of freedom that the fit has spent. As dividing by n - p does, it keeps the scale from collapsing. */
  readonly spentShare: number;
}

export const continuousHeadCount = ({ varying, cap, hurdle }: ContinuousForm): number =>
  1 + Number(varying) + Number(cap !== undefined) + Number(hurdle !== null);

export function spreadsOf(
  { varying, floor, logScale, scaleLimit }: ContinuousForm,
  { cols, data }: Matrix,
  [low, high]: readonly number[] = [-scaleLimit, scaleLimit],
): Float64Array {
  const spreads = new Float64Array(cols);
  if (!varying) return spreads.fill(floor + exp(logScale));
  for (let i = 0; i < cols; i++) spreads[i] = logScale + Math.max(low, Math.min(high, data[cols + i]));
  mapInPlace("mapExp", spreads);
  for (let i = 0; i < cols; i++) spreads[i] += floor;
  return spreads;
}

/** The values between these two are measured. The others lie in a pile. */
export function measuredRange({ hurdle, cap }: ContinuousForm): [number, number] {
  return [hurdle ?? Number.NEGATIVE_INFINITY, cap ?? Number.POSITIVE_INFINITY];
}

const chanceAt = ({ cols, data }: Matrix, head: number, i: number): number =>
  1 / (1 + soberExp(-data[head * cols + i]));

/** The probability of lying at the cap, for a row above the hurdle. */
export function cappingAt({ cap }: ContinuousForm, heads: Matrix, i: number): number {
  return cap === undefined ? 0 : chanceAt(heads, heads.rows - 2, i);
}

/** The probability of lying above the hurdle. */
export function clearanceAt({ hurdle }: ContinuousForm, heads: Matrix, i: number): number {
  return hurdle === null ? 1 : chanceAt(heads, heads.rows - 1, i);
}

/** Squares of residuals this large are still finite. */
const LARGEST_RESIDUAL = 1e100;

export const boundedResidual = (residual: number): number =>
  Math.max(-LARGEST_RESIDUAL, Math.min(LARGEST_RESIDUAL, residual));

/** Writes y's excess over the hurdle, or its log. A row at the hurdle gets a placeholder. */
export function writeExcess(
  { hurdle, logarithmic }: ContinuousForm,
  y: Float64Array,
  target: Float64Array,
): Float64Array {
  if (hurdle === null) target.set(y);
  else for (let i = 0; i < y.length; i++) target[i] = y[i] > hurdle ? y[i] - hurdle : 1;
  if (!logarithmic) return target;
  // The law was chosen on a sample, and a later row need not be positive.
  for (let i = 0; i < y.length; i++) target[i] = Math.max(target[i], 1e-300);
  return mapInPlace("mapLog", target);
}

export function measuredWeights(law: ContinuousForm, { y, weights }: Fitted): Float64Array {
  const [low, high] = measuredRange(law);
  return law.hurdle === null ? weights : weights.map((weight, i) => (y[i] > low && y[i] < high ? weight : 0));
}

/** The noise e of each row, with weight 0 for rows in a pile. */
export function noiseOf(law: ContinuousForm, fitted: Fitted): { values: Float64Array; weights: Float64Array } {
  const { y, heads } = fitted;
  const { hurdle, shift, unit } = law;
  const values = writeExcess(law, y, new Float64Array(y.length));
  const spreads = spreadsOf(law, heads);
  for (let i = 0; i < y.length; i++) {
    values[i] = boundedResidual(((values[i] - shift) / unit - heads.data[i]) / spreads[i]);
  }
  const weights = measuredWeights(law, fitted);
  return { values: hurdle === null ? values : values.map((e, i) => (weights[i] > 0 ? e : 0)), weights };
}
