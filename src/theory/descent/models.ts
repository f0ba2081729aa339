import { type Activation, type ActivationLike, toActivation } from "../../gaussian/activations.ts";
import { requireOptions, requireRandom } from "../../gaussian/inputs.ts";
import { withWorkspace } from "../../kernel/workspace.ts";
import { InputError, requireInteger } from "../../numeric/errors.ts";
import { column, type Matrix, matrix, row, rowRange } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import { addScaled, dot, range } from "../../numeric/vector.ts";
import type { Grid } from "../targets/grid.ts";

/** A model at some parameters, against the labels of a grid. */
export interface ModelMeans {
  /** h at each row. */
  readonly values: Float64Array;
  /** E[(y - h) ∇h]. */
  readonly pull: Float64Array;
  /** E|∇h|². */
  readonly energy: number;
}

export interface DifferentiableModel {
  /** Returns h(x) at these parameters, and writes its derivative in every parameter to `gradient`. */
  (parameters: Float64Array, x: Float64Array, gradient: Float64Array): number;
  /** A faster way over many rows than a call for each, if there is one. */
  readonly means?: (parameters: Float64Array, grid: Grid, labels: Float64Array) => ModelMeans;
}

const TILE_ROWS = 128;

export function modelMeans(
  model: DifferentiableModel,
  parameters: Float64Array,
  grid: Grid,
  labels: Float64Array,
): ModelMeans {
  const { x, weights } = grid;
  if (model.means && x.rows >= TILE_ROWS / 2) return model.means(parameters, grid, labels);
  const values = new Float64Array(x.rows);
  const pull = new Float64Array(parameters.length);
  const gradient = new Float64Array(parameters.length);
  let energy = 0;
  for (let i = 0; i < x.rows; i++) {
    values[i] = model(parameters, row(x, i), gradient);
    addScaled(pull, gradient, weights[i] * (labels[i] - values[i]));
    energy += weights[i] * dot(gradient, gradient);
  }
  return { values, pull, energy };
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

function shallowMeans(activation: Activation, units: Matrix, { x, weights }: Grid, labels: Float64Array): ModelMeans {
  const { rows: width, cols: stride } = units;
  const { cols } = x;
  const values = new Float64Array(x.rows);
  return withWorkspace(2 * units.data.length + 3 * width + TILE_ROWS * (3 * width + cols + 3), (space) => {
    const { kernel } = space;
    const [parameters, outputs] = [units.data, column(units, cols + 1)].map((part) => space.copy(part).byteOffset);
    const [pull, sums] = [space.doubles(width * stride), space.doubles(2 * width)];
    const [points, y, shares, h] = [cols, 1, 1, 1].map((size) => space.uninitialised(TILE_ROWS * size));
    const [biases, hidden, slopes] = range(3).map(() => space.uninitialised(TILE_ROWS * width));
    for (let at = 0; at < Math.min(x.rows, TILE_ROWS) * width; at++)
      biases[at] = units.data[(at % width) * stride + cols];
    const [tile, layer, pulls] = [points, hidden, slopes].map((array) => array.byteOffset);
    let energy = 0;
    for (let start = 0; start < x.rows; start += TILE_ROWS) {
      const rows = Math.min(TILE_ROWS, x.rows - start);
      points.set(rowRange(x, start, start + rows).data);
      y.set(labels.subarray(start, start + rows));
      shares.set(weights.subarray(start, start + rows));
      hidden.set(biases);
      kernel.addDots64(layer, width, tile, cols, parameters, stride, rows, width, cols, 1, false);
      activation.fill(kernel, hidden, hidden, slopes, rows * width);
      energy += kernel.shallowPulls(
        h.byteOffset,
        sums.byteOffset,
        layer,
        pulls,
        outputs,
        width,
        tile,
        y.byteOffset,
        shares.byteOffset,
        rows,
        cols,
      );
      kernel.addProduct64(pull.byteOffset, stride, pulls, 1, width, tile, cols, width, cols, rows, 1, false);
      values.set(h.subarray(0, rows), start);
    }
    for (let u = 0; u < width; u++) pull.set([sums[u], sums[width + u]], u * stride + cols);
    return { values, pull: pull.slice(), energy };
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
    return shallowMeans(sigma, matrix(width, stride, parameters), grid, labels);
  };
  return { model: Object.assign(model, { means }), start };
}
