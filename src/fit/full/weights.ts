/** The full model's weights: ridge regression on its features, with the penalty that the evidence favours. */

import { type Basis, featureCount } from "../../model/kernel/features.ts";
import { matern } from "../../model/kernel/matern.ts";
import { cholesky, choleskySolve, invertLower } from "../../numeric/cholesky.ts";
import { addToDiagonal, diagonal, fromRows, identity, type Matrix, matrix, row, rowsOf } from "../../numeric/matrix.ts";
import { multiply } from "../../numeric/products.ts";
import { addScaled, dot } from "../../numeric/vector.ts";
import { INTERCEPT_VARIANCE } from "./evidence.ts";
import type { KernelPrior } from "./hyperparameters.ts";
import type { KernelSums } from "./kernel-pass.ts";

/** Far below the noise, this changes no fit. It keeps nearly coincident landmarks from getting huge weights that cancel. */
const JITTER = { ofNoise: 1e-4, least: 1e-11 };
/** With less noise than this for each unit of signal, squaring the raw features' condition number loses the fit. */
const PRECISE = 1e-6;
/** A penalty within this factor of the best one changes the fit little. */
const NEAR_ENOUGH = 1.5;
const MOST_STEPS = 6;

export interface WeightPrior {
  readonly precision: Matrix;
  /** If not null, the precision is that of the weights on whitened features. */
  readonly whitener: Matrix | null;
  readonly noise: number;
}

export function weightPrior(basis: Basis, { signal, noise, smoothness, variances }: KernelPrior): WeightPrior {
  const size = featureCount(basis);
  const landmarks = fromRows(basis.landmarks);
  const among = matern(landmarks, landmarks, smoothness);
  const jitter = Math.max(JITTER.least, JITTER.ofNoise * Math.min(1, noise / signal));
  const precision = matrix(size, size);
  for (let i = 0; i < among.rows; i++) addScaled(row(precision, i).subarray(0, among.rows), row(among, i), 1 / signal);
  for (let i = 0; i < among.rows; i++) precision.data[i * (size + 1)] = (1 + jitter) / signal;
  addToDiagonal(precision, [
    ...basis.landmarks.map(() => 0),
    ...variances.map((own) => 1 / own),
    1 / INTERCEPT_VARIANCE,
  ]);
  const factor = noise < PRECISE * signal && cholesky(precision);
  return factor
    ? { precision: identity(size), whitener: invertLower(factor), noise }
    : { precision, whitener: null, noise };
}

/** outputs x features. What the landmarks cannot express acts as more noise, so the penalty rises to match the misfit. */
export function solveWeights(
  { rows, weight, squares, gram: products, moments }: KernelSums,
  { precision, whitener, noise }: WeightPrior,
): Matrix {
  const rounding = diagonal(products).map((square) => 1e-15 * square);
  const sums = matrix(products.rows, products.rows);
  let penalty = (noise * weight) / rows;
  let weights = matrix(moments.rows, moments.cols);
  for (let step = 0; step < MOST_STEPS; step++) {
    sums.data.set(products.data);
    addScaled(sums.data, precision.data, penalty);
    const factor = cholesky(sums, rounding, sums.data);
    if (!factor) {
      penalty *= 100;
      continue;
    }
    weights = fromRows(rowsOf(moments).map((own) => choleskySolve(factor, own)));
    // The noise that the evidence favours, if the signal's variance is right.
    const misfit = (squares - dot(weights.data, moments.data)) / (rows * moments.rows);
    if (misfit < NEAR_ENOUGH * penalty) break;
    penalty = 1.5 * misfit;
  }
  return whitener ? multiply(weights, whitener) : weights;
}
