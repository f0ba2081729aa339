/** A subspace has no axes of its own. These are uncorrelated, and ordered by how fast the prediction changes along them. */

import { conditionalMeans, type PredictiveLaw, splitHeads } from "../../model/laws.ts";
import { evaluateLink, type Link, partsOf } from "../../model/link.ts";
import { cholesky, choleskySolve } from "../../numeric/cholesky.ts";
import { congruence } from "../../numeric/congruence.ts";
import { symmetricEigen } from "../../numeric/eigen.ts";
import { mapInPlace } from "../../numeric/elementwise.ts";
import {
  copyOf,
  fromRows,
  identity,
  type Matrix,
  rowRange,
  rowsOf,
  selectColumns,
  transpose,
} from "../../numeric/matrix.ts";
import { combineRows, gram, multiply, multiplyTransposed } from "../../numeric/products.ts";
import { Random } from "../../numeric/random.ts";
import { mean, variance } from "../../numeric/statistics.ts";
import { orthonormalise } from "../../numeric/subspace.ts";
import { addScaled, dot, norm, range, scale, sum } from "../../numeric/vector.ts";
import { rebased } from "../search/moves.ts";
import type { Fit } from "./posterior.ts";

export interface Axes {
  /** Orthonormal in the design's coordinates, strongest first. */
  readonly directions: Matrix;
  readonly areArbitrary: boolean;
}

const MOST_ROWS = 1500;
const STEP = 1e-3;

/** The conditional means at rows of coordinates, for a link whose directions are the identity. */
function meansAt(link: Link, laws: readonly PredictiveLaw[], z: Matrix): Matrix[] {
  return splitHeads(laws, evaluateLink(link, z).heads).map((heads, i) => conditionalMeans(laws[i], heads));
}

const spreadOf = (means: Matrix): number => sum(rowsOf(means).map((values) => variance(values))) || 1;

/** The link as a function of coordinates along these orthonormal directions, and rows of those coordinates. */
function along({ design, candidate }: Fit, directions: Matrix): { link: Link; z: Matrix; mixing: Matrix } {
  const mixing = multiplyTransposed(partsOf(candidate.link).directions, directions);
  const { x } = design.block;
  return {
    mixing,
    link: rebased(candidate.link, identity(directions.rows), mixing),
    z: multiplyTransposed(rowRange(x, 0, Math.min(x.rows, MOST_ROWS)), directions),
  };
}

export function principalDirections(fit: Fit, laws: readonly PredictiveLaw[]): Axes {
  const { directions } = partsOf(fit.candidate.link);
  const { rows: dimension, cols } = directions;
  // If a direction has shrunk to nothing, as when more were asked for than exist, any other completes the basis.
  const basis = rowRange(
    orthonormalise(fromRows([...rowsOf(directions), ...rowsOf(new Random().normalMatrix(dimension, cols))], cols)),
    0,
    dimension,
  );
  if (dimension < 2) return { directions: basis, areArbitrary: false };
  const { link, z, mixing } = along(fit, basis);
  const here = meansAt(link, laws, z);
  const slopes = fromRows(
    range(dimension).map((l) => {
      const moved = copyOf(z);
      for (let i = 0; i < z.rows; i++) moved.data[i * dimension + l] += STEP;
      return meansAt(link, laws, moved).flatMap((means, r) => [
        ...scale(addScaled(means.data, here[r].data, -1), 1 / Math.sqrt(spreadOf(here[r]))),
      ]);
    }),
  );
  const strength = multiplyTransposed(slopes, slopes);
  // A little of the information orders directions that act on the spread alone.
  const information = congruence(transpose(mixing), fit.candidate.information);
  addScaled(strength.data, information.data, (0.01 * norm(strength.data) + 1e-300) / (norm(information.data) || 1));
  const { values, vectors } = symmetricEigen(strength);
  const closeness = 1 - Math.max(0.15, Math.min(0.5, 6 / Math.sqrt(z.rows)));
  return {
    directions: multiply(vectors, basis),
    areArbitrary: values.some((value, l) => l > 0 && value > closeness * values[l - 1]),
  };
}

/** The share of the variance of `targets` that a smooth function of z explains. */
function explainedShare(z: Matrix, targets: readonly Matrix[]): number {
  const count = Math.min(8 + 8 * z.cols, Math.ceil(z.rows / 4));
  const random = new Random();
  const features = multiplyTransposed(z, random.normalMatrix(count, z.cols));
  const biases = random.normals(count);
  const slope = 0.8 / Math.sqrt(z.cols);
  for (let i = 0; i < features.data.length; i++) features.data[i] = slope * features.data[i] + biases[i % count];
  mapInPlace("mapTanh", features.data);
  const centre = combineRows(features, new Float64Array(z.rows).fill(1 / z.rows));
  const factor = cholesky(gram(features, { centre }), 1e-5 * z.rows) as Matrix;
  const explained = (values: Float64Array): number => {
    const level = mean(values);
    const moments = combineRows(
      features,
      values.map((value) => value - level),
    );
    return dot(moments, choleskySolve(factor, moments)) / z.rows;
  };
  return mean(targets.map((means) => sum(rowsOf(means).map(explained)) / spreadOf(means)));
}

/** What each direction adds to the fitted mean's variance, given those before it. The shares sum to 1. */
export function varianceShares(fit: Fit, laws: readonly PredictiveLaw[], directions: Matrix): number[] {
  if (directions.rows < 2) return range(directions.rows).map(() => 1);
  const { link, z } = along(fit, directions);
  const means = meansAt(link, laws, z);
  let reached = 0;
  return range(directions.rows).map((l) => {
    const before = reached;
    reached =
      l === directions.rows - 1
        ? 1
        : Math.max(before, Math.min(1, explainedShare(selectColumns(z, range(l + 1)), means)));
    return reached - before;
  });
}
