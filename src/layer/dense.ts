/**
 * A dense layer on the SIMD kernel, for one tile of observations at a time. Its arrays lie in the workspace, with a
 * row of `tile` entries for each unit, so one layer's values are the next one's inputs as they stand.
 */
import type { Activation } from "../gaussian/activations.ts";
import type { Kernel, Workspace } from "../kernel/workspace.ts";
import { addScaled } from "../numeric/vector.ts";
import type { LayerParameters } from "./parameters.ts";

/** A multiple of 16 for the kernel, and no power of two, whose rows would collide in the cache. */
export const TILE = 240;

/** So many values of one layer stay in cache. */
const MOST_VALUES = 2 ** 15;

/** A long sum loses fewer digits in parts, which matters where thousands of units nearly cancel. */
const SUMMED_TOGETHER = 128;

/** The tile that cuts these rows most evenly, for layers of up to `width` units. */
export function tileFor(rows: number, width: number): number {
  const most = Math.max(16, Math.min(TILE, MOST_VALUES / width));
  return 8 * Math.ceil(rows / Math.ceil(rows / most) / 8) || 8;
}

/** A tile in the workspace: a row for each observation, or a row of `tile` entries for each input. */
export type TileInputs =
  | { readonly layout: "by-observation" | "by-input"; readonly data: Float64Array }
  /** Twice as fast, with errors near 1e-7. For values only. */
  | { readonly layout: "by-input-single"; readonly data: Float32Array };

export interface DenseOptions {
  readonly inputs: TileInputs;
  /** A multiple of 8. */
  readonly tile: number;
  /** Without one the layer is linear. */
  readonly activation?: Activation;
  /** Keeps the activation's derivatives, which `backward` needs. */
  readonly withSlopes?: boolean;
  /** Where to write, for a caller that keeps other rows beside the units'. */
  readonly values?: Float64Array;
}

export class DenseLayer {
  /** Past the tile's last observation, both hold values that mean nothing. */
  readonly values: Float64Array;
  readonly slopes: Float64Array;
  private readonly kernel: Kernel;
  private readonly options: DenseOptions;
  private readonly units: number;
  private readonly cols: number;
  private readonly weights: number;
  private readonly biases?: Float64Array;
  private readonly ones: number;
  private readonly partialSums: Float64Array;

  /** The most of the workspace that a layer takes. */
  static doubles(inputs: number, units: number, tile: number): number {
    return units * (inputs + 2 * tile) + 2 * tile;
  }

  /** Parameters that lie in the workspace are not copied, so in double precision they may change between tiles. */
  constructor(space: Workspace, { weights, biases }: LayerParameters, options: DenseOptions) {
    const { inputs, tile, activation, withSlopes, values } = options;
    this.kernel = space.kernel;
    this.options = options;
    this.units = weights.rows;
    this.cols = weights.cols;
    this.biases = biases;
    this.values = values?.subarray(0, weights.rows * tile) ?? space.uninitialised(weights.rows * tile);
    this.slopes = space.uninitialised(activation && withSlopes ? weights.rows * tile : 0);
    this.ones = space.uninitialised(tile).fill(1).byteOffset;
    this.partialSums = space.uninitialised(tile);
    if (inputs.layout === "by-input-single") {
      const narrowed = space.floats(weights.data.length);
      narrowed.set(weights.data);
      this.weights = narrowed.byteOffset;
    } else {
      this.weights = space.reach(weights.data).byteOffset;
    }
  }

  /** Fills `values` and `slopes` for the first `count` observations. */
  forward(count: number): void {
    this.preactivate(count);
    this.activate();
  }

  /** The first half of `forward`: weights · inputs + bias. */
  preactivate(count: number): void {
    const { kernel, values, weights, biases, units, cols } = this;
    const { tile, inputs } = this.options;
    const [at, x] = [values.byteOffset, inputs.data.byteOffset];
    if (biases) for (let unit = 0; unit < units; unit++) values.fill(biases[unit], unit * tile, (unit + 1) * tile);
    else values.fill(0);
    if (inputs.layout === "by-observation") {
      kernel.addDots64(at, tile, weights, cols, x, cols, units, count, cols, 1, false);
    } else if (inputs.layout === "by-input-single") {
      kernel.addProduct32(at, tile, weights, cols, 1, x, tile, units, count, cols, 1, false);
    } else if (units > 1) {
      kernel.addProduct64(at, tile, weights, cols, 1, x, tile, units, count, cols, 1, false);
    } else if (units === 1) {
      this.addSingleUnit();
    }
  }

  /** The product works on four units at once, so for one it would waste three quarters of its time. */
  private addSingleUnit(): void {
    const { kernel, values, partialSums, weights, cols } = this;
    const { tile, inputs } = this.options;
    for (let first = 0; first < cols; first += SUMMED_TOGETHER) {
      const [x, terms] = [inputs.data.byteOffset + 8 * first * tile, Math.min(SUMMED_TOGETHER, cols - first)];
      kernel.subtractCombination64(partialSums.fill(0).byteOffset, x, weights + 8 * first, terms, tile);
      addScaled(values, partialSums, -1);
    }
  }

  /** The second half. Units after the first `units` stay linear. */
  activate(units: number = this.units): void {
    const { activation, withSlopes, tile } = this.options;
    activation?.fill(this.kernel, this.values, this.values, withSlopes ? this.slopes : null, units * tile);
  }

  /**
   * After `forward`. `errors` holds a loss's derivatives in the values, and is left holding those in the
   * pre-activations. The derivatives in the parameters are added to `gradient`, and those in as many leading inputs as
   * `inputErrors` has rows for are written there. All these lie in the workspace.
   */
  backward(errors: Float64Array, count: number, gradient?: LayerParameters, inputErrors?: Float64Array): void {
    const { kernel, units, cols } = this;
    const { tile, inputs, activation } = this.options;
    const [at, x] = [errors.byteOffset, inputs.data.byteOffset];
    if (activation) kernel.scaleColumns64(at, at, this.slopes.byteOffset, 1, units * tile);
    if (gradient) {
      const sums = gradient.weights.data.byteOffset;
      if (inputs.layout === "by-input") kernel.addDots64(sums, cols, at, tile, x, tile, units, cols, count, 1, false);
      else kernel.addProduct64(sums, cols, at, tile, 1, x, cols, units, cols, count, 1, false);
    }
    if (gradient?.biases) {
      kernel.addDots64(gradient.biases.byteOffset, 1, at, tile, this.ones, tile, units, 1, count, 1, false);
    }
    if (inputErrors) {
      const [target, rows] = [inputErrors.fill(0).byteOffset, inputErrors.length / tile];
      kernel.addProduct64(target, tile, this.weights, 1, cols, at, tile, rows, count, units, 1, false);
    }
  }
}
