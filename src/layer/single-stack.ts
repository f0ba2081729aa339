/**
 * A stack of dense layers in single precision, for training and for products with the curvature. It is over twice as
 * fast as `LayerStack`, with errors near 1e-7. A layer is one matrix whose last column holds the biases, and every array
 * of a tile has a row of TILE entries for each unit.
 */
import type { Activation } from "../gaussian/activations.ts";
import { type Kernel, type Workspace, withWorkspace } from "../kernel/workspace.ts";
import type { Matrix } from "../numeric/matrix.ts";
import { sum } from "../numeric/vector.ts";
import { TILE } from "./dense.ts";

/** The kernel's rows of floats are multiples of 8 long. */
export const padded = (length: number): number => 8 * Math.ceil(length / 8);

/** An observation is packed as its inputs, a one, its targets and a weight for each target. */
export const packedLength = (inputs: number, outputs: number): number => 4 * Math.ceil((inputs + 1 + 2 * outputs) / 4);

/** Writes all that follows the inputs of each observation. `values` and `weights` have a row for each. */
export function packTargets(packed: Float32Array, inputs: number, values: Matrix, weights: Matrix): void {
  const { rows, cols: outputs } = values;
  const length = packedLength(inputs, outputs);
  for (let i = 0; i < rows; i++) {
    const at = i * length + inputs;
    packed[at] = 1;
    for (let k = 0; k < outputs; k++) {
      packed[at + 1 + k] = values.data[i * outputs + k];
      packed[at + 1 + outputs + k] = weights.data[i * outputs + k];
    }
  }
}

/** So many rows of a tile stay in cache. */
const PANEL = 128;

export interface SingleLayer {
  readonly units: number;
  /** The inputs and the constant. */
  readonly cols: number;
  /** Of a row of `weights`, `change` and `gradient`, which are padded with zeros. */
  readonly stride: number;
  readonly weights: Float32Array;
  /** For the caller to fill before `tangent`. */
  readonly change: Float32Array;
  readonly gradient: Float64Array;
  readonly inputs: Float32Array;
  readonly values: Float32Array;
  /** Empty for the last layer, which is linear. */
  readonly slopes: Float32Array;
  /** After `backward`, the loss's derivatives in the pre-activations. */
  readonly errors: Float32Array;
}

export interface SingleStackOptions {
  readonly layers: readonly Matrix[];
  readonly activation: Activation;
  /** A shift common to an observation's outputs is no error, as with the logits of a softmax. */
  readonly hasFreeShift: boolean;
}

/** Copies a matrix into rows that are `stride` apart. */
export function pad(target: Float32Array, stride: number, { rows, cols, data }: Matrix): Float32Array {
  for (let i = 0; i < rows; i++) target.set(data.subarray(i * cols, (i + 1) * cols), i * stride);
  return target;
}

/** The reverse of `pad`. */
export function unpad(target: Matrix, source: Float32Array | Float64Array, stride: number): Matrix {
  const { rows, cols, data } = target;
  for (let i = 0; i < rows; i++) data.set(source.subarray(i * stride, i * stride + cols), i * cols);
  return target;
}

export class SingleStack {
  readonly layers: SingleLayer[] = [];
  /** For the caller to fill with TILE packed observations. */
  readonly packed: Float32Array;
  /** All that `forward` leaves for `tangent` and `backward`, so that a caller may keep it and put it back. */
  readonly state: Float32Array;
  readonly targetWeights: Float32Array;
  private readonly targets: Float32Array;
  private readonly kernel: Kernel;
  private readonly options: SingleStackOptions;
  private readonly wide: Float64Array;

  constructor(space: Workspace, options: SingleStackOptions) {
    const { layers } = options;
    const [inputs, outputs] = [layers[0].cols - 1, layers[layers.length - 1].rows];
    const length = packedLength(inputs, outputs);
    this.kernel = space.kernel;
    this.options = options;
    this.packed = space.floats(TILE * length);
    this.wide = space.uninitialised(2 * TILE);
    this.state = space.floats(TILE * (length + sum(layers.slice(0, -1).map(({ rows }) => 2 * rows + 1))));
    let end = 0;
    const take = (rows: number): Float32Array => {
      end += rows * TILE;
      return this.state.subarray(end - rows * TILE, end);
    };
    let below = take(inputs + 1);
    this.targets = take(outputs);
    this.targetWeights = take(outputs);
    end = length * TILE;
    for (const [i, layer] of layers.entries()) {
      const { rows: units, cols } = layer;
      const [stride, isHidden] = [padded(cols), i < layers.length - 1];
      const above = isHidden ? take(units + 1).fill(1) : space.floats(units * TILE);
      this.layers.push({
        units,
        cols,
        stride,
        weights: pad(space.floats(units * stride).fill(0), stride, layer),
        change: space.floats(units * stride),
        gradient: space.doubles(units * stride),
        inputs: below,
        values: above.subarray(0, units * TILE),
        slopes: take(isHidden ? units : 0),
        errors: space.floats(units * TILE),
      });
      below = above;
    }
  }

  get last(): SingleLayer {
    return this.layers[this.layers.length - 1];
  }

  /** Takes `packed` through every layer. */
  forward(): void {
    this.kernel.transpose32(this.state.byteOffset, this.packed.byteOffset, TILE, this.packed.length / TILE);
    for (const { units, cols, stride, weights, inputs, values, slopes } of this.layers) {
      this.kernel.multiply32(
        values.byteOffset,
        weights.byteOffset,
        stride,
        1,
        inputs.byteOffset,
        units,
        TILE,
        cols,
        false,
      );
      if (slopes.length > 0) this.activate(values, slopes);
    }
  }

  private activate(values: Float32Array, slopes: Float32Array): void {
    const { kernel, wide } = this;
    const { activation } = this.options;
    if (activation.leak !== null) {
      kernel.leaky32(values.byteOffset, slopes.byteOffset, values.length, activation.leak);
    } else if (activation.builtIn && activation.name === "tanh") {
      kernel.tanh32(values.byteOffset, slopes.byteOffset, values.length);
    } else {
      const wideSlopes = wide.subarray(TILE);
      for (let at = 0; at < values.length; at += TILE) {
        wide.set(values.subarray(at, at + TILE));
        activation.fill(kernel, wide, wide, wideSlopes, TILE);
        kernel.narrowRows(values.byteOffset + 4 * at, wide.byteOffset, 0, 1, TILE);
        kernel.narrowRows(slopes.byteOffset + 4 * at, wideSlopes.byteOffset, 0, 1, TILE);
      }
    }
  }

  /** Leaves in the last layer's `errors` the outputs' derivatives along every layer's `change`. */
  tangent(): void {
    const { kernel } = this;
    this.layers.forEach(({ units, cols, stride, weights, change, inputs, slopes, errors }, i) => {
      const at = errors.byteOffset;
      kernel.multiply32(at, change.byteOffset, stride, 1, inputs.byteOffset, units, TILE, cols, false);
      if (i > 0) {
        kernel.multiply32(
          at,
          weights.byteOffset,
          stride,
          1,
          this.layers[i - 1].errors.byteOffset,
          units,
          TILE,
          cols - 1,
          true,
        );
      }
      kernel.scaleColumns32(at, at, slopes.byteOffset, 1, slopes.length);
    });
  }

  /** Makes the last layer's `errors` the weighted misses of the targets, and returns the weighted sum of squares. */
  compare(): number {
    return this.weighInto(this.last.values.byteOffset, this.targets.byteOffset);
  }

  /** Weighs the last layer's `errors` as `compare` would. */
  weigh(): void {
    this.weighInto(this.last.errors.byteOffset, 0);
  }

  private weighInto(values: number, targets: number): number {
    const { errors, units } = this.last;
    const weights = this.targetWeights.byteOffset;
    return this.kernel.weighErrors32(
      errors.byteOffset,
      values,
      targets,
      weights,
      units,
      TILE,
      this.options.hasFreeShift,
    );
  }

  /** Carries the last layer's `errors` back to the others. */
  backward(): void {
    for (let i = this.layers.length - 1; i > 0; i--) {
      const { units, cols, stride, weights, errors } = this.layers[i];
      const below = this.layers[i - 1];
      const at = below.errors.byteOffset;
      this.kernel.multiply32(at, weights.byteOffset, 1, stride, errors.byteOffset, cols - 1, TILE, units, false);
      this.kernel.scaleColumns32(at, at, below.slopes.byteOffset, 1, below.slopes.length);
    }
  }

  /** After `backward`, adds `factor` times the tile's gradient to every layer's. */
  addGradient(factor: number): void {
    for (const { units, cols, stride, gradient, inputs, errors } of this.layers) {
      for (let j = 0; j < cols; j += PANEL) {
        const [sums, x] = [gradient.byteOffset + 8 * j, inputs.byteOffset + 4 * j * TILE];
        const count = Math.min(PANEL, cols - j);
        this.kernel.addDots32(sums, stride, errors.byteOffset, TILE, x, TILE, units, count, TILE, factor, false);
      }
    }
  }
}

/** Lends synchronous `work` a stack, and room for so many more doubles. */
export function withSingleStack<T>(
  options: SingleStackOptions,
  moreDoubles: number,
  work: (stack: SingleStack, space: Workspace) => T,
): T {
  const doubles = sum(options.layers.map(({ rows, cols }) => 2 * rows * padded(cols) + TILE * (3 * rows + cols + 8)));
  return withWorkspace(doubles + moreDoubles, (space) => work(new SingleStack(space, options), space));
}
