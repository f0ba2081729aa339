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
 * location, the log scale if it varies, and the log odds of clearing the hurdle if there is one.
 */
export const continuousSchema = v.object({
  kind: v.literal("continuous"),
  /** A least value that many rows share, such as zero. Above it, y is measured from it. */
  hurdle: v.nullable(finite),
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

export const continuousHeadCount = ({ varying, hurdle }: ContinuousForm): number =>
  1 + Number(varying) + Number(hurdle !== null);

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

/** The probability of lying above the hurdle. */
export function clearanceAt({ hurdle }: ContinuousForm, heads: Matrix, i: number): number {
  return hurdle === null ? 1 : 1 / (1 + soberExp(-heads.data[(heads.rows - 1) * heads.cols + i]));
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

export function weightsAbove({ hurdle }: ContinuousForm, { y, weights }: Fitted): Float64Array {
  return hurdle === null ? weights : weights.map((weight, i) => (y[i] > hurdle ? weight : 0));
}

/** The noise e of each row, with weight 0 for rows at the hurdle. */
export function noiseOf(law: ContinuousForm, fitted: Fitted): { values: Float64Array; weights: Float64Array } {
  const { y, heads } = fitted;
  const { hurdle, shift, unit } = law;
  const values = writeExcess(law, y, new Float64Array(y.length));
  const spreads = spreadsOf(law, heads);
  for (let i = 0; i < y.length; i++) {
    values[i] = boundedResidual(((values[i] - shift) / unit - heads.data[i]) / spreads[i]);
  }
  return {
    values: hurdle === null ? values : values.map((e, i) => (y[i] > hurdle ? e : 0)),
    weights: weightsAbove(law, fitted),
  };
}
