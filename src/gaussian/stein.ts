/** Stein's identities: for standard normal x, moments of f(x) give the mean derivatives of f. */
import { InputError } from "../numeric/errors.ts";
import { addToDiagonal, type Matrix, toRows } from "../numeric/matrix.ts";
import { apply, combineRows, gram } from "../numeric/products.ts";
import { logGamma } from "../numeric/special.ts";
import { mean, totalWeight, type Weights } from "../numeric/statistics.ts";
import { addScaled, scale, sum } from "../numeric/vector.ts";
import type { ActivationLike } from "./activations.ts";
import { hermiteCoefficients } from "./coefficients.ts";
import { finiteMatrix, finiteVector, type Rows } from "./inputs.ts";

/** E[f^(order)(Z)] = E[f(Z) He_order(Z)], by quadrature. A kink counts as a point mass. */
export function expectedDerivative(f: ActivationLike, order: number): number {
  return hermiteCoefficients(f, order)[order] * Math.exp(logGamma(order + 1) / 2);
}

/** Each row's share of the weighted mean of y. */
function shares(y: Float64Array, weights: Weights): Float64Array {
  const total = totalWeight(y.length, weights);
  return y.map((value, i) => ((weights ? weights[i] : 1) * value) / total);
}

/** The mean of y x. */
export function firstMoment(x: Matrix, y: Float64Array, weights: Weights = null): Float64Array {
  return combineRows(x, shares(y, weights));
}

/** The mean of y (x x' - I). */
export function secondMomentMatrix(x: Matrix, y: Float64Array, weights: Weights = null): Matrix {
  const rowShares = shares(y, weights);
  const moment = gram(x, { weights: rowShares });
  addToDiagonal(moment, -sum(rowShares));
  return moment;
}

function centred(y: Float64Array, weights: Weights): Float64Array {
  const centre = mean(y, weights);
  return y.map((value) => value - centre);
}

/** y less its estimated Hermite parts of orders 0 and 1, which add only noise to higher moments. */
export function withoutLinearPart(x: Matrix, y: Float64Array, weights: Weights = null): Float64Array {
  const rest = centred(y, weights);
  return centred(addScaled(rest, apply(x, firstMoment(x, rest, weights)), -1), weights);
}

export interface Samples {
  /** Rows of independent standard normal values. */
  readonly x: Rows;
  readonly y: ArrayLike<number>;
}

function checked(samples: Samples): { x: Matrix; y: Float64Array; correction: number } {
  const x = finiteMatrix("x", samples?.x);
  if (x.rows < 2) throw new InputError(`x must have at least 2 rows, got ${x.rows}`);
  // Centring y on its own mean shrinks every moment by (n - 1) / n.
  return { x, y: finiteVector("y", samples.y, x.rows), correction: x.rows / (x.rows - 1) };
}

/** Estimates E[∇f] from samples of y = f(x) + noise, with an error of about sd(y) / sqrt(n) in each entry. */
export function expectedGradient(samples: Samples): number[] {
  const { x, y, correction } = checked(samples);
  return Array.from(scale(firstMoment(x, centred(y, null)), correction));
}

/** Estimates E[∇²f] from samples of y = f(x) + noise. Takes O(n d²) time. */
export function expectedHessian(samples: Samples): number[][] {
  const { x, y, correction } = checked(samples);
  // With few rows the estimated linear part is itself mostly noise.
  const moment = secondMomentMatrix(x, x.rows > 10 * x.cols ? withoutLinearPart(x, y) : centred(y, null));
  scale(moment.data, correction);
  return toRows(moment);
}
