/**
 * Products with the Jacobian of a network's predictions. They are in single precision: their errors are relative to
 * the residual, which is computed in full, so an exact fit still converges to rounding.
 */

import { withWorkspace } from "../../kernel/workspace.ts";
import { TILE } from "../../layer/dense.ts";
import type { BufferPool } from "../../numeric/buffer-pool.ts";
import { type Matrix, matrix, mirrorLower } from "../../numeric/matrix.ts";
import { scale } from "../../numeric/vector.ts";
import { forEachTile, type Precision } from "../objective/forward.ts";
import { hasLinear, isScaleFree, layoutOf, type Network, widthOf } from "../objective/network.ts";
import type { Rows } from "../objective/rows.ts";

export class Jacobian {
  readonly mse: number;
  private readonly rows: Rows;
  private readonly network: Network;
  private readonly slopes: number;
  private readonly values: number;
  /** For each tile: the slope rows, the value rows (see `layoutOf`) and the residuals. */
  private readonly state: Float32Array;
  private readonly stride: number;

  /** Valid until another Jacobian takes the same `slot` of the buffers. */
  constructor(rows: Rows, network: Network, precision: Precision, buffers: BufferPool, slot = 0) {
    const { slopes, values } = layoutOf(network);
    const width = widthOf(network);
    const stride = (slopes + values + 1) * TILE;
    const length = stride * rows.tiles.length;
    const state = new Float32Array(buffers.buffer(`jacobian ${slot}`, 4 * length), 0, length);
    const squares = new Float64Array(1);
    forEachTile(rows, network, precision, stride + width, (space, layer) => {
      const { narrowRows } = space.kernel;
      const outputs = space.copy(network.outputs).byteOffset;
      const own = space.floats(stride);
      const rowAt = (i: number): number => own.byteOffset + 4 * TILE * i;
      own.fill(1, width * TILE, (width + 1) * TILE);
      return (tile, index) => {
        narrowRows(rowAt(0), layer.slopes.byteOffset, outputs, width, TILE);
        if (!hasLinear(network)) own.set(tile.roots, width * TILE);
        if (!isScaleFree(network)) narrowRows(rowAt(width + 1), layer.values.byteOffset, 0, width, TILE);
        narrowRows(rowAt(slopes + values), layer.residuals.byteOffset, 0, 1, TILE);
        state.set(own, index * stride);
        for (let t = 0; t < TILE; t++) squares[0] += layer.residuals[t] * layer.residuals[t];
      };
    });
    this.mse = squares[0] / rows.count;
    this.rows = rows;
    this.network = network;
    this.slopes = slopes;
    this.values = values;
    this.state = state;
    this.stride = stride;
  }

  /** The work of one product with the Jacobian, in floating-point operations. */
  get cost(): number {
    return 2 * this.rows.count * this.slopes * (this.rows.cols + 8);
  }

  /** The gradient of half the mean squared error. */
  gradient(): Float64Array {
    return scale(this.sweep(null, this, true).product, -1);
  }

  /** J'J step / n. */
  curvatureTimes(step: Float64Array): Float64Array {
    return this.sweep(step, null, true).product;
  }

  /** step' J'J step / n, for half the work. */
  curvatureAlong(step: Float64Array): number {
    return this.sweep(step, null, false).squares;
  }

  /** J'(J step + the residuals at `other`) / n. */
  pullBack(step: Float64Array, other: Jacobian): Float64Array {
    return this.sweep(step, other, true).product;
  }

  /** S'S / n, for the slope rows S. */
  slopeGram(): Matrix {
    const { slopes } = this;
    return withWorkspace(slopes * slopes + this.stride, (space) => {
      const sums = space.doubles(slopes * slopes);
      const own = space.floats(this.stride);
      const [at, share] = [own.byteOffset, 1 / this.rows.count];
      const roots = space.floats(TILE);
      this.rows.tiles.forEach((tile, index) => {
        own.set(this.tileState(index));
        roots.set(tile.roots);
        space.kernel.scaleColumns32(at, at, roots.byteOffset, slopes, TILE);
        space.kernel.addDots32(sums.byteOffset, slopes, at, TILE, at, TILE, slopes, slopes, TILE, share, true);
      });
      return mirrorLower(matrix(slopes, slopes, sums.slice()));
    });
  }

  /**
   * The lower triangle of J'J / n, with the inputs replaced by `projected`: leading rows in fewer coordinates.
   * Sums are in double precision, since this is for matrices that are nearly singular.
   */
  gram(projected: Rows): Matrix {
    const { slopes, values } = this;
    const { cols } = projected;
    const size = slopes * cols + values;
    return withWorkspace(size * size + TILE * (size + cols) + this.stride, (space) => {
      const sums = space.doubles(size * size);
      const [own, x] = [space.uninitialised(this.stride), space.uninitialised(TILE * cols)];
      const whole = space.uninitialised(TILE * size);
      const [at, share] = [whole.byteOffset, 1 / projected.count];
      projected.tiles.forEach((tile, index) => {
        own.set(this.tileState(index));
        x.set(tile.columns);
        for (let i = 0; i < slopes; i++) {
          const slope = own.byteOffset + 8 * TILE * i;
          space.kernel.scaleColumns64(at + 8 * TILE * cols * i, x.byteOffset, slope, cols, TILE);
        }
        whole.set(own.subarray(TILE * slopes, TILE * (slopes + values)), TILE * slopes * cols);
        space.kernel.addDots64(sums.byteOffset, size, at, TILE, at, TILE, size, size, TILE, share, true);
      });
      return matrix(size, size, sums.slice());
    });
  }

  private tileState(index: number): Float32Array {
    return this.state.subarray(index * this.stride, (index + 1) * this.stride);
  }

  /** With e = J step + the residuals of `offset`: the mean of e², or J'e / n if `pull`. */
  private sweep(
    step: Float64Array | null,
    offset: Jacobian | null,
    pull: boolean,
  ): { product: Float64Array; squares: number } {
    const { slopes, values, stride, network } = this;
    const { cols, count, tiles } = this.rows;
    const size = network.inner.data.length + network.affine.length + network.outputs.length;
    return withWorkspace(3 * size + TILE * (cols + 1) + stride, (space) => {
      const { kernel } = space;
      const [own, x, errors] = [space.floats(stride), space.floats(TILE * cols), space.floats(TILE)];
      const [product, squares] = [space.doubles(size), space.doubles(1)];
      const slopeSteps = space.floats(slopes * cols);
      if (step) slopeSteps.set(step.subarray(0, slopes * cols));
      const valueSteps = step ? space.copy(step.subarray(slopes * cols)).byteOffset : 0;
      const [slopesAt, valuesAt, errorsAt] = [own.byteOffset, own.byteOffset + 4 * TILE * slopes, errors.byteOffset];
      const addDots = (target: number, a: number, rows: number, b: number, columns: number): void =>
        kernel.addDots32(target, columns, a, TILE, b, TILE, rows, columns, TILE, 1 / count, false);
      for (let index = 0; index < tiles.length; index++) {
        own.set(this.tileState(index));
        x.set(tiles[index].columns);
        if (offset) errors.set(offset.tileState(index).subarray(stride - TILE));
        else errors.fill(0);
        if (step) {
          kernel.addSlopeProduct32(errorsAt, slopesAt, slopeSteps.byteOffset, x.byteOffset, slopes, cols, TILE);
          kernel.addCombination32(errorsAt, valuesAt, valueSteps, values, TILE);
        }
        if (pull) {
          kernel.scaleColumns32(slopesAt, slopesAt, errorsAt, slopes, TILE);
          addDots(product.byteOffset, slopesAt, slopes, x.byteOffset, cols);
          addDots(product.byteOffset + 8 * slopes * cols, valuesAt, values, errorsAt, 1);
        } else {
          addDots(squares.byteOffset, errorsAt, 1, errorsAt, 1);
        }
      }
      return { product: product.slice(), squares: squares[0] };
    });
  }
}
