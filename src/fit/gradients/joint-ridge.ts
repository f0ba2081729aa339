/** Ridge regression on values and derivatives at once. The evidence sets the noise of each, and the penalties (MacKay 1992). */

import { cholesky, choleskyInverse, choleskySolve, logDeterminant } from "../../numeric/cholesky.ts";
import { addToDiagonal, diagonal, type Matrix, matrix } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { apply, combineRows, gram } from "../../numeric/products.ts";
import { addScaled, dot, pick, range, sum, times } from "../../numeric/vector.ts";

/** Rows of a regression that share one level of noise. The targets are of about unit size. */
export interface Equations {
  readonly features: Matrix;
  readonly targets: Float64Array;
  readonly weights: Float64Array;
}

export interface JointRidge {
  readonly coefficients: Float64Array;
  /** Minus the log evidence. */
  readonly cost: number;
  /** The variance of the values' noise. */
  readonly noise: number;
  /** The effective number of parameters. */
  readonly freedom: number;
}

const ROUNDS = 8;
/** In log evidence. */
const NEGLIGIBLE_GAIN = 1;
const NOISE = { first: 0.01, least: 1e-9 };
const ROUNDING = 1e-14;
/** Keeps a variance defined where the rows say nothing of it. */
const SLACK = 1e-6;

/** The features come in runs of these sizes, each with one prior variance. */
export function jointRidge(values: Equations, slopes: Equations, sizes: readonly number[]): JointRidge {
  const size = sum(sizes);
  const groupOf = sizes.flatMap((count, group) => range(count).map(() => group));
  const members = sizes.map((_, group) => range(size).filter((f) => groupOf[f] === group));
  const kinds = [values, slopes].map(({ features, targets, weights }) => ({
    count: sum(weights),
    products: gram(features, { weights }).data,
    moments: combineRows(features, times(targets, weights)),
    misfit(coefficients: Float64Array): number {
      const residuals = addScaled(apply(features, coefficients), targets, -1);
      return dot(times(residuals, residuals), weights);
    },
  }));
  let noises = kinds.map(() => NOISE.first);
  let variances = sizes.map(() => 1);
  let best = { coefficients: new Float64Array(size), cost: Infinity, noise: 1, freedom: 0 } as JointRidge;
  for (let round = 0; round < ROUNDS; round++) {
    const penalties = Float64Array.from(groupOf, (group) => 1 / variances[group]);
    const curvature = matrix(size, size);
    const pull = new Float64Array(size);
    for (const [k, { products, moments }] of kinds.entries()) {
      addScaled(curvature.data, products, 1 / noises[k]);
      addScaled(pull, moments, 1 / noises[k]);
    }
    addToDiagonal(curvature, penalties);
    const factor = cholesky(
      curvature,
      diagonal(curvature).map((entry) => ROUNDING * entry),
    );
    if (!factor) break;
    const coefficients = choleskySolve(factor, pull);
    const squares = times(coefficients, coefficients);
    const misfits = kinds.map(({ misfit }) => misfit(coefficients));
    const ofRows = sum(kinds.map(({ count }, k) => misfits[k] / noises[k] + count * log(noises[k])));
    const cost = (ofRows + dot(squares, penalties) - sum(penalties.map(log)) + logDeterminant(factor)) / 2;
    const covariance = choleskyInverse(factor);
    const determined = diagonal(covariance).map((spread, f) => Math.max(0, 1 - spread * penalties[f]));
    const gain = best.cost - cost;
    const freedom = sum(determined);
    if (gain > 0) best = { coefficients, cost, noise: noises[0], freedom };
    if (!(gain > NEGLIGIBLE_GAIN)) break;

    const byValues = dot(covariance.data, kinds[0].products) / noises[0];
    noises = [byValues, freedom - byValues].map(
      (spent, k) => NOISE.least + misfits[k] / Math.max(0.5, kinds[k].count - spent),
    );
    variances = members.map((own) => (sum(pick(squares, own)) + SLACK ** 2) / (sum(pick(determined, own)) + SLACK));
  }
  return best;
}
