/** The law of a response given the link's heads, and what it predicts. */

import * as v from "valibot";
import { mapInPlace } from "../numeric/elementwise.ts";
import { type Matrix, matrix, row, toRows, transpose } from "../numeric/matrix.ts";
import { exp } from "../numeric/portable.ts";
import { normalQuantile } from "../numeric/special.ts";
import type { Response } from "../table/encode/schema.ts";
import { countQuantile } from "./count-quantile.ts";
import type { ResponsePredictions } from "./predictions.ts";

export const finite = v.pipe(v.number(), v.finite());
const nonNegative = v.pipe(finite, v.minValue(0));

/**
 * t = location + spread e, where t is y or its log, less `shift`, over `unit`. The heads are the
 * location, the log scale if it varies, and the log odds of clearing the hurdle if there is one.
 */
const continuousSchema = v.object({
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

/** y / unit is negative binomial, with mean exp(logMean + head) and variance mean + dispersion mean². */
const countSchema = v.object({
  kind: v.literal("count"),
  unit: v.pipe(finite, v.gtValue(0)),
  logMean: finite,
  dispersion: v.pipe(finite, v.minValue(1e-9)),
});

/** A softmax over a head for each class. */
const classesSchema = v.object({ kind: v.literal("classes"), count: v.pipe(v.number(), v.integer(), v.minValue(2)) });

/** The distribution of e, from held-out residuals. */
const noiseSchema = v.object({
  /** Equally likely values that stand for e in a conditional mean. */
  atoms: v.pipe(v.array(finite), v.minLength(1)),
  /** Quantiles at evenly spaced normal scores from -QUANTILE_REACH to QUANTILE_REACH. */
  quantiles: v.pipe(v.array(finite), v.minLength(2)),
});

export const lawSchema = v.variant("kind", [
  v.object({ ...continuousSchema.entries, noise: noiseSchema }),
  countSchema,
  classesSchema,
]);

export type ContinuousForm = v.InferOutput<typeof continuousSchema>;
export type CountLaw = v.InferOutput<typeof countSchema>;
export type ClassesLaw = v.InferOutput<typeof classesSchema>;
export type Noise = v.InferOutput<typeof noiseSchema>;
export type PredictiveLaw = v.InferOutput<typeof lawSchema>;
type ContinuousLaw = ContinuousForm & { noise: Noise };

export const QUANTILE_REACH = 3.5;
/** Keeps a prediction finite however far outside the data a row lies. */
export const LARGEST_EXPONENT = 300;

export function headCount(law: ContinuousForm | CountLaw | ClassesLaw): number {
  if (law.kind === "continuous") return 1 + Number(law.varying) + Number(law.hurdle !== null);
  return law.kind === "count" ? 1 : law.count;
}

/** Each law's own rows of `heads`. */
export function splitHeads(laws: readonly (ContinuousForm | CountLaw | ClassesLaw)[], heads: Matrix): Matrix[] {
  let first = 0;
  return laws.map((law) => {
    const start = first * heads.cols;
    first += headCount(law);
    return matrix(headCount(law), heads.cols, heads.data.subarray(start, first * heads.cols));
  });
}

const boundedExp = (value: number): number => exp(Math.min(value, LARGEST_EXPONENT));

export function spreadsOf(
  { varying, floor, logScale, scaleLimit }: ContinuousForm,
  { cols, data }: Matrix,
): Float64Array {
  const spreads = new Float64Array(cols);
  if (!varying) return spreads.fill(floor + exp(logScale));
  for (let i = 0; i < cols; i++) spreads[i] = logScale + Math.max(-scaleLimit, Math.min(scaleLimit, data[cols + i]));
  mapInPlace("mapExp", spreads);
  for (let i = 0; i < cols; i++) spreads[i] += floor;
  return spreads;
}

/** The probability of lying above the hurdle. */
export function clearanceAt({ hurdle }: ContinuousForm, heads: Matrix, i: number): number {
  return hurdle === null ? 1 : 1 / (1 + boundedExp(-heads.data[(heads.rows - 1) * heads.cols + i]));
}

/** The excess of y over the hurdle, or y itself, at a value of t. */
function excess(law: ContinuousForm, t: number): number {
  const value = law.shift + law.unit * t;
  if (law.logarithmic) return boundedExp(value);
  return law.hurdle === null ? value : Math.max(0, value);
}

/** Between the stored quantiles, and beyond them, e is linear in the normal score. */
function noiseQuantile({ quantiles }: Noise, probability: number): number {
  const last = quantiles.length - 1;
  const position = (last * (normalQuantile(probability) + QUANTILE_REACH)) / (2 * QUANTILE_REACH);
  const index = Math.max(0, Math.min(last - 1, Math.floor(position)));
  return quantiles[index] + (position - index) * (quantiles[index + 1] - quantiles[index]);
}

function continuousQuantiles(law: ContinuousLaw, heads: Matrix, probability: number): number[] {
  const plain = noiseQuantile(law.noise, probability);
  const spreads = spreadsOf(law, heads);
  const values: number[] = [];
  for (let i = 0; i < heads.cols; i++) {
    const above = 1 - (1 - probability) / clearanceAt(law, heads, i);
    const e = law.hurdle === null || !(above > 0) ? plain : noiseQuantile(law.noise, above);
    values.push((law.hurdle ?? 0) + (above > 0 ? excess(law, heads.data[i] + spreads[i] * e) : 0));
  }
  return values;
}

/** The softmax of each column of `heads`. */
export function classProbabilities({ rows, cols, data }: Matrix): Matrix {
  const result = new Float64Array(data.length);
  for (let i = 0; i < cols; i++) {
    let largest = Number.NEGATIVE_INFINITY;
    let total = 0;
    for (let c = 0; c < rows; c++) largest = Math.max(largest, data[c * cols + i]);
    for (let c = 0; c < rows; c++) {
      result[c * cols + i] = exp(data[c * cols + i] - largest);
      total += result[c * cols + i];
    }
    for (let c = 0; c < rows; c++) result[c * cols + i] /= total;
  }
  return matrix(rows, cols, result);
}

/** The conditional mean (1 x rows), or for classes that of each indicator (classes x rows). */
export function conditionalMeans(law: PredictiveLaw, heads: Matrix): Matrix {
  if (law.kind === "classes") return classProbabilities(heads);
  if (law.kind === "count")
    return matrix(
      1,
      heads.cols,
      heads.data.map((head) => law.unit * boundedExp(law.logMean + head)),
    );
  const means = matrix(1, heads.cols);
  const { atoms } = law.noise;
  const spreads = spreadsOf(law, heads);
  for (let i = 0; i < heads.cols; i++) {
    let total = 0;
    for (const e of atoms) total += excess(law, heads.data[i] + spreads[i] * e);
    means.data[i] = (law.hurdle ?? 0) + (clearanceAt(law, heads, i) * total) / atoms.length;
  }
  return means;
}

export function predictResponse(
  { name, classes }: Response,
  law: PredictiveLaw,
  heads: Matrix,
  level: number,
): ResponsePredictions {
  const means = conditionalMeans(law, heads);
  if (law.kind === "classes") {
    const labels = classes ?? [];
    const probabilities = toRows(transpose(means));
    const prediction = probabilities.map((shares) => labels[shares.indexOf(Math.max(...shares))]);
    return { kind: "classes", name, classes: labels, prediction, probabilities };
  }
  const prediction = Array.from(row(means, 0));
  const quantiles = (probability: number): number[] =>
    law.kind === "count"
      ? prediction.map((mean) => law.unit * countQuantile(mean / law.unit, law.dispersion, probability))
      : continuousQuantiles(law, heads, probability);
  return { kind: "number", name, prediction, lower: quantiles((1 - level) / 2), upper: quantiles((1 + level) / 2) };
}
