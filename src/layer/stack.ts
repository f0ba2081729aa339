/** Dense layers that feed one another: a network of any depth, with any number of outputs. */
import type { Activation } from "../gaussian/activations.ts";
import { type Workspace, withWorkspace } from "../kernel/workspace.ts";
import { type Matrix, matrix, rowRange } from "../numeric/matrix.ts";
import { sum } from "../numeric/vector.ts";
import { DenseLayer, tileFor } from "./dense.ts";
import { blocksOf, type LayerParameters, type LayerShape, parameterCount } from "./parameters.ts";

export class LayerStack {
  readonly tile: number;
  /** Both in the order of `blocksOf`, and zero at first. */
  readonly parameters: Float64Array;
  readonly gradient: Float64Array;
  /** For the caller to fill, with a row for each observation. */
  readonly inputs: Float64Array;
  readonly layers: DenseLayer[] = [];
  /** The last layer's values, and for the caller to fill, a loss's derivatives in them. */
  readonly outputs: Float64Array;
  readonly outputErrors: Float64Array;
  private readonly errors: Float64Array[];
  private readonly gradients: LayerParameters[];

  constructor(space: Workspace, shapes: readonly LayerShape[], tile: number, withSlopes: boolean) {
    const size = parameterCount(shapes);
    this.tile = tile;
    this.parameters = space.doubles(size);
    this.gradient = space.doubles(withSlopes ? size : 0);
    this.gradients = blocksOf(shapes, this.gradient);
    this.inputs = space.uninitialised(tile * shapes[0].inputs);
    blocksOf(shapes, this.parameters).forEach((block, i) => {
      const inputs =
        i === 0
          ? ({ layout: "by-observation", data: this.inputs } as const)
          : ({ layout: "by-input", data: this.layers[i - 1].values } as const);
      this.layers.push(new DenseLayer(space, block, { inputs, tile, activation: shapes[i].activation, withSlopes }));
    });
    this.errors = shapes.map(({ units }) => space.doubles(withSlopes ? units * tile : 0));
    this.outputs = this.layers[shapes.length - 1].values;
    this.outputErrors = this.errors[shapes.length - 1];
  }

  forward(count: number): void {
    for (const layer of this.layers) layer.forward(count);
  }

  /** Takes the rows of `x` forward a tile at a time, and calls `visit` after each. */
  forEachTile(x: Matrix, visit: (start: number, count: number) => void): void {
    for (let start = 0; start < x.rows; start += this.tile) {
      const count = Math.min(this.tile, x.rows - start);
      this.inputs.set(rowRange(x, start, start + count).data);
      this.forward(count);
      visit(start, count);
    }
  }

  /** Backpropagates `outputErrors`, and adds to `gradient`. */
  backward(count: number): void {
    for (let i = this.layers.length - 1; i >= 0; i--) {
      this.layers[i].backward(this.errors[i], count, this.gradients[i], i > 0 ? this.errors[i - 1] : undefined);
    }
  }
}

/** Lends synchronous `work` a stack whose tile suits so many rows. Only one with slopes can go backward. */
export function withStack<T>(
  shapes: readonly LayerShape[],
  { rows, withSlopes }: { readonly rows: number; readonly withSlopes: boolean },
  work: (stack: LayerStack) => T,
): T {
  const tile = tileFor(rows, Math.max(...shapes.map(({ units }) => units)));
  const layers = sum(shapes.map(({ inputs, units }) => DenseLayer.doubles(inputs, units, tile) + units * tile));
  return withWorkspace(2 * parameterCount(shapes) + tile * shapes[0].inputs + layers, (space) =>
    work(new LayerStack(space, shapes, tile, withSlopes)),
  );
}

export interface Layer extends LayerParameters {
  /** Without one the layer is linear. */
  readonly activation?: Activation;
}

/** The last layer's values, a row for each row of `x`. */
export function layerValues(layers: readonly Layer[], x: Matrix): Matrix {
  const shapes = layers.map(({ weights, activation }) => ({ inputs: weights.cols, units: weights.rows, activation }));
  const { units } = shapes[shapes.length - 1];
  const values = matrix(x.rows, units);
  withStack(shapes, { rows: x.rows, withSlopes: false }, (stack) => {
    const { outputs, tile } = stack;
    blocksOf(shapes, stack.parameters).forEach(({ weights, biases }, i) => {
      weights.data.set(layers[i].weights.data);
      biases.set(layers[i].biases ?? []);
    });
    stack.forEachTile(x, (start, count) => {
      for (let unit = 0; unit < units; unit++) {
        for (let t = 0; t < count; t++) values.data[(start + t) * units + unit] = outputs[unit * tile + t];
      }
    });
  });
  return values;
}
