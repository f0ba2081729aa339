/** One layer of units, on many rows at once. */
import { withWorkspace } from "../kernel/workspace.ts";
import { type Matrix, matrix } from "../numeric/matrix.ts";
import { multiplyTransposed } from "../numeric/products.ts";
import type { Activation } from "./activations.ts";

export interface Layer {
  /** A row for each unit. */
  readonly weights: Matrix;
  readonly biases?: Float64Array;
}

/** The units' values, a row for each row of `input`. If `slopes` is given, it gets their derivatives in that order. */
export function layerValues(
  activation: Activation,
  { weights, biases }: Layer,
  input: Matrix,
  slopes?: Float64Array,
): Matrix {
  const { rows, cols, data } = multiplyTransposed(input, weights);
  for (let i = 0; biases && i < rows; i++) {
    for (let j = 0; j < cols; j++) data[i * cols + j] += biases[j];
  }
  withWorkspace((slopes ? 2 : 1) * data.length, (space) => {
    const values = space.copy(data);
    const derivatives = slopes ? space.uninitialised(data.length) : null;
    activation.fill(space.kernel, values, values, derivatives);
    data.set(values);
    if (derivatives) slopes?.set(derivatives);
  });
  return matrix(rows, cols, data);
}
