/** Student-t noise about a location, with a constant or varying scale, and a hurdle if many rows sit at the least value. */

import { type ContinuousForm, clearanceAt, headCount, spreadsOf } from "../model/laws.ts";
import { mapInPlace } from "../numeric/elementwise.ts";
import { exp, log, log1p } from "../numeric/portable.ts";
import { logGamma } from "../numeric/special.ts";
import { dot, range, sum } from "../numeric/vector.ts";
import type { Family, Fitted, Tile } from "./family.ts";

export interface ContinuousLaw extends ContinuousForm {
  readonly degrees: number;
  /** The degrees of freedom to choose among, rising. */
  readonly degreeChoices: readonly number[];
  /** The share of the log scale's cost that is waived, as in dividing by n - p, so that the scale cannot collapse. */
  readonly relief: number;
}

/** Squares of residuals this large are still finite. */
const LARGEST_RESIDUAL = 1e100;

const bounded = (residual: number): number => Math.max(-LARGEST_RESIDUAL, Math.min(LARGEST_RESIDUAL, residual));

function logDensityAtZero(degrees: number): number {
  return logGamma((degrees + 1) / 2) - logGamma(degrees / 2) - 0.5 * log(degrees * Math.PI);
}

/** Writes y's excess over the hurdle, or its log. A row at the hurdle gets a placeholder. */
function writeExcess({ hurdle, logarithmic }: ContinuousForm, y: Float64Array, target: Float64Array): Float64Array {
  if (hurdle === null) target.set(y);
  else for (let i = 0; i < y.length; i++) target[i] = y[i] > hurdle ? y[i] - hurdle : 1;
  if (!logarithmic) return target;
  // The law was chosen on a sample, and a later row need not be positive.
  for (let i = 0; i < y.length; i++) target[i] = Math.max(target[i], 1e-300);
  return mapInPlace("mapLog", target);
}

function weightsAbove({ hurdle }: ContinuousForm, { y, weights }: Fitted): Float64Array {
  return hurdle === null ? weights : weights.map((weight, i) => (y[i] > hurdle ? weight : 0));
}

/** The noise e of each row, with weight 0 for rows at the hurdle. */
export function noiseOf(law: ContinuousForm, fitted: Fitted): { values: Float64Array; weights: Float64Array } {
  const { y, heads } = fitted;
  const { hurdle, shift, unit } = law;
  const values = writeExcess(law, y, new Float64Array(y.length));
  const spreads = spreadsOf(law, heads);
  for (let i = 0; i < y.length; i++) {
    values[i] = bounded(((values[i] - shift) / unit - heads.data[i]) / spreads[i]);
  }
  return {
    values: hurdle === null ? values : values.map((e, i) => (y[i] > hurdle ? e : 0)),
    weights: weightsAbove(law, fitted),
  };
}

function hurdleLoss(hurdle: number, head: number, { count, stride, y, weights, heads, slopes, factors }: Tile): number {
  let loss = 0;
  for (let i = 0, at = head * stride; i < count; i++, at++) {
    const side = y[i] > hurdle ? 1 : -1;
    const odds = exp(Math.min(700, -side * heads[at]));
    const missed = odds / (1 + odds);
    loss += weights[i] * log1p(odds);
    slopes[at] = -side * weights[i] * missed;
    if (factors) factors[at] = Math.sqrt((weights[i] * missed) / (1 + odds));
  }
  return loss;
}

function studentLoss(law: ContinuousLaw, tile: Tile): number {
  const { kernel, count, stride, y, heads, slopes, factors, scratch } = tile;
  const { degrees, varying, floor, logScale, scaleLimit, shift } = law;
  const hurdle = law.hurdle ?? Number.NEGATIVE_INFINITY;
  const perUnit = 1 / law.unit;
  const cost = 1 - law.relief;
  // Scratch holds t, the varying part of the spread, then two vectors whose logs are needed.
  const excesses = writeExcess(law, y.subarray(0, count), scratch.subarray(0, count));
  if (varying) {
    for (let i = 0; i < count; i++)
      scratch[stride + i] = logScale + Math.max(-scaleLimit, Math.min(scaleLimit, heads[stride + i]));
    kernel.mapExp(scratch.byteOffset + 8 * stride, scratch.byteOffset + 8 * stride, count);
  }
  const constant = floor + exp(logScale);
  // Outliers inform less than the average row; this factor keeps the total near its expectation.
  const locationInformation = Math.sqrt((degrees + 1) / (degrees + 3));
  const scaleInformation = (2 * degrees) / (degrees + 3);
  for (let i = 0; i < count; i++) {
    const weight = y[i] > hurdle ? tile.weights[i] : 0;
    const spread = varying ? floor + scratch[stride + i] : constant;
    const inverse = 1 / spread;
    const r = bounded(((excesses[i] - shift) * perUnit - heads[i]) * inverse);
    const inflation = degrees + r * r;
    const trust = (degrees + 1) / inflation;
    scratch[2 * stride + i] = inflation / degrees;
    slopes[i] = -weight * trust * r * inverse;
    if (factors) factors[i] = Math.sqrt(weight * locationInformation * Math.min(1, trust)) * inverse;
    if (!varying) continue;
    const share = Math.abs(heads[stride + i]) < scaleLimit ? scratch[stride + i] * inverse : 0;
    scratch[3 * stride + i] = spread;
    slopes[stride + i] = weight * share * (cost - trust * r * r);
    if (factors) factors[stride + i] = Math.sqrt(weight * scaleInformation) * share;
  }
  for (let vector = 2; vector < (varying ? 4 : 3); vector++) {
    kernel.mapLog(scratch.byteOffset + 8 * vector * stride, scratch.byteOffset + 8 * vector * stride, count);
  }
  const logConstant = log(constant);
  let loss = 0;
  for (let i = 0; i < count; i++) {
    const logSpread = varying ? scratch[3 * stride + i] : logConstant;
    if (y[i] > hurdle) loss += tile.weights[i] * (0.5 * (degrees + 1) * scratch[2 * stride + i] + cost * logSpread);
  }
  return loss;
}

/** The change of log scale that suits these degrees of freedom, and roughly the loss after it. */
function profile(
  values: Float64Array,
  weights: Float64Array,
  degrees: number,
  relief: number,
): { step: number; loss: number } {
  const total = sum(weights);
  const logs = new Float64Array(values.length);
  let trusted = 0;
  for (let i = 0; i < values.length; i++) {
    const square = values[i] * values[i];
    logs[i] = 1 + square / degrees;
    trusted += (weights[i] * square) / logs[i];
  }
  const ratio = (trusted * (degrees + 1)) / (degrees * total * (1 - relief));
  const logRatio = log(ratio + 1e-20);
  // Near the optimum Newton's step is safe; further off, take the slower step of EM.
  const step = 0.5 * logRatio * (Math.abs(logRatio) < 0.5 ? (degrees + 3) / degrees : 1);
  const loss = 0.5 * (degrees + 1) * dot(mapInPlace("mapLog", logs), weights) - total * logDensityAtZero(degrees);
  return { step, loss: loss - 0.5 * step * total * (1 - relief) * (ratio - 1) };
}

export const continuous: Family<ContinuousLaw> = {
  priors: ({ varying, hurdle }) => [
    { weights: 0.1, intercept: 1e-3 },
    // The log scale has a level of its own, so its head's intercept stays small.
    ...(varying ? [{ weights: 10, intercept: 1 }] : []),
    ...(hurdle === null ? [] : [{ weights: 0.3, intercept: 0.03 }]),
  ],
  factors: (law) => range(headCount(law)).map((first) => ({ first, span: 1 })),

  loss: (law, tile) =>
    studentLoss(law, tile) + (law.hurdle === null ? 0 : hurdleLoss(law.hurdle, headCount(law) - 1, tile)),

  normaliser(law, fitted) {
    const weights = weightsAbove(law, fitted);
    const spreads = spreadsOf(law, fitted.heads);
    const waived = law.relief * dot(mapInPlace("mapLog", spreads), weights);
    const jacobian = law.logarithmic ? dot(writeExcess(law, fitted.y, spreads), weights) : 0;
    return waived + jacobian + sum(weights) * (log(law.unit) - logDensityAtZero(law.degrees));
  },

  retune(law, fitted, spent) {
    const { values, weights } = noiseOf(law, fitted);
    const relief = Math.min(0.97, spent / (law.varying ? 1.3 : 1));
    const at = law.degreeChoices.indexOf(law.degrees);
    const own = { degrees: law.degrees, ...profile(values, weights, law.degrees, relief) };
    // The tails can be judged only once the scale is about right.
    const neighbours = Math.abs(own.step) < 0.2 ? [law.degreeChoices[at - 1], law.degreeChoices[at + 1]] : [];
    const { degrees, step } = neighbours
      .filter((choice) => choice !== undefined)
      .map((choice) => ({ degrees: choice, ...profile(values, weights, choice, relief) }))
      .reduce((best, other) => (other.loss < best.loss ? other : best), own);
    return { ...law, degrees, relief, logScale: Math.max(law.logScale + step, log(law.floor) - 3) };
  },

  residuals(law, fitted) {
    const { values } = noiseOf(law, fitted);
    const { hurdle } = law;
    if (hurdle === null) return [values];
    return [values, fitted.y.map((y, i) => Number(y > hurdle) - clearanceAt(law, fitted.heads, i))];
  },
};
