/** Dense Gauss-Newton fits of a small network in a few coordinates. */

import type { Activation } from "../../gaussian/activations.ts";
import { positionsByNeuron, shallowShapes } from "../../layer/parameters.ts";
import { withStack } from "../../layer/stack.ts";
import { cholesky, choleskySolve } from "../../numeric/cholesky.ts";
import { hasConverged, minimiseDamped, type Point } from "../../numeric/gauss-newton.ts";
import { type Matrix, matrix, selectColumns } from "../../numeric/matrix.ts";
import { gram } from "../../numeric/products.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { pick, range, scale } from "../../numeric/vector.ts";
import { negligibleGain } from "../training/train.ts";
import { type PublishedProblem, randomRows, type WeightedRows } from "./problem.ts";
import { squaredError } from "./squared-error.ts";

/** The derivative of each row's prediction in each parameter. */
function jacobian(z: Matrix, activation: Activation, parameters: Float64Array): Matrix {
  const { cols } = z;
  const width = (parameters.length - 1) / (cols + 2);
  const result = matrix(z.rows, parameters.length);
  withStack(shallowShapes(cols, width, activation), { rows: z.rows, withSlopes: true }, (stack) => {
    const { tile, inputs } = stack;
    const { values, slopes } = stack.layers[0];
    for (const [i, position] of positionsByNeuron(cols, width).entries()) stack.parameters[position] = parameters[i];
    stack.forEachTile(z, (start, count) => {
      for (let t = 0, at = start * result.cols; t < count; t++) {
        result.data[at++] = 1;
        for (let j = 0; j < width; j++) {
          const slope = parameters[(j + 1) * (cols + 2)] * slopes[j * tile + t];
          for (let k = 0; k < cols; k++) result.data[at++] = slope * inputs[t * cols + k];
          result.data[at++] = slope;
          result.data[at++] = values[j * tile + t];
        }
      }
    });
  });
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
  problem: PublishedProblem,
  start: Float64Array,
  { rounds, free = range(start.length) }: FitOptions,
): Promise<Point & { readonly converged: boolean }> {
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
  const result = await minimiseDamped({ evaluate, linearise }, await evaluate(start), {
    rounds,
    stepsPerRound: 3,
    damping: 0.03,
    leastDamping: 1e-7,
    isDone: (gain, { value }, round) => round > 2 && gain < 1e-4 * value + 1e-20,
  });
  const { point } = result;
  return { ...point, converged: hasConverged(result, negligibleGain(2 * point.value, problem.z.rows)) };
}
