/** A network's parameters as one vector. */
import { type Matrix, matrix, rowsOf } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import { scale } from "../../numeric/vector.ts";
import type { PublishedNeuron } from "./problem.ts";

/** The parameters are the intercept, then weights, bias and output of each neuron in turn. */
export function pack(neurons: readonly PublishedNeuron[], intercept: number): Float64Array {
  return Float64Array.from([intercept, ...neurons.flatMap(({ weights, bias, output }) => [...weights, bias, output])]);
}

export function unpack(parameters: Float64Array, inputs: number): { neurons: PublishedNeuron[]; intercept: number } {
  const table: Matrix = matrix((parameters.length - 1) / (inputs + 2), inputs + 2, parameters.subarray(1));
  return {
    neurons: rowsOf(table).map((row) => ({
      weights: row.slice(0, inputs),
      bias: row[inputs],
      output: row[inputs + 1],
    })),
    intercept: parameters[0],
  };
}

/** Weights of about unit length. */
export function randomWeights(inputs: number, random: Random): Float64Array {
  return scale(random.normals(inputs), 1 / Math.sqrt(inputs));
}
