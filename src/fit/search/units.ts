/** Where a link's new units begin: those of an even pool that best fit what it has left unexplained. */

import { partsOf } from "../../model/link.ts";
import { mapInPlace } from "../../numeric/elementwise.ts";
import {
  addToDiagonal,
  fromRows,
  type Matrix,
  matrix,
  row,
  rowsOf,
  sideBySide,
  transpose,
} from "../../numeric/matrix.ts";
import { exp, log } from "../../numeric/portable.ts";
import { gram, multiplyTransposed } from "../../numeric/products.ts";
import { normalQuantile } from "../../numeric/special.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { addScaled, dot, normalise, range, scale, sum } from "../../numeric/vector.ts";
import { blockRange } from "../../table/encode/block.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import { isVarying, withHidden } from "./moves.ts";
import { clippedFilter, residualsOf } from "./residuals.ts";

/** Points that fill the unit cube evenly, by steps in the powers of a generalised golden ratio (Roberts 2018). */
function evenPoints(count: number, dimension: number): number[][] {
  let rate = 1;
  for (let i = 0; i < 40; i++) rate = log(1 + exp(rate)) / (dimension + 1);
  const steps = range(dimension).map((j) => exp(-rate * (j + 1)));
  return range(count).map((i) => steps.map((step) => (0.5 + (i + 1) * step) % 1));
}

/** Units of every slant, place and steepness. */
function pool(count: number, dimension: number): Matrix {
  return fromRows(
    evenPoints(count, dimension + 2).map(([place, steepness, ...slant]) =>
      scale(
        Float64Array.of(...normalise(Float64Array.from(slant, normalQuantile)), normalQuantile(place)),
        0.2 * exp(2.3 * steepness),
      ),
    ),
  );
}

/** The chi-square that a unit of slope 1 must gain where all is noise. Steep units fit noise, and the link keeps their shape. */
const ROUGHNESS_COST = 100;

/** Stepwise regression on the Gram matrix of the `offered` units, the terms already in use and the targets, in that order. */
function bestFew(moments: Matrix, offered: Matrix, targetCount: number, count: number, share: number): Float64Array[] {
  const size = moments.rows;
  const open = new Set(range(offered.rows));
  const targets = range(size).slice(size - targetCount);
  const squaresOf = (i: number): number => moments.data[i * size + i];
  const whole = sum(targets.map(squaresOf));
  const take = (pivot: number, rest: Iterable<number>): void => {
    const along = row(moments, pivot);
    for (const i of [...rest, ...targets]) addScaled(row(moments, i), along, -along[i] / along[pivot]);
  };
  for (let used = targets[0] - 1; used >= offered.rows; used--) take(used, range(used));
  return range(count).map(() => {
    const left = (share * sum(targets.map(squaresOf))) / whole;
    const gainOf = (i: number): number => {
      const [covariances, slopes] = [row(moments, i).subarray(targets[0]), row(offered, i).subarray(0, -1)];
      return dot(covariances, covariances) / squaresOf(i) - ROUGHNESS_COST * left * left * left * dot(slopes, slopes);
    };
    const [{ i: best }] = [...open].map((i) => ({ i, gain: gainOf(i) })).sort((a, b) => b.gain - a.gain);
    open.delete(best);
    take(best, open);
    return row(offered, best);
  });
}

/** The same function with `count` more units. The larger the `share` of the response that may be noise, the gentler they are. */
export function withUnits(problem: Problem, candidate: Candidate, count: number, share = 1): Candidate {
  const { link } = candidate;
  if (count === 0) return candidate;
  const block = blockRange(problem.block, 0, Math.min(problem.block.x.rows, 500));
  const { rows } = block.x;
  const { directions, hidden } = partsOf(link);
  const offered = pool(count + 24 * Math.min(4, link.dimension), link.dimension);
  const z = sideBySide([multiplyTransposed(block.x, directions), matrix(rows, 1, new Float64Array(rows).fill(1))]);
  const values = multiplyTransposed(z, fromRows([offered, hidden].flatMap(rowsOf)));
  mapInPlace("mapTanh", values.data);
  const residuals = residualsOf(block, candidate);
  const sizes = isVarying(candidate) ? residuals.map((own) => own.map(Math.abs)) : [];
  const targets = fromRows([...residuals, ...sizes].map((own) => clippedFilter(block, own)));
  const moments = gram(sideBySide([values, z, transpose(targets)]), { weights: block.weights });
  addToDiagonal(moments, 1e-3 * totalWeight(rows, block.weights));
  return withHidden(candidate, bestFew(moments, offered, targets.rows, count, share));
}
