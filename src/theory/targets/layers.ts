/** Networks as targets. */

import { type Activation, type ActivationLike, toActivation } from "../../gaussian/activations.ts";
import { finiteMatrix, finiteVector, type Rows, requireOptions } from "../../gaussian/inputs.ts";
import type { LayerParameters } from "../../layer/parameters.ts";
import { layerValues } from "../../layer/stack.ts";
import { requireInteger } from "../../numeric/errors.ts";
import { type Matrix, matrix } from "../../numeric/matrix.ts";
import { multiply, multiplyTransposed } from "../../numeric/products.ts";
import { requireColumns, type Target, type Units } from "./target.ts";

export interface NetworkTarget extends Target {
  units(): Units;
}

export function forward(
  activation: Activation,
  layers: readonly LayerParameters[],
  outputs: Float64Array,
  x: Matrix,
): Float64Array {
  const hidden = layers.map((layer) => ({ ...layer, activation }));
  return layerValues([...hidden, { weights: matrix(1, outputs.length, outputs) }], x).data;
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
