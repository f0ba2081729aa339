/** The rough link that peeling fits along the directions it has: ridge regression on random relu features. */

import { toActivation } from "../../gaussian/activations.ts";
import { type Workspace, withWorkspace } from "../../kernel/workspace.ts";
import { DenseLayer, TILE } from "../../layer/dense.ts";
import type { LayerParameters } from "../../layer/parameters.ts";
import { cholesky, choleskySolve } from "../../numeric/cholesky.ts";
import { fromRows, type Matrix, matrix, rowRange, rowsOf, selectColumns } from "../../numeric/matrix.ts";
import { gram } from "../../numeric/products.ts";
import type { Random } from "../../numeric/random.ts";
import { totalWeight, type Weights } from "../../numeric/statistics.ts";
import { addScaled, normalise, range } from "../../numeric/vector.ts";

/** The features are relu(u·z + b) for each unit, then z, then 1. */
export type Units = Required<LayerParameters>;

export interface Link extends Units {
  /** targets x features. */
  readonly coefficients: Matrix;
}

export function randomUnits(count: number, dimension: number, random: Random): Units {
  const weights = random.normalMatrix(count, dimension);
  rowsOf(weights).forEach(normalise);
  return { weights, biases: new Float64Array(count).map(() => random.uniform(-2, 2)) };
}

/** Coordinates along the directions, and what is fitted to them. */
export interface LinkRows {
  readonly z: Matrix;
  readonly targets: Matrix;
  readonly weights: Weights;
}

/** Arrays in the workspace, with TILE observations to a row. */
interface Tile {
  /** A row for each feature, and then for each target. */
  readonly values: Float64Array;
  readonly layer: DenseLayer;
}

/** `prepare` may take `extra` doubles of the workspace, and returns what to do with each tile. */
function forEachTile(
  { z, targets }: LinkRows,
  parameters: Units,
  extra: number,
  prepare: (space: Workspace, tile: Tile) => (start: number, count: number) => void,
): void {
  const units = parameters.biases.length;
  const terms = z.cols + 1;
  withWorkspace(extra + DenseLayer.doubles(z.cols, units, TILE) + TILE * (terms + targets.cols), (space) => {
    const values = space.doubles(TILE * (units + terms + targets.cols));
    values.fill(1, TILE * (units + z.cols), TILE * (units + terms));
    const layer = new DenseLayer(space, parameters, {
      inputs: { layout: "by-input", data: values.subarray(TILE * units) },
      tile: TILE,
      activation: toActivation("relu"),
      withSlopes: true,
      values: values.subarray(0, TILE * units),
    });
    const visit = prepare(space, { values, layer });
    for (let start = 0; start < z.rows; start += TILE) {
      const count = Math.min(TILE, z.rows - start);
      const load = ({ cols, data }: Matrix, first: number): void => {
        for (let j = 0; j < cols; j++) {
          for (let t = 0; t < count; t++) values[(first + j) * TILE + t] = data[(start + t) * cols + j];
        }
      };
      load(z, units);
      load(targets, units + terms);
      layer.forward(count);
      visit(start, count);
    }
  });
}

export function fitLink(rows: LinkRows, units: Units): Link {
  const { z, targets, weights } = rows;
  const features = units.biases.length + z.cols + 1;
  const size = features + targets.cols;
  const products = matrix(size, size);
  forEachTile(rows, units, size * size + TILE * (size + 1), (space, { values }) => {
    const { kernel } = space;
    const [sums, factors] = [space.doubles(size * size), space.doubles(TILE)];
    const plain = values.byteOffset;
    const weighted = weights ? space.uninitialised(TILE * size).byteOffset : plain;
    return (start, count) => {
      if (weights) {
        factors.set(weights.subarray(start, start + count));
        kernel.scaleColumns64(weighted, plain, factors.byteOffset, size, TILE);
      }
      kernel.addDots64(sums.byteOffset, size, weighted, TILE, plain, TILE, size, size, count, 1, true);
      if (start + count === z.rows) products.data.set(sums);
    };
  });
  const total = totalWeight(z.rows, weights);
  const ridge = range(features).map((j) => total * (j < units.biases.length ? 1e-5 : 1e-13));
  const byFeature = selectColumns(products, range(features));
  const factor = cholesky(rowRange(byFeature, 0, features), ridge);
  if (!factor) throw new RangeError("fitLink: the features are not finite");
  const crossed = rowsOf(rowRange(byFeature, features, size));
  return { ...units, coefficients: fromRows(crossed.map((values) => choleskySolve(factor, values))) };
}

export interface LinkErrors {
  /** One for each target. */
  readonly residuals: Float64Array[];
  /** For each row, the sum over targets of weight x residual x the link's gradient. */
  readonly scores: Matrix;
  /** The sum over rows and targets of the gradients' squares. */
  readonly curvature: Matrix;
}

export function linkErrors(rows: LinkRows, link: Link): LinkErrors {
  const { z, weights } = rows;
  const { cols: size } = z;
  const units = link.biases.length;
  const features = link.coefficients.cols;
  const scores = matrix(z.rows, size);
  const curvature = matrix(size, size);
  const residuals = rowsOf(link.coefficients).map((coefficients, target) => {
    const residual = new Float64Array(z.rows);
    const gradients = matrix(z.rows, size);
    forEachTile(rows, link, features + TILE * (units + size), (space, { values, layer }) => {
      const outputs = space.copy(coefficients).byteOffset;
      const [unitSlopes, slopes] = [space.uninitialised(units * TILE), space.uninitialised(size * TILE)];
      const errors = values.subarray(TILE * (features + target));
      return (start, count) => {
        space.kernel.subtractCombination64(errors.byteOffset, values.byteOffset, outputs, features, TILE);
        residual.set(errors.subarray(0, count), start);
        for (let unit = 0; unit < units; unit++) unitSlopes.fill(coefficients[unit], unit * TILE, (unit + 1) * TILE);
        layer.backward(unitSlopes, count, undefined, slopes);
        for (let t = 0, i = start; t < count; t++, i++) {
          for (let j = 0; j < size; j++) {
            const gradient = coefficients[units + j] + slopes[j * TILE + t];
            gradients.data[i * size + j] = gradient;
            scores.data[i * size + j] += (weights ? weights[i] : 1) * errors[t] * gradient;
          }
        }
      };
    });
    addScaled(curvature.data, gram(gradients, { weights }).data);
    return residual;
  });
  return { residuals, scores, curvature };
}
