/** How much of the fitted mean's variance each coordinate accounts for. */

import { cholesky, choleskySolve } from "../../numeric/cholesky.ts";
import { mapInPlace } from "../../numeric/elementwise.ts";
import { type Matrix, row, rowsOf, selectColumns } from "../../numeric/matrix.ts";
import { combineRows, gram, multiplyTransposed } from "../../numeric/products.ts";
import { Random } from "../../numeric/random.ts";
import { mean, variance } from "../../numeric/statistics.ts";
import { dot, range, scale, sum } from "../../numeric/vector.ts";

export const spreadOf = (means: Matrix): number => sum(rowsOf(means).map((values) => variance(values))) || 1;

/** Steps along each coordinate alone, which resolve it as finely among others as by itself. */
const STEPS = [0, -1, 1, -0.5, 0.5, -1.7, 1.7];
const STEEPNESS = 1.5;

/** Tanh units of z: the steps, and then random ones for what coordinates do together. */
function featuresOf(z: Matrix): Matrix {
  const steps = STEPS.length * z.cols;
  const count = Math.min(steps + 8 * z.cols, Math.ceil(z.rows / 4));
  const random = new Random();
  const weights = random.normalMatrix(count, z.cols);
  scale(weights.data, 0.8 / Math.sqrt(z.cols));
  const biases = random.normals(count);
  for (let i = 0; i < Math.min(steps, Math.ceil(count / 2)); i++) {
    row(weights, i).fill(0)[i % z.cols] = STEEPNESS;
    biases[i] = STEEPNESS * STEPS[Math.floor(i / z.cols)];
  }
  const features = multiplyTransposed(z, weights);
  for (let i = 0; i < features.data.length; i++) features.data[i] += biases[i % count];
  mapInPlace("mapTanh", features.data);
  return features;
}

/** The share of the variance of `targets` that a smooth function of z explains. */
function explainedShare(z: Matrix, targets: readonly Matrix[]): number {
  const features = featuresOf(z);
  const centre = combineRows(features, new Float64Array(z.rows).fill(1 / z.rows));
  const factor = cholesky(gram(features, { centre }), 1e-5 * z.rows) as Matrix;
  const explained = (values: Float64Array): number => {
    const level = mean(values);
    const moments = combineRows(
      features,
      values.map((value) => value - level),
    );
    return dot(moments, choleskySolve(factor, moments)) / z.rows;
  };
  return mean(targets.map((means) => sum(rowsOf(means).map(explained)) / spreadOf(means)));
}

/** A coordinate moves up only if it adds this much more, so that chance does not order those that act together. */
const CLEAR_LEAD = 0.03;

/**
 * The columns of z, each followed by the one that then adds most to the variance of `means`, with the share that each
 * adds. The shares sum to 1.
 */
export function byContribution(z: Matrix, means: readonly Matrix[]): { order: number[]; shares: number[] } {
  // No smooth function explains all of a sharp link. Left over, that part would count for the last coordinate.
  const reachable = explainedShare(z, means) || 1;
  const rest = range(z.cols);
  const order: number[] = [];
  const shares: number[] = [];
  let reached = 0;
  while (rest.length > 1) {
    const totals = rest.map((l) => Math.min(1, explainedShare(selectColumns(z, [...order, l]), means) / reachable));
    const next = totals.findIndex((total) => !(total < Math.max(...totals) - CLEAR_LEAD));
    order.push(...rest.splice(next, 1));
    shares.push(Math.max(0, totals[next] - reached));
    reached = Math.max(reached, totals[next]);
  }
  return { order: [...order, ...rest], shares: [...shares, 1 - reached] };
}
