/** The parameters of dense layers, as named blocks of one vector. */
import type { Activation } from "../gaussian/activations.ts";
import { type Matrix, matrix } from "../numeric/matrix.ts";
import { sum } from "../numeric/vector.ts";

export interface LayerParameters {
  /** A row for each unit. */
  readonly weights: Matrix;
  readonly biases?: Float64Array;
}

export interface LayerShape {
  readonly inputs: number;
  readonly units: number;
  /** Without one the layer is linear. */
  readonly activation?: Activation;
}

export function parameterCount(shapes: readonly LayerShape[]): number {
  return sum(shapes.map(({ inputs, units }) => units * (inputs + 1)));
}

/** Views of `vector`, which holds each layer's weights and then its biases. A gradient has the same blocks. */
export function blocksOf(shapes: readonly LayerShape[], vector: Float64Array): Required<LayerParameters>[] {
  let end = 0;
  const take = (length: number): Float64Array => {
    end += length;
    return vector.subarray(end - length, end);
  };
  return shapes.map(({ inputs, units }) => ({
    weights: matrix(units, inputs, take(units * inputs)),
    biases: take(units),
  }));
}

/** One hidden layer and one output. */
export function shallowShapes(inputs: number, width: number, activation: Activation): LayerShape[] {
  return [
    { inputs, units: width, activation },
    { inputs: width, units: 1 },
  ];
}

/** Where the vector of `shallowShapes` keeps the intercept, then the weights, bias and output of each neuron in turn. */
export function positionsByNeuron(inputs: number, width: number): Int32Array {
  const positions = new Int32Array(1 + width * (inputs + 2));
  positions[0] = positions.length - 1;
  for (let neuron = 0, at = 1; neuron < width; neuron++) {
    for (let j = 0; j < inputs; j++) positions[at++] = neuron * inputs + j;
    positions[at++] = width * inputs + neuron;
    positions[at++] = width * (inputs + 1) + neuron;
  }
  return positions;
}
