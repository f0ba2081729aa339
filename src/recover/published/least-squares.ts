/** Dense Gauss-Newton fits of a small network in a few coordinates. */

import type { Activation } from "../../gaussian/activations.ts";
import { layerValues } from "../../gaussian/layer.ts";
import { cholesky, choleskySolve } from "../../numeric/cholesky.ts";
import { minimiseDamped, type Point } from "../../numeric/gauss-newton.ts";
import { fromRows, type Matrix, matrix, row, selectColumns } from "../../numeric/matrix.ts";
import { gram } from "../../numeric/products.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { pick, range, scale } from "../../numeric/vector.ts";
import { type BaselineProblem, randomRows, type WeightedRows } from "./problem.ts";
import { squaredError } from "./squared-error.ts";
import { unpack } from "./student.ts";

/** The derivative of each row's prediction in each parameter. */
function jacobian(z: Matrix, activation: Activation, parameters: Float64Array): Matrix {
  const { neurons } = unpack(parameters, z.cols);
  const width = neurons.length;
  const layer = {
    weights: fromRows(
      neurons.map(({ weights }) => weights),
      z.cols,
    ),
    biases: Float64Array.from(neurons, ({ bias }) => bias),
  };
  const slopes = new Float64Array(z.rows * width);
  const values = layerValues(activation, layer, z, slopes).data;
  const result = matrix(z.rows, parameters.length);
  for (let i = 0, at = 0; i < z.rows; i++) {
    const x = row(z, i);
    result.data[at++] = 1;
    for (let j = 0; j < width; j++) {
      const slope = neurons[j].output * slopes[i * width + j];
      for (let k = 0; k < x.length; k++) result.data[at++] = slope * x[k];
      result.data[at++] = slope;
      result.data[at++] = values[i * width + j];
    }
  }
  return result;
}

/** The Gauss-Newton matrix of the `free` parameters. */
export function curvatureOf(
  { z, weights }: WeightedRows,
  activation: Activation,
  parameters: Float64Array,
  free: readonly number[],
): Matrix {
  const all = jacobian(z, activation, parameters);
  const curvature = gram(free.length < all.cols ? selectColumns(all, free) : all, { weights });
  scale(curvature.data, 1 / totalWeight(z.rows, weights));
  return curvature;
}

export interface FitOptions {
  readonly rounds: number;
  /** The parameters that may move. By default, all. */
  readonly free?: readonly number[];
}

export async function leastSquares(
  problem: BaselineProblem,
  start: Float64Array,
  { rounds, free = range(start.length) }: FitOptions,
): Promise<Point> {
  const { activation, random, task } = problem;
  const curvatureRows = randomRows(problem, Math.max(1000, 5 * free.length), random);
  const evaluate = async (parameters: Float64Array): Promise<Point> => {
    await task.checkpoint();
    return squaredError(problem, activation, parameters);
  };
  const linearise = (point: Point) => {
    const curvature = curvatureOf(curvatureRows, activation, point.parameters, free);
    const solver = (damping: number) => {
      const factor = cholesky(curvature, damping);
      if (!factor) return null;
      return (vector: Float64Array): Float64Array => {
        const step = new Float64Array(vector.length);
        for (const [i, value] of choleskySolve(factor, pick(vector, free)).entries()) step[free[i]] = value;
        return step;
      };
    };
    return { point, solver };
  };
  const { point } = await minimiseDamped({ evaluate, linearise }, await evaluate(start), {
    rounds,
    stepsPerRound: 3,
    damping: 0.03,
    leastDamping: 1e-7,
    isDone: (gain, { value }, round) => round > 2 && gain < 1e-4 * value + 1e-20,
  });
  return point;
}
