import { type Activation, type ActivationLike, toActivation } from "../../gaussian/activations.ts";
import { requireOptions, requireRandom } from "../../gaussian/inputs.ts";
import { positionsByNeuron, shallowShapes } from "../../layer/parameters.ts";
import { withStack } from "../../layer/stack.ts";
import { InputError, requireInteger } from "../../numeric/errors.ts";
import { row, squaredLengths } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import { addScaled, dot, pick } from "../../numeric/vector.ts";
import type { Grid } from "../targets/grid.ts";

/** A model at some parameters, against the labels of a grid. */
export interface ModelMeans {
  /** h at each row. */
  readonly values: Float64Array;
  /** E[(y - h) ∇h]. */
  readonly descent: Float64Array;
  /** E|∇h|². */
  readonly meanSquaredGradient: number;
}

export interface DifferentiableModel {
  /** Returns h(x) at these parameters, and writes its derivative in every parameter to `gradient`. */
  (parameters: Float64Array, x: Float64Array, gradient: Float64Array): number;
  /** A faster way over many rows than a call for each, if there is one. */
  readonly means?: (parameters: Float64Array, grid: Grid, labels: Float64Array) => ModelMeans;
}

/** On fewer rows, setting up the kernel costs more than it saves. */
const LEAST_KERNEL_ROWS = 64;

export function modelMeans(
  model: DifferentiableModel,
  parameters: Float64Array,
  grid: Grid,
  labels: Float64Array,
): ModelMeans {
  const { x, weights } = grid;
  if (model.means && x.rows >= LEAST_KERNEL_ROWS) return model.means(parameters, grid, labels);
  const values = new Float64Array(x.rows);
  const descent = new Float64Array(parameters.length);
  const gradient = new Float64Array(parameters.length);
  let meanSquaredGradient = 0;
  for (let i = 0; i < x.rows; i++) {
    values[i] = model(parameters, row(x, i), gradient);
    addScaled(descent, gradient, weights[i] * (labels[i] - values[i]));
    meanSquaredGradient += weights[i] * dot(gradient, gradient);
  }
  return { values, descent, meanSquaredGradient };
}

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

function shallowMeans(
  activation: Activation,
  parameters: Float64Array,
  { x, weights }: Grid,
  labels: Float64Array,
): ModelMeans {
  const stride = x.cols + 2;
  const width = parameters.length / stride;
  // This model has no intercept.
  const positions = positionsByNeuron(x.cols, width).subarray(1);
  const squares = squaredLengths(x);
  const values = new Float64Array(x.rows);
  let meanSquaredGradient = 0;
  return withStack(shallowShapes(x.cols, width, activation), { rows: x.rows, withSlopes: true }, (stack) => {
    const { tile, outputs, outputErrors } = stack;
    const { values: units, slopes } = stack.layers[0];
    for (let i = 0; i < positions.length; i++) stack.parameters[positions[i]] = parameters[i];
    stack.forEachTile(x, (start, count) => {
      let total = 0;
      for (let t = 0, i = start; t < count; t++, i++) {
        values[i] = outputs[t];
        outputErrors[t] = weights[i] * (labels[i] - outputs[t]);
        let inOutputs = 0;
        let inBiases = 0;
        for (let u = 0; u < width; u++) {
          const slope = parameters[(u + 1) * stride - 1] * slopes[u * tile + t];
          inBiases += slope * slope;
          inOutputs += units[u * tile + t] * units[u * tile + t];
        }
        total += weights[i] * (inOutputs + inBiases * (1 + squares[i]));
      }
      meanSquaredGradient += total;
      stack.backward(count);
    });
    return { values, descent: pick(stack.gradient, positions), meanSquaredGradient };
  });
}

/** One hidden layer, and a random start for it. Each unit has its weights, then its bias, then its output weight. */
export function shallowModel(
  options: ShallowModelOptions,
  random: Random,
): { model: DifferentiableModel; start: Float64Array } {
  const { columns, width, activation = "tanh" } = requireOptions(options);
  requireRandom(random);
  const sigma = toActivation(activation);
  const { value, derivative } = sigma;
  const stride = requireInteger("columns", columns, 1) + 2;
  const start = random
    .normals(requireInteger("width", width, 1) * stride)
    .map((draw, i) => draw / Math.sqrt(i % stride === stride - 1 ? width : columns + 1));
  const requireShape = ({ length }: Float64Array, inputs: number): void => {
    if (length === start.length && inputs === columns) return;
    throw new InputError(
      `this model takes ${columns} columns and ${start.length} parameters, got ${inputs} and ${length}`,
    );
  };
  const model: DifferentiableModel = (parameters, x, gradient) => {
    requireShape(parameters, x.length);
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
  const means: DifferentiableModel["means"] = (parameters, grid, labels) => {
    requireShape(parameters, grid.x.cols);
    return shallowMeans(sigma, parameters, grid, labels);
  };
  return { model: Object.assign(model, { means }), start };
}
