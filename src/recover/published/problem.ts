import type { Activation } from "../../gaussian/activations.ts";
import { type Matrix, selectRows } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import type { Weights } from "../../numeric/statistics.ts";
import { pick, range } from "../../numeric/vector.ts";
import type { Task } from "../../passes/task.ts";
import type { PublishedOptions } from "./options.ts";

/** Rows in memory. None of the arrays is changed. */
export interface WeightedRows {
  /** Whitened: mean 0 and unit covariance. */
  readonly z: Matrix;
  /** In any units. */
  readonly y: Float64Array;
  readonly weights: Weights;
}

export function selectWeightedRows({ z, y, weights }: WeightedRows, indices: ArrayLike<number>): WeightedRows {
  return { z: selectRows(z, indices), y: pick(y, indices), weights: weights && pick(weights, indices) };
}

export function randomRows(rows: WeightedRows, most: number, random: Random): WeightedRows {
  return rows.y.length <= most ? rows : selectWeightedRows(rows, random.shuffle(range(rows.y.length)).slice(0, most));
}

export interface PublishedProblem extends WeightedRows {
  readonly activation: Activation;
  /** `sgd` needs it. The others read it from the second moments if it is left out. */
  readonly width?: number;
  readonly random: Random;
  readonly task: Task;
}

export interface PublishedNeuron {
  readonly weights: Float64Array;
  readonly bias: number;
  readonly output: number;
}

/** y is about intercept plus the sum of output σ(weights·z + bias). */
export interface PublishedResult {
  readonly neurons: readonly PublishedNeuron[];
  readonly intercept: number;
  /** Of the method's last fit. Left out if it has no test of convergence. */
  readonly converged?: boolean;
  readonly warnings: readonly string[];
}

export type PublishedMethod = (problem: PublishedProblem, options?: PublishedOptions) => Promise<PublishedResult>;
