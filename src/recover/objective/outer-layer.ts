/** With the neurons fixed, the outputs are a linear least-squares problem. Growing and pruning both work on it. */

import { withWorkspace } from "../../kernel/workspace.ts";
import { TILE } from "../../layer/dense.ts";
import { cholesky, choleskyInverse, choleskySolve, invertLower } from "../../numeric/cholesky.ts";
import {
  diagonal,
  type Matrix,
  matrix,
  mirrorLower,
  row,
  rowRange,
  selectColumns,
  selectSquare,
} from "../../numeric/matrix.ts";
import { apply, combineRows, multiply, multiplyTransposed } from "../../numeric/products.ts";
import { addScaled, dot, pick, range, scale } from "../../numeric/vector.ts";
import { forEachTile, type Precision } from "./forward.ts";
import { hasLinear, type Network, selectNeurons, widthOf } from "./network.ts";
import type { Rows, Tile } from "./rows.ts";

/** The factor of a + ridge, where rounding may have left a slightly indefinite: the ridge grows until it is not. */
function factorWithRidge(a: Matrix, ridge: Float64Array): Matrix {
  for (let attempt = 0; attempt < 12; attempt++) {
    const factor = cholesky(a, scale(ridge.slice(), 30 ** attempt));
    if (factor) return factor;
  }
  throw new RangeError("the neurons' Gram matrix is not finite");
}

/** For the last tile of a draw, the lower triangle of the sum of x x' over the draw. */
const inputGrams = new WeakMap<Tile, Matrix>();

function inputGram({ tiles, cols }: Rows): Matrix {
  const known = tiles.findLastIndex((tile) => inputGrams.has(tile));
  const total = matrix(cols, cols, inputGrams.get(tiles[known])?.data.slice());
  withWorkspace(cols * (cols + TILE), (space) => {
    const [sums, x] = [space.copy(total.data), space.uninitialised(TILE * cols)];
    for (const tile of tiles.slice(known + 1)) {
      x.set(tile.x.data);
      const at = x.byteOffset;
      space.kernel.addProduct64(sums.byteOffset, cols, at, 1, cols, at, cols, cols, cols, tile.x.rows, 1, true);
    }
    total.data.set(sums);
  });
  inputGrams.set(tiles[tiles.length - 1], total);
  return total;
}

/** Rows that make the functions of the affine term orthonormal. */
function affineWhitener(rows: Rows, linear: boolean): Matrix {
  const sums = linear
    ? inputGram(rows).data.slice()
    : Float64Array.of(rows.tiles.reduce((total, { roots }) => total + dot(roots, roots), 0));
  const size = linear ? rows.cols : 1;
  const means = matrix(size, size, scale(sums, 1 / rows.count));
  return invertLower(factorWithRidge(means, new Float64Array(size).fill(1e-14)));
}

/** Mean products of the neurons and the residual, which comes last: with each other and with the affine term. */
function sumProducts(rows: Rows, network: Network, precision: Precision): { own: Matrix; affine: Matrix } {
  const size = widthOf(network) + 1;
  const { cols } = rows;
  const terms = network.affine.length;
  const share = 1 / rows.count;
  const [own, affine] = [matrix(size, size), matrix(size, terms)];
  forEachTile(rows, network, precision, size * (size + terms + TILE), (space, { x, values, residuals }) => {
    const { kernel } = space;
    const [ownSums, affineSums] = [space.doubles(size * size), space.doubles(size * terms)];
    const [ownAt, affineAt] = [ownSums.byteOffset, affineSums.byteOffset];
    const at = precision === "single" ? space.floats(size * TILE).byteOffset : values.byteOffset;
    return (tile, index) => {
      values.set(residuals, (size - 1) * TILE);
      if (precision === "single") {
        kernel.narrowRows(at, values.byteOffset, 0, size, TILE);
        kernel.addDots32(ownAt, size, at, TILE, at, TILE, size, size, TILE, share, true);
        const inputs = x + 4 * TILE * (cols - terms);
        kernel.addDots32(affineAt, terms, at, TILE, inputs, TILE, size, terms, TILE, share, false);
      } else {
        const inputs = x + 8 * (cols - terms);
        kernel.addDots64(ownAt, size, at, TILE, at, TILE, size, size, TILE, share, true);
        kernel.addProduct64(affineAt, terms, at, TILE, 1, inputs, cols, size, terms, tile.x.rows, share, false);
      }
      if (index < rows.tiles.length - 1) return;
      own.data.set(ownSums);
      affine.data.set(affineSums);
    };
  });
  return { own: mirrorLower(own), affine };
}

export class OuterLayer {
  readonly network: Network;
  /** Between the neurons, after the affine term has taken what it can of each. */
  readonly gram: Matrix;
  /** The same between each neuron and the residual. */
  readonly correlations: Float64Array;
  /** The error after refitting the affine term alone. */
  readonly mse: number;
  /** The affine term nearest to each neuron, and last to the residual. */
  private readonly nearestAffine: Matrix;
  private readonly rounding: Float64Array;

  constructor(rows: Rows, network: Network, precision: Precision = "double") {
    const width = widthOf(network);
    const { own, affine } = sumProducts(rows, network, precision);
    const whitener = affineWhitener(rows, hasLinear(network));
    const parts = multiplyTransposed(affine, whitener);
    this.rounding = diagonal(own).map((square) => (precision === "single" ? 1e-6 : 1e-13) * square + 1e-18);
    addScaled(own.data, multiplyTransposed(parts, parts).data, -1);
    this.network = network;
    this.gram = selectColumns(rowRange(own, 0, width), range(width));
    this.correlations = row(own, width).subarray(0, width);
    this.mse = Math.max(0, row(own, width)[width]);
    this.nearestAffine = multiply(parts, whitener);
  }

  /** The network of these neurons alone, refitted. `ridge` holds back the change in the outputs. */
  refit(kept: readonly number[] = range(widthOf(this.network)), ridge = 0): Network {
    const { network } = this;
    const outputs = this.solve(kept, this.factor(kept, ridge));
    const lost = Float64Array.of(...network.outputs, 1);
    kept.forEach((neuron, i) => {
      lost[neuron] -= outputs[i];
    });
    const affine = addScaled(combineRows(this.nearestAffine, lost), network.affine);
    return { ...selectNeurons(network, kept), outputs, affine };
  }

  /** What refitting every output would take off the error. */
  explainable(): number {
    return dot(this.correlations, choleskySolve(this.factor(range(this.gram.rows), 0), this.correlations));
  }

  /** What deleting each of these neurons would add to the error, if the others' outputs were refitted. */
  deletionCosts(kept: readonly number[]): Float64Array {
    const factor = this.factor(kept, 0);
    const inverse = diagonal(choleskyInverse(factor));
    return this.solve(kept, factor).map((output, i) => output ** 2 / inverse[i]);
  }

  private factor(kept: readonly number[], ridge: number): Matrix {
    const block = selectSquare(this.gram, kept);
    return factorWithRidge(block, addScaled(pick(this.rounding, kept), diagonal(block).map(Math.abs), ridge));
  }

  // Solving for the change, not the outputs themselves, keeps an exact fit exact.
  private solve(kept: readonly number[], factor: Matrix): Float64Array {
    const dropped = this.network.outputs.map((output, i) => (kept.includes(i) ? 0 : output));
    const right = pick(addScaled(apply(this.gram, dropped), this.correlations), kept);
    return addScaled(choleskySolve(factor, right), pick(this.network.outputs, kept));
  }
}
