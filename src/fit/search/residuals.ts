/** Spectral guesses at the directions, from the response or from what a fit has left of it. */

import { familyOf, fittedResponses } from "../../families/law.ts";
import { standardFilter } from "../../gaussian/filtered-pca.ts";
import { evaluateLink } from "../../model/link.ts";
import { fromRows, type Matrix, matrix, rowsOf, selectColumns, sideBySide } from "../../numeric/matrix.ts";
import { apply, combineRows, multiplyTransposed } from "../../numeric/products.ts";
import { normalQuantile } from "../../numeric/special.ts";
import { midRanks, quantiles, totalWeight } from "../../numeric/statistics.ts";
import { orthonormalise } from "../../numeric/subspace.ts";
import { topEigen } from "../../numeric/top-eigen.ts";
import { addScaled, dot, normalise, range, scale, times } from "../../numeric/vector.ts";
import { directionalRegression } from "../../spectral/starts.ts";
import { type Block, blockRange, weightsOf } from "../../table/encode/block.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import type { Design } from "../objective/design.ts";
import { axisVariances } from "../objective/prior.ts";
import { whitened } from "../objective/whitened.ts";
import { MOST_NARROW_INPUTS } from "../objective/wide-tiles.ts";

export function residualsOf(block: Block, { link, laws }: Candidate): Float64Array[] {
  const fitted = fittedResponses(laws, block, evaluateLink(link, block.x).heads);
  return fitted.flatMap((own, i) => familyOf(laws[i]).residuals(laws[i], own));
}

/** Of unit variance. Ranks would blow up the fit's own small errors among residuals that nearly tie, so outliers are clipped. */
export function clippedFilter({ weights }: Block, residuals: Float64Array): Float64Array {
  const [low, high] = quantiles(residuals, [0.02, 0.98], weights);
  return standardFilter(
    residuals.map((value) => Math.max(low, Math.min(high, value))),
    weights,
  );
}

export function normalScores(values: Float64Array, weights: Float64Array | null): Float64Array {
  return midRanks(values, weights).map(normalQuantile);
}

/** Directional regression on the first `axes` coordinates. */
function slicedMatrix({ x, weights }: Block, residuals: readonly Float64Array[], axes: number): Matrix {
  const leading = axes < x.cols ? selectColumns(x, range(axes)) : x;
  const slices = Math.max(4, Math.min(10, Math.floor(x.rows / (4 * axes))));
  const total = matrix(leading.cols, leading.cols);
  for (const values of residuals) addScaled(total.data, directionalRegression(leading, values, weights, slices).data);
  return total;
}

/** An eigenvector's sign is arbitrary, but a start's must not be, or column order would steer the search. */
export function oriented({ x }: Block, direction: Float64Array): Float64Array {
  const lean = dot(
    apply(matrix(Math.min(8, x.rows), x.cols, x.data), direction),
    [1, 1.1, 1.3, 1.7, 1.9, 2.3, 2.9, 3.1],
  );
  return scale(normalise(direction), lean < 0 ? -1 : 1);
}

export const ROWS_FOR_EACH_AXIS = 10;

/** The number of leading axes whose second moments these rows can estimate, and that are cheap to form. */
export function reliableAxes({ x }: Block): number {
  return Math.min(x.cols, MOST_NARROW_INPUTS, Math.max(10, Math.floor(x.rows / ROWS_FOR_EACH_AXIS)));
}

/** Directional regression's top direction. */
export function slicedDirection(block: Block, residuals: readonly Float64Array[]): Float64Array {
  return leadingDirections(block, slicedMatrix(block, residuals, reliableAxes(block)), 1).data;
}

export const START_ACCURACY = { tolerance: 1e-6, steps: 40 };

/** The matrix may be on the first coordinates alone. */
export function leadingDirections(block: Block, candidateMatrix: Matrix, count: number): Matrix {
  const vectors = fromRows(rowsOf(topEigen(candidateMatrix, count, START_ACCURACY).vectors), block.x.cols);
  return fromRows(rowsOf(vectors).map((vector) => oriented(block, vector)));
}

/** Each target's weights on the axes, as ridge regression would have them, up to a factor. */
export function ridgeSlopes({ block, spectrum }: Problem, targets: readonly Float64Array[]): Float64Array[] {
  const noise = 0.01 / totalWeight(block.x.rows, block.weights);
  const kept = axisVariances(spectrum, 1).map((variance) => variance / (variance + noise));
  return targets.map((target) => times(combineRows(block.x, times(target, weightsOf(block))), kept));
}

/** The coordinates of a wide table along the directions found, and the first of its own, whitened together. */
function narrowed(block: Block, found: Matrix): Block {
  const along = multiplyTransposed(block.x, orthonormalise(found));
  const x = sideBySide([along, selectColumns(block.x, range(MOST_NARROW_INPUTS - along.cols))]);
  return { ...block, x: whitened(x, block.weights).coordinates };
}

/** The leading eigenvalues of the spectral matrix, padded with zeros where collinear inputs span too few axes. */
export function spectralValues({ block, width }: Design, constant: Candidate, found: Matrix): number[] {
  const first = blockRange(block, 0, Math.min(block.x.rows, 20_000));
  const rows = block.x.cols > MOST_NARROW_INPUTS ? narrowed(first, found) : first;
  const responses = residualsOf(rows, { ...constant, link: { ...constant.link, inputs: rows.x.cols } });
  const { values } = topEigen(slicedMatrix(rows, responses, rows.x.cols), 10, { tolerance: 1e-4, steps: 30 });
  return range(Math.min(10, width)).map((i) => Math.max(0, values[i] ?? 0));
}
