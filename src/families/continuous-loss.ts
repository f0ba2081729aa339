/** The likelihood of a measured number, and the tuning of its scale and tails. */

import { mapInPlace } from "../numeric/elementwise.ts";
import { exp, log, log1p } from "../numeric/portable.ts";
import { logGamma } from "../numeric/special.ts";
import { dot, sum } from "../numeric/vector.ts";
import {
  boundedResidual,
  type ContinuousLaw,
  continuousHeadCount,
  measuredRange,
  measuredWeights,
  noiseOf,
  spreadsOf,
  writeExcess,
} from "./continuous-form.ts";
import type { Fitted, Tile } from "./family.ts";

function logDensityAtZero(degrees: number): number {
  return logGamma((degrees + 1) / 2) - logGamma(degrees / 2) - 0.5 * log(degrees * Math.PI);
}

/** Logistic loss. `sideOf` is 1 where the event happened, -1 where it did not, and 0 where it could not. */
function eventLoss(
  sideOf: (y: number) => number,
  head: number,
  { count, stride, y, weights, heads, slopes, factors }: Tile,
): number {
  let loss = 0;
  for (let i = 0, at = head * stride; i < count; i++, at++) {
    const side = sideOf(y[i]);
    const weight = Math.abs(side) * weights[i];
    const odds = exp(Math.min(700, -side * heads[at]));
    const missed = odds / (1 + odds);
    loss += weight * log1p(odds);
    slopes[at] = -side * weight * missed;
    if (factors) factors[at] = Math.sqrt((weight * missed) / (1 + odds));
  }
  return loss;
}

function studentLoss(law: ContinuousLaw, tile: Tile): number {
  const { kernel, count, stride, y, heads, slopes, factors, scratch } = tile;
  const { degrees, varying, floor, logScale, scaleLimit, shift } = law;
  const [hurdle, cap] = measuredRange(law);
  const perUnit = 1 / law.unit;
  const cost = 1 - law.spentShare;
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
    const weight = y[i] > hurdle && y[i] < cap ? tile.weights[i] : 0;
    const spread = varying ? floor + scratch[stride + i] : constant;
    const inverse = 1 / spread;
    const r = boundedResidual(((excesses[i] - shift) * perUnit - heads[i]) * inverse);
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
    if (y[i] > hurdle && y[i] < cap)
      loss += tile.weights[i] * (0.5 * (degrees + 1) * scratch[2 * stride + i] + cost * logSpread);
  }
  return loss;
}

/** The change of log scale that suits these degrees of freedom, and roughly the loss after it. */
function profile(
  values: Float64Array,
  weights: Float64Array,
  degrees: number,
  spentShare: number,
): { step: number; loss: number } {
  const total = sum(weights);
  const logs = new Float64Array(values.length);
  let trusted = 0;
  for (let i = 0; i < values.length; i++) {
    const square = values[i] * values[i];
    logs[i] = 1 + square / degrees;
    trusted += (weights[i] * square) / logs[i];
  }
  const ratio = (trusted * (degrees + 1)) / (degrees * total * (1 - spentShare));
  const logRatio = log(ratio + 1e-20);
  // Near the optimum Newton's step is safe; further off, take the slower step of EM.
  const step = 0.5 * logRatio * (Math.abs(logRatio) < 0.5 ? (degrees + 3) / degrees : 1);
  const loss = 0.5 * (degrees + 1) * dot(mapInPlace("mapLog", logs), weights) - total * logDensityAtZero(degrees);
  return { step, loss: loss - 0.5 * step * total * (1 - spentShare) * (ratio - 1) };
}

export function continuousLoss(law: ContinuousLaw, tile: Tile): number {
  const { hurdle, cap } = law;
  const last = continuousHeadCount(law) - 1;
  let loss = studentLoss(law, tile);
  if (hurdle === null) return loss;
  if (cap !== undefined) loss += eventLoss((y) => (y >= cap ? 1 : -Number(y > hurdle)), last - 1, tile);
  return loss + eventLoss((y) => (y > hurdle ? 1 : -1), last, tile);
}

export function continuousNormaliser(law: ContinuousLaw, fitted: Fitted): number {
  const weights = measuredWeights(law, fitted);
  const spreads = spreadsOf(law, fitted.heads);
  const waived = law.spentShare * dot(mapInPlace("mapLog", spreads), weights);
  const jacobian = law.logarithmic ? dot(writeExcess(law, fitted.y, spreads), weights) : 0;
  return waived + jacobian + sum(weights) * (log(law.unit) - logDensityAtZero(law.degrees));
}

export function retuneContinuous(law: ContinuousLaw, fitted: Fitted, spent: number): ContinuousLaw {
  const { values, weights } = noiseOf(law, fitted);
  const spentShare = Math.min(0.97, spent / (law.varying ? 1.3 : 1));
  const at = law.degreeChoices.indexOf(law.degrees);
  const own = { degrees: law.degrees, ...profile(values, weights, law.degrees, spentShare) };
  // The tails can be judged only once the scale is about right.
  const neighbours = Math.abs(own.step) < 0.2 ? [law.degreeChoices[at - 1], law.degreeChoices[at + 1]] : [];
  const { degrees, step } = neighbours
    .filter((choice) => choice !== undefined)
    .map((choice) => ({ degrees: choice, ...profile(values, weights, choice, spentShare) }))
    .reduce((best, other) => (other.loss < best.loss ? other : best), own);
  return { ...law, degrees, spentShare, logScale: Math.max(law.logScale + step, log(law.floor) - 3) };
}
