/** A network on whitened inputs that end in a constant 1, so that a bias is one more weight. */
import type { Activation } from "../../gaussian/activations.ts";
import { fromRows, type Matrix, matrix, row, rowsOf, selectRows } from "../../numeric/matrix.ts";
import { dot, norm, pick, range, scale } from "../../numeric/vector.ts";

export interface Network {
  readonly activation: Activation;
  /** A row for each neuron: its weights, then its bias. */
  readonly inner: Matrix;
  /** The linear term and then the intercept, or the intercept alone. */
  readonly affine: Float64Array;
  readonly outputs: Float64Array;
}

export interface Fit {
  readonly network: Network;
  /** As a share of the response's variance. */
  readonly mse: number;
}

export const widthOf = (network: Network): number => network.outputs.length;
export const hasLinear = (network: Network): boolean => network.affine.length > 1;

/** A neuron's scale can move between its weights and its output, so a step need not change the output. */
export const isScaleFree = ({ activation }: Network): boolean => activation.homogeneity !== null;

export function emptyNetwork(activation: Activation, cols: number, linear: boolean): Network {
  return {
    activation,
    inner: matrix(0, cols),
    affine: new Float64Array(linear ? cols : 1),
    outputs: new Float64Array(0),
  };
}

/** The parameters in one vector: inner, affine, outputs. */
export function pack({ inner, affine, outputs }: Network): Float64Array {
  const parameters = new Float64Array(inner.data.length + affine.length + outputs.length);
  parameters.set(inner.data);
  parameters.set(affine, inner.data.length);
  parameters.set(outputs, inner.data.length + affine.length);
  return parameters;
}

/** Views of `parameters`, shaped like `like`. */
export function unpack(like: Network, parameters: Float64Array): Network {
  const { rows, cols, data } = like.inner;
  return {
    activation: like.activation,
    inner: matrix(rows, cols, parameters.subarray(0, data.length)),
    affine: parameters.subarray(data.length, data.length + like.affine.length),
    outputs: parameters.subarray(data.length + like.affine.length),
  };
}

/**
 * The packed parameters as the Jacobian sees them: `slopes` rows that multiply the inputs (the neurons, then a linear
 * term), then `values` numbers that multiply a fixed function (an intercept on its own, then outputs that may move).
 */
export function layoutOf(network: Network): { slopes: number; values: number } {
  const linear = Number(hasLinear(network));
  return { slopes: widthOf(network) + linear, values: 1 - linear + (isScaleFree(network) ? 0 : widthOf(network)) };
}

export function parameterCount(network: Network): number {
  const { slopes, values } = layoutOf(network);
  return slopes * network.inner.cols + values;
}

/** In place: gives each scale-free neuron unit length, and its scale to its output. */
export function normaliseNeurons(network: Network): Network {
  const degree = network.activation.homogeneity;
  if (degree === null) return network;
  rowsOf(network.inner).forEach((neuron, i) => {
    const length = norm(neuron) || 1;
    scale(neuron, 1 / length);
    network.outputs[i] *= length ** degree;
  });
  return network;
}

export function copyNetwork(network: Network): Network {
  return unpack(network, pack(network));
}

export function selectNeurons(network: Network, kept: readonly number[]): Network {
  return { ...network, inner: selectRows(network.inner, kept), outputs: pick(network.outputs, kept) };
}

export function withoutNeuron(network: Network, index: number): Network {
  return selectNeurons(
    network,
    range(widthOf(network)).filter((i) => i !== index),
  );
}

/** The new neurons have output 0, so the function is unchanged. */
export function withNeurons(network: Network, added: readonly Float64Array[]): Network {
  const outputs = new Float64Array(widthOf(network) + added.length);
  outputs.set(network.outputs);
  const inner = fromRows([...rowsOf(network.inner), ...added], network.inner.cols);
  return normaliseNeurons({ ...network, inner, outputs });
}

/** Adds a linear term of zero, or drops the one there is. */
export function withLinear(network: Network, linear: boolean): Network {
  if (linear === hasLinear(network)) return network;
  const affine = new Float64Array(linear ? network.inner.cols : 1);
  affine[affine.length - 1] = network.affine[network.affine.length - 1];
  return { ...network, affine };
}

/** Views of the neurons' weights, without the biases. */
export function weightsOf({ inner }: Network): Float64Array[] {
  return rowsOf(inner).map((neuron) => neuron.subarray(0, -1));
}

/** Between two neurons, biases included. */
export function cosine({ inner }: Network, i: number, j: number): number {
  return dot(row(inner, i), row(inner, j)) / (norm(row(inner, i)) * norm(row(inner, j)) || 1);
}
