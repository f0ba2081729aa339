/**
 * The Hermite moments of y of orders 2 and 4, which are all that the designed objectives see of the data. One sweep
 * over the rows makes every later step independent of their number. A symmetric matrix is packed into a vector of
 * the same Frobenius norm, so that the tensor of order 4 is a matrix.
 */

import type { Activation } from "../../gaussian/activations.ts";
import { hermiteCoefficients } from "../../gaussian/coefficients.ts";
import { cholesky, choleskySolve } from "../../numeric/cholesky.ts";
import { InputError } from "../../numeric/errors.ts";
import { counted } from "../../numeric/format.ts";
import { copyOf, identity, type Matrix, matrix, row, rowRange, rowsOf, selectSquare } from "../../numeric/matrix.ts";
import { apply, combineRows, gram } from "../../numeric/products.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { addScaled, norm, normalise, range, scale } from "../../numeric/vector.ts";
import type { Task } from "../../passes/task.ts";
import type { WeightedRows } from "./problem.ts";

export interface EvenMoments {
  readonly inputs: number;
  /** E[y (x x' - I)], packed. */
  readonly second: Float64Array;
  /** E[y He_4(x)], as a map of packed matrices. */
  readonly fourth: Matrix;
}

/** The work for each row grows as the fourth power of this. */
const MOST_INPUTS = 48;
const TILE = 2048;

function pairCount(inputs: number): number {
  if (inputs > MOST_INPUTS) {
    throw new InputError(`the designed objectives take at most ${MOST_INPUTS} directions, got ${inputs}`);
  }
  return (inputs * (inputs + 1)) / 2;
}

/** Each row v as v v', packed, and followed by v and 1 if `withLower`. */
export function pairProducts({ rows, cols, data }: Matrix, withLower = false): Matrix {
  const result = matrix(rows, pairCount(cols) + (withLower ? cols + 1 : 0));
  const out = result.data;
  for (let first = 0, at = 0; first < data.length; first += cols) {
    for (let a = first; a < first + cols; a++) {
      const factor = Math.SQRT2 * data[a];
      for (let b = first; b < a; b++) out[at++] = factor * data[b];
      out[at++] = data[a] * data[a];
    }
    if (!withLower) continue;
    for (let a = first; a < first + cols; a++) out[at++] = data[a];
    out[at++] = 1;
  }
  return result;
}

/** target += factor S v, for a packed S. */
export function addPackedProduct(target: Float64Array, packed: Float64Array, v: Float64Array, factor: number): void {
  for (let a = 0, at = 0; a < v.length; a++) {
    for (let b = 0; b < a; b++) {
      const entry = factor * Math.SQRT1_2 * packed[at++];
      target[a] += entry * v[b];
      target[b] += entry * v[a];
    }
    target[a] += factor * packed[at++] * v[a];
  }
}

export function secondAsMatrix({ inputs, second }: EvenMoments): Matrix {
  const result = matrix(inputs, inputs);
  for (const [a, axis] of rowsOf(identity(inputs)).entries()) addPackedProduct(row(result, a), second, axis, 1);
  return result;
}

/** The exact moments of a network. */
export function networkMoments(activation: Activation, weights: Matrix, outputs: Float64Array): EvenMoments {
  const series = rowsOf(weights).map((w) => hermiteCoefficients(activation, 4, { scale: norm(w) }));
  const units = copyOf(weights);
  rowsOf(units).forEach(normalise);
  const pairs = pairProducts(units);
  return {
    inputs: weights.cols,
    second: combineRows(
      pairs,
      outputs.map((output, i) => output * Math.SQRT2 * series[i][2]),
    ),
    fourth: gram(pairs, { weights: outputs.map((output, i) => output * Math.sqrt(24) * series[i][4]) }),
  };
}

/**
 * Regresses y on the polynomials of degree 2. The residual has far less variance than y, and is orthogonal to the
 * lower terms of He_4, so its plain fourth moment is the Hermite one.
 */
export async function sampleMoments({ z, y, weights }: WeightedRows, task: Task): Promise<EvenMoments> {
  const pairs = pairCount(z.cols);
  const size = pairs + z.cols + 1;
  if (z.rows < 5 * size) {
    throw new InputError(
      `fourth moments in ${counted(z.cols, "direction")} need at least ${counted(5 * size, "row")}, got ${z.rows}`,
    );
  }
  const total = totalWeight(z.rows, weights);
  const shares = y.map((_, i) => (weights ? weights[i] : 1) / total);
  const sweep = async (visit: (features: Matrix, share: Float64Array, labels: Float64Array) => void): Promise<void> => {
    for (let start = 0; start < z.rows; start += TILE) {
      await task.checkpoint(start / z.rows);
      const end = Math.min(z.rows, start + TILE);
      visit(pairProducts(rowRange(z, start, end), true), shares.subarray(start, end), y.subarray(start, end));
    }
  };

  const normal = matrix(size, size);
  const right = new Float64Array(size);
  await sweep((features, share, labels) => {
    addScaled(normal.data, gram(features, { weights: share }).data);
    addScaled(
      right,
      combineRows(
        features,
        labels.map((label, i) => label * share[i]),
      ),
    );
  });
  const factor = cholesky(normal, 1e-10);
  if (!factor) throw new InputError("the inputs' tails are too heavy to estimate fourth moments");
  const quadratic = choleskySolve(factor, right);

  const fourth = matrix(size, size);
  await sweep((features, share, labels) => {
    const residuals = apply(features, quadratic).map((fitted, i) => share[i] * (labels[i] - fitted));
    addScaled(fourth.data, gram(features, { weights: residuals }).data);
  });
  return {
    inputs: z.cols,
    second: scale(quadratic.slice(0, pairs), 2),
    fourth: selectSquare(fourth, range(pairs)),
  };
}
