import { type ActivationLike, toActivation } from "../../gaussian/activations.ts";
import { InputError, requireInteger } from "../../numeric/errors.ts";
import type { Random } from "../../numeric/random.ts";
import { dot } from "../../numeric/vector.ts";

/** Returns h(x) at these parameters, and writes its derivative in every parameter to `gradient`. */
export type DifferentiableModel = (parameters: Float64Array, x: Float64Array, gradient: Float64Array) => number;

export const linearModel: DifferentiableModel = (parameters, x, gradient) => {
  if (parameters.length !== x.length) {
    throw new InputError(`a linear model of ${x.length} columns needs as many parameters, got ${parameters.length}`);
  }
  gradient.set(x);
  return dot(parameters, x);
};

export interface ShallowModelOptions {
  readonly columns: number;
  readonly width: number;
  /** Default: tanh. */
  readonly activation?: ActivationLike;
}

/** One hidden layer, and a random start for it. Each unit has its weights, then its bias, then its output weight. */
export function shallowModel(
  { columns, width, activation = "tanh" }: ShallowModelOptions,
  random: Random,
): { model: DifferentiableModel; start: Float64Array } {
  const { value, derivative } = toActivation(activation);
  const stride = requireInteger("columns", columns, 1) + 2;
  const start = random
    .normals(requireInteger("width", width, 1) * stride)
    .map((draw, i) => draw / Math.sqrt(i % stride === stride - 1 ? width : columns + 1));
  const model: DifferentiableModel = (parameters, x, gradient) => {
    let total = 0;
    for (let at = 0; at < parameters.length; at += stride) {
      let argument = parameters[at + columns];
      for (let j = 0; j < columns; j++) argument += parameters[at + j] * x[j];
      const output = parameters[at + columns + 1];
      const slope = output * derivative(argument);
      const unit = value(argument);
      for (let j = 0; j < columns; j++) gradient[at + j] = slope * x[j];
      gradient[at + columns] = slope;
      gradient[at + columns + 1] = unit;
      total += output * unit;
    }
    return total;
  };
  return { model, start };
}
