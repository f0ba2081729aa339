/** Networks as targets. */

import { type Activation, type ActivationLike, toActivation } from "../../gaussian/activations.ts";
import { finiteMatrix, finiteVector, type Rows, requireOptions } from "../../gaussian/inputs.ts";
import { type Layer, layerValues } from "../../gaussian/layer.ts";
import { requireInteger } from "../../numeric/errors.ts";
import { type Matrix, rowRange } from "../../numeric/matrix.ts";
import { apply, multiply, multiplyTransposed } from "../../numeric/products.ts";
import { requireColumns, type Target, type Units } from "./target.ts";

export interface NetworkTarget extends Target {
  units(): Units;
}

/** Values of hidden units held at a time, so that a wide network needs no more memory than a narrow one. */
const TILE_VALUES = 2 ** 15;

export function forward(
  activation: Activation,
  layers: readonly Layer[],
  outputs: Float64Array,
  x: Matrix,
): Float64Array {
  const values = new Float64Array(x.rows);
  const tile = Math.max(16, Math.floor(TILE_VALUES / outputs.length));
  for (let start = 0; start < x.rows; start += tile) {
    const input = rowRange(x, start, Math.min(x.rows, start + tile));
    const hidden = layers.reduce((previous, layer) => layerValues(activation, layer, previous), input);
    values.set(apply(hidden, outputs), start);
  }
  return values;
}

/** A network whose weights are given in the coordinates of a few orthonormal `directions`. */
export function embed(units: Units, directions: Matrix): NetworkTarget & { readonly directions: Matrix } {
  const { activation, weights, outputs } = units;
  let placed: Units | undefined;
  return {
    columns: directions.cols,
    inputs: "gaussian",
    labels: "real",
    directions,
    units() {
      placed ??= { activation, weights: multiply(weights, directions), outputs };
      return placed;
    },
    values(x) {
      requireColumns(x, directions.cols);
      return forward(activation, [{ weights }], outputs, multiplyTransposed(x, directions));
    },
  };
}

/** One hidden layer without biases, on Gaussian inputs: a target, or a query whose means need no grid. */
export function networkTarget(network: {
  readonly activation: ActivationLike;
  readonly weights: Rows;
  readonly outputs: ArrayLike<number>;
}): NetworkTarget {
  const activation = toActivation(requireOptions(network).activation);
  const weights = finiteMatrix("weights", network.weights);
  const outputs = finiteVector("outputs", network.outputs, requireInteger("the number of units", weights.rows, 1));
  return {
    columns: weights.cols,
    inputs: "gaussian",
    labels: "real",
    units: () => ({ activation, weights, outputs }),
    values(x) {
      requireColumns(x, weights.cols);
      return forward(activation, [{ weights }], outputs, x);
    },
  };
}
