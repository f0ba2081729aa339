/**
 * A wide network, trained on the residuals for a few epochs. Each unit is a start of its own, and one that happens to
 * lean towards a hidden direction grows, whatever the order of the moment that shows it. So its weights point the way
 * long before it predicts.
 */

import { toActivation } from "../../gaussian/activations.ts";
import { offKnown } from "../../gaussian/filtered-pca.ts";
import { TILE } from "../../layer/dense.ts";
import { packedLength, packTargets, pad, unpad, withSingleStack } from "../../layer/single-stack.ts";
import { symmetricEigen } from "../../numeric/eigen.ts";
import {
  fromRows,
  type Matrix,
  row,
  rowsOf,
  selectColumns,
  selectSquare,
  sideBySide,
  squaredLengths,
  transpose,
} from "../../numeric/matrix.ts";
import { gram } from "../../numeric/products.ts";
import type { Random } from "../../numeric/random.ts";
import { mean } from "../../numeric/statistics.ts";
import { range, scale, sum } from "../../numeric/vector.ts";
import { type Block, weightsOf } from "../../table/encode/block.ts";
import type { Remainder } from "./remainder.ts";
import { leadingDirections } from "./residuals.ts";

/** The middle eigenvalue must be one of noise, so a narrow table gets inputs of pure noise up to so many off the known span. */
const LEAST_OPEN_INPUTS = 10;
const ADAM = { rate: 0.03, decay: 0.2, gains: [0.1, 0.01] } as const;

/** The rows, and then the first again, so that a tile may begin at any of them. */
function packedRows(block: Block, targets: readonly Float64Array[]): Float32Array {
  const { x } = block;
  const weights = weightsOf(block);
  const unit = mean(weights);
  const length = packedLength(x.cols, targets.length);
  const packed = new Float32Array((x.rows + TILE) * length);
  const relative = weights.map((weight) => weight / unit);
  pad(packed, length, x);
  packTargets(packed, x.cols, transpose(fromRows(targets)), transpose(fromRows(targets.map(() => relative))));
  for (let t = 0; t < TILE; t++) packed.copyWithin((x.rows + t) * length, t * length, (t + 1) * length);
  return packed;
}

function randomLayer(units: number, inputs: number, random: Random): Matrix {
  const layer = random.normalMatrix(units, inputs + 1);
  scale(layer.data, 0.6 / Math.sqrt(inputs));
  for (let u = 0; u < units; u++) row(layer, u)[inputs] *= 0.5 * Math.sqrt(inputs);
  return layer;
}

/** By Adam with decoupled weight decay, in place. */
function train(layers: readonly Matrix[], packed: Float32Array, rows: number, steps: number, tiles: number): void {
  const options = { layers, activation: toActivation("abs"), hasFreeShift: false };
  withSingleStack(options, sum(layers.map(({ rows, cols }) => rows * (cols + 8))), (stack, space) => {
    const { kernel } = space;
    const length = stack.packed.length / TILE;
    const memories = stack.layers.map(({ weights }) =>
      [0, 0].map(() => space.floats(weights.length).fill(0).byteOffset),
    );
    const { rate, decay, gains } = ADAM;
    // The share of each running mean that is still its starting zero.
    let unfilled = [1, 1];
    for (let step = 0, start = 0; step < steps; step++) {
      for (let tile = 0; tile < tiles; tile++, start = (start + TILE) % rows) {
        stack.packed.set(packed.subarray(start * length, (start + TILE) * length));
        stack.forward();
        stack.compare();
        stack.backward();
        stack.addGradient(1 / (tiles * TILE));
      }
      unfilled = unfilled.map((share, i) => share * (1 - gains[i]));
      const pace = (rate * Math.sqrt(1 - unfilled[1])) / (1 - unfilled[0]);
      stack.layers.forEach(({ weights, change, gradient }, i) => {
        kernel.narrowRows(change.byteOffset, gradient.byteOffset, 0, 1, gradient.length);
        gradient.fill(0);
        kernel.adamStep32(change.byteOffset, memories[i][0], memories[i][1], change.length, ...gains, pace);
        for (let j = 0; j < weights.length; j++) weights[j] = (1 - rate * decay) * weights[j] + change[j];
      });
    }
    stack.layers.forEach(({ weights, stride }, i) => void unpad(layers[i], weights, stride));
  });
}

/** The directions along which the trained units' weights, by their part in the outputs, stand far above the rest. */
export function networkDirections({ block, known, targets, budget, random }: Remainder): Matrix | null {
  const { rows, cols: own } = block.x;
  const cols = Math.max(own, known.rows + LEAST_OPEN_INPUTS);
  const [units, steps] = [Math.max(32, 3 * cols), 10 * cols];
  // More rows make larger batches, whose gradients show fainter links.
  const wanted = Math.ceil(Math.min(rows, cols ** 3) / (16 * TILE));
  const tiles = Math.min(wanted, Math.floor(budget / (4 * steps * TILE * units * cols)));
  // What the lower moments miss takes some multiple of d² rows.
  if (tiles < 1 || rows < cols ** 2 / 4) return null;
  const layers = [randomLayer(units, cols, random), randomLayer(targets.length, units, random)];
  const x = cols > own ? sideBySide([block.x, random.normalMatrix(rows, cols - own)]) : block.x;
  train(layers, packedRows({ ...block, x }, targets), rows, steps, tiles);
  const [hidden, output] = layers;
  const weights = squaredLengths(transpose(output)).subarray(0, units);
  const unknown = offKnown(gram(selectColumns(hidden, range(cols)), { weights }), fromRows(rowsOf(known), cols));
  const { values } = symmetricEigen(unknown);
  const edge = Math.max(5 * values[(cols - known.rows) >> 1], values[0] / 4);
  const count = Math.min(own - known.rows, values.filter((value) => value > edge).length);
  return count > 0 ? leadingDirections(block, selectSquare(unknown, range(own)), count) : null;
}
