/** Filtered PCA of a residual: the directions along which it still depends on the inputs. */

import { noiseEdge, standardFilter } from "../../gaussian/filtered-pca.ts";
import { withWorkspace } from "../../kernel/workspace.ts";
import { TILE } from "../../layer/dense.ts";
import { type Eigen, symmetricEigen } from "../../numeric/eigen.ts";
import { type Matrix, matrix, mirrorLower, rowRange } from "../../numeric/matrix.ts";
import { gram } from "../../numeric/products.ts";
import { mean } from "../../numeric/statistics.ts";
import { addScaled } from "../../numeric/vector.ts";
import { type Rows, unweighted } from "../objective/rows.ts";

/**
 * The mean of filter x x' over the first `size` columns. `filter` has a value for each observation.
 * The tiles already hold their columns as floats, which saves `filteredMoment`'s conversion in every round.
 */
export function tiledMoment(rows: Rows, filter: Float64Array, size: number): Matrix {
  return withWorkspace(size * size + TILE * (size + 1), (space) => {
    const sums = space.doubles(size * size);
    const [x, factors] = [space.floats(size * TILE), space.floats(TILE).fill(0)];
    const scaled = space.floats(size * TILE).byteOffset;
    rows.tiles.forEach((tile, index) => {
      x.set(tile.columns.subarray(0, size * TILE));
      factors.set(filter.subarray(index * TILE, (index + 1) * TILE));
      space.kernel.scaleColumns32(scaled, x.byteOffset, factors.byteOffset, size, TILE);
      const share = 1 / rows.count;
      space.kernel.addDots32(sums.byteOffset, size, scaled, TILE, x.byteOffset, TILE, size, size, TILE, share, true);
    });
    return mirrorLower(matrix(size, size, sums.slice()));
  });
}

/** The first sees even parts of the residual's link; the others see any part through the residual's size. */
const FILTERS: readonly ((z: number) => number)[] = [
  (z) => Math.max(-3, Math.min(3, z)),
  (z) => Math.min(Math.abs(z), 4),
  (z) => 1 / (1 + Math.abs(z)),
];

/** Each filter of the residuals, centred and scaled so that its moment has entries of variance 1 / n by chance. */
export function filtersOf(rows: Rows, residuals: Float64Array): Float64Array[] {
  const { values: plain, weights } = unweighted(rows, residuals);
  const spread = weights ? Math.sqrt(mean(weights.map((weight) => weight * weight))) : 1;
  const scores = standardFilter(plain, weights);
  return FILTERS.map((filter) => standardFilter(scores.map(filter), weights, spread));
}

export function filteredSpectra(rows: Rows, filters: readonly Float64Array[]): Eigen[] {
  return filters.map((filter) => symmetricEigen(tiledMoment(rows, filter, rows.cols - 1), "magnitude"));
}

/** By chance alone, `excessOf` seldom passes this. */
export const CHANCE_EXCESS = 4;

/** How far the largest eigenvalue lies beyond the edge that chance gives Gaussian inputs, in its own deviations. */
export function excessOf(rows: Rows, spectra: readonly Eigen[]): number {
  const largest = Math.max(...spectra.map(({ values }) => Math.abs(values[0])));
  return (largest - noiseEdge(rows.cols - 1, rows.effective)) * Math.sqrt(rows.effective);
}

/** The `count` directions that stand out most over all the spectra, the strongest first. */
export function leadingDirections(rows: Rows, spectra: readonly Eigen[], count: number): Matrix {
  const inputs = rows.cols - 1;
  const edge = noiseEdge(inputs, rows.count);
  const votes = matrix(inputs, inputs);
  for (const { values, vectors } of spectra) {
    const weights = values.map(
      (value) => Math.max(0, Math.abs(value) / edge - 0.7) ** 2 + 1e-6 * Math.abs(value / edge),
    );
    addScaled(votes.data, gram(vectors, { weights }).data);
  }
  return rowRange(symmetricEigen(votes).vectors, 0, Math.min(inputs, count));
}
