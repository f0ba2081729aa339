/**
 * The Fisher matrix of a tall table with many columns, without its cubic cost. Off the directions' span, whitened
 * inputs are nearly independent of the link, so there the matrix is nearly the coordinates' information times the identity.
 */

import type { Law } from "../../families/law.ts";
import type { Link } from "../../model/link.ts";
import { alongCoordinates, linkOf, partsOf } from "../../model/link.ts";
import { symmetricEigen } from "../../numeric/eigen.ts";
import type { Matrix } from "../../numeric/matrix.ts";
import { fromRows, identity, matrix, mirrorLower, rowRange, rowsOf, selectSquare } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { apply, combineRows, multiply, multiplyTransposed, transposeMultiply } from "../../numeric/products.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { offSpan } from "../../numeric/subspace.ts";
import { addScaled, range, scale, sum } from "../../numeric/vector.ts";
import { blockRange } from "../../table/encode/block.ts";
import type { Problem } from "./candidate.ts";
import type { Curvature } from "./curvature.ts";
import { curvatureFor, curvatureOf, joined } from "./curvature.ts";
import { likelihood } from "./likelihood.ts";

const LEAST_INPUTS = 40;
const LEAST_ROWS_FOR_EACH_INPUT = 15;
const CURVATURE_ROWS = 1000;

/** With more weights than this, the whole matrix is too slow for a search, however few the rows. */
const MOST_SEARCH_WEIGHTS = 400;
/** On inputs far from normal the whole matrix converges further. Past this many weights it costs more than the search. */
const MOST_EXACT_WEIGHTS = 800;

export function suitsKronecker({ block: { x } }: Problem, { dimension }: Link, exact: boolean): boolean {
  const weights = dimension * x.cols;
  if (exact) return weights > MOST_EXACT_WEIGHTS;
  const isTall = x.cols >= LEAST_INPUTS && x.rows >= LEAST_ROWS_FOR_EACH_INPUT * x.cols;
  return weights > (isTall ? 0 : MOST_SEARCH_WEIGHTS);
}

/** The exact Fisher matrix of the link as a function of its own coordinates, and those coordinates' information. */
export function withinSpan(
  problem: Problem,
  link: Link,
  laws: readonly Law[],
  rows = CURVATURE_ROWS,
): { inner: Curvature; information: Matrix } {
  const { block } = problem;
  const { dimension } = link;
  const parts = partsOf(link);
  const first = blockRange(block, 0, Math.min(block.x.rows, rows));
  // A last input of ones, with no weight on it, stands for any input off the span.
  const x = multiplyTransposed(first.x, fromRows([...rowsOf(parts.directions), []], link.inputs));
  for (let i = 0; i < x.rows; i++) x.data[i * x.cols + dimension] = 1;
  const padded = linkOf({ ...parts, directions: rowRange(identity(dimension + 1), 0, dimension) });
  const curvature = curvatureFor(problem, { link: padded, laws });
  const { fisher, headBlocks } = likelihood({ ...first, x }, padded, laws, {
    curvature: { ...curvature, rows: Math.max(x.rows, curvature.rows) },
  });
  const coverage = totalWeight(block.x.rows, block.weights) / totalWeight(x.rows, first.weights);
  for (const { data } of [mirrorLower(fisher), ...headBlocks]) scale(data, coverage);
  const ones = range(dimension).map((l) => l * x.cols + dimension);
  const others = range(fisher.rows).filter((i) => !ones.includes(i));
  return {
    inner: curvatureOf(alongCoordinates(link), { fisher: selectSquare(fisher, others), headBlocks }, curvature.single),
    information: selectSquare(fisher, ones),
  };
}

export function kroneckerCurvature(problem: Problem, link: Link, laws: readonly Law[]): Curvature {
  const { dimension, inputs } = link;
  const { directions } = partsOf(link);
  const { inner, information } = withinSpan(problem, link, laws);
  const { values, vectors } = symmetricEigen(information);
  const squares = matrix(
    dimension,
    inputs,
    directions.data.map((weight) => weight * weight),
  );
  const [weights, mixings] = [dimension * inputs, dimension * dimension];

  const innerPrecisions = (precisions: Float64Array): Float64Array => {
    const along = apply(squares, precisions.subarray(0, inputs));
    return joined([...range(dimension).map(() => along), precisions.subarray(weights)]);
  };
  /** The posterior variance along each of the information's axes, for each input. */
  const variancesOf = (precisions: Float64Array, damping: number): Matrix =>
    matrix(
      dimension,
      inputs,
      precisions
        .subarray(0, weights)
        .map((precision, i) => 1 / (precision + damping + Math.max(0, values[Math.floor(i / inputs)]))),
    );

  return {
    information,
    headsOccam: inner.headsOccam,
    diagonal: () =>
      joined([
        directions.data.map((_, i) => information.data[Math.floor(i / inputs) * (dimension + 1)]),
        inner.diagonal().subarray(mixings),
      ]),
    spread(precisions) {
      const within = inner.spread(innerPrecisions(precisions));
      if (!within) return null;
      const variances = variancesOf(precisions, 0);
      const inSpan = combineRows(squares, new Float64Array(dimension).fill(1));
      const narrowing = variances.data.map((variance, i) => (inSpan[i % inputs] - 1) * log(variance * precisions[i]));
      const shares = matrix(
        dimension,
        dimension,
        vectors.data.map((value) => value * value),
      );
      const across = transposeMultiply(shares, variances).data.map(
        (variance, i) => (1 - inSpan[i % inputs]) * variance,
      );
      addScaled(across, multiply(matrix(dimension, dimension, within.variances.subarray(0, mixings)), squares).data);
      return {
        variances: joined([across, within.variances.subarray(mixings)]),
        occam: within.occam + 0.5 * sum(narrowing),
      };
    },
    solver(precisions, damping) {
      const solveWithin = inner.solver(innerPrecisions(precisions), damping);
      if (!solveWithin) return null;
      const variances = variancesOf(precisions, damping).data;
      return (vector) => {
        const slopes = matrix(dimension, inputs, vector.subarray(0, weights));
        const within = solveWithin(joined([multiplyTransposed(slopes, directions).data, vector.subarray(weights)]));
        const rotated = multiply(vectors, offSpan(slopes, directions));
        for (let i = 0; i < weights; i++) rotated.data[i] *= variances[i];
        const step = offSpan(transposeMultiply(vectors, rotated), directions).data;
        addScaled(step, multiply(matrix(dimension, dimension, within.subarray(0, mixings)), directions).data);
        return joined([step, within.subarray(mixings)]);
      };
    },
  };
}
