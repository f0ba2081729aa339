/** The rough link that peeling fits along the directions it has: ridge regression on random relu features. */
import { type Workspace, withWorkspace } from "../../kernel/workspace.ts";
import { cholesky, choleskySolve } from "../../numeric/cholesky.ts";
import { fromRows, type Matrix, matrix, rowRange, rowsOf, selectColumns } from "../../numeric/matrix.ts";
import { gram } from "../../numeric/products.ts";
import type { Random } from "../../numeric/random.ts";
import { totalWeight, type Weights } from "../../numeric/statistics.ts";
import { addScaled, normalise, range } from "../../numeric/vector.ts";

/** The features are relu(u·z + b) for each unit, then z, then 1. */
export interface Units {
  readonly slopes: Matrix;
  readonly biases: Float64Array;
}

export interface Link extends Units {
  /** targets x features. */
  readonly coefficients: Matrix;
}

export function randomUnits(count: number, dimension: number, random: Random): Units {
  const slopes = random.normalMatrix(count, dimension);
  for (const slope of rowsOf(slopes)) normalise(slope);
  return { slopes, biases: new Float64Array(count).map(() => random.uniform(-2, 2)) };
}

/** Coordinates along the directions, and what is fitted to them. */
export interface LinkRows {
  readonly z: Matrix;
  readonly targets: Matrix;
  readonly weights: Weights;
}

/** A multiple of 16, for the kernel. */
const TILE = 240;

/** Arrays in the workspace, with TILE observations to a row. */
interface Tile {
  /** A row for each feature, and then for each target. */
  readonly values: Float64Array;
  /** For each unit, 1 where it is active. */
  readonly active: Float64Array;
}

/** `prepare` may take `extra` doubles of the workspace, and returns what to do with each tile. */
function forEachTile(
  { z, targets }: LinkRows,
  { slopes, biases }: Units,
  extra: number,
  prepare: (space: Workspace, tile: Tile) => (start: number, count: number) => void,
): void {
  const units = biases.length;
  const terms = z.cols + 1;
  withWorkspace(extra + units * terms + TILE * (2 * units + terms + targets.cols), (space) => {
    const { kernel } = space;
    const inner = space.copy(rowsOf(slopes).flatMap((slope, unit) => [...slope, biases[unit]])).byteOffset;
    const values = space.doubles(TILE * (units + terms + targets.cols));
    const active = space.doubles(TILE * units);
    values.fill(1, TILE * (units + z.cols), TILE * (units + terms));
    const at = values.byteOffset;
    const visit = prepare(space, { values, active });
    for (let start = 0; start < z.rows; start += TILE) {
      const count = Math.min(TILE, z.rows - start);
      const load = ({ cols, data }: Matrix, first: number): void => {
        for (let j = 0; j < cols; j++) {
          for (let t = 0; t < count; t++) values[(first + j) * TILE + t] = data[(start + t) * cols + j];
        }
      };
      load(z, units);
      load(targets, units + terms);
      values.fill(0, 0, TILE * units);
      kernel.addProduct64(at, TILE, inner, terms, 1, at + 8 * TILE * units, TILE, units, count, terms, 1, false);
      kernel.activateLeaky(at, active.byteOffset, at, TILE * units, 0);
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
    forEachTile(rows, link, features + size * (units + TILE), (space, { values, active }) => {
      const { kernel } = space;
      const outputs = space.copy(coefficients).byteOffset;
      const steep = space.copy(
        link.slopes.data.map((slope, at) => slope * coefficients[Math.floor(at / size)]),
      ).byteOffset;
      const slopes = space.uninitialised(size * TILE);
      const errors = values.subarray(TILE * (features + target));
      return (start, count) => {
        kernel.subtractCombination64(errors.byteOffset, values.byteOffset, outputs, features, TILE);
        residual.set(errors.subarray(0, count), start);
        slopes.fill(0);
        kernel.addProduct64(
          slopes.byteOffset,
          TILE,
          steep,
          1,
          size,
          active.byteOffset,
          TILE,
          size,
          count,
          units,
          1,
          false,
        );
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
