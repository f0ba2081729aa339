/** From the moments under one or more filters to the eigenvectors of E[filter (z z' - I)] that stand above the noise. */
import { congruence } from "../../numeric/congruence.ts";
import { type Eigen, symmetricEigen } from "../../numeric/eigen.ts";
import { InputError } from "../../numeric/errors.ts";
import { addToDiagonal, fromRows, type Matrix, matrix, rowsOf, selectRows } from "../../numeric/matrix.ts";
import { gram, multiply } from "../../numeric/products.ts";
import { mean, variance, type Weights } from "../../numeric/statistics.ts";
import { topEigen } from "../../numeric/top-eigen.ts";
import { addScaled, orderOf, pick, range, scale } from "../../numeric/vector.ts";
import type { MomentSums } from "../../passes/moments.ts";
import { aboutMean } from "./filtered-pass.ts";
import { MOST_DENSE } from "./implicit.ts";
import { filterEdge, inflation, kurtoses, leadingCount, wishartEdge } from "./noise.ts";
import { eigenCount, type Finding, type Frame, type Problem } from "./problem.ts";

export function whitened(problem: Problem, frame: Frame, moments: MomentSums): Matrix {
  const offset = addScaled(frame.centre.slice(), problem.centre, -1);
  const { square, level } = aboutMean(moments, offset, frame.weight);
  const result = congruence(frame.transform, square);
  if (!result.data.every(Number.isFinite)) {
    throw new InputError("The response times a squared input is too large to compute; use smaller units.");
  }
  addToDiagonal(result, -level);
  return result;
}

const KRYLOV = { steps: 30 };
const FEW = 2;

/** The `count` eigenpairs at the top of the spectrum, or with `sign` -1 at its bottom. */
function oneEnd(a: Matrix, sign: number, count: number): Eigen {
  const { values, vectors } = topEigen({ ...a, data: scale(a.data.slice(), sign) }, count, KRYLOV);
  return { values: scale(values, sign), vectors };
}

/** The eigenpairs that are largest, and those that are furthest beyond the noise edge on their side. */
function bothEnds(a: Matrix, upper: number, lower: number, count: number): Eigen {
  const sign = upper > lower ? 1 : -1;
  // The side with the nearer edge holds only small eigenvalues, unless they are signal.
  const few = oneEnd(a, -sign, FEW);
  const near = Math.abs(few.values[FEW - 1]) > Math.min(upper, lower) ? oneEnd(a, -sign, count) : few;
  const far = oneEnd(a, sign, count);
  return {
    values: Float64Array.of(...far.values, ...near.values),
    vectors: fromRows([...rowsOf(far.vectors), ...rowsOf(near.vectors)]),
  };
}

type Ranking = "height" | "magnitude";

/** Eigenpairs, and each one's size in units of its noise edge. */
interface Spectrum extends Eigen {
  readonly heights: Float64Array;
}

function oneFilter(
  a: Matrix,
  values: Float64Array,
  weights: Weights,
  { rank, rows }: Frame,
  count: number,
  rankBy: Ranking,
): Spectrum {
  const level = mean(values, weights);
  const [upper, lower] = [1, -1].map((sign) =>
    filterEdge(
      values.map((value) => sign * (value - level)),
      weights,
      rank,
      rows,
    ),
  );
  let eigen: Eigen;
  if (a.rows <= Math.max(MOST_DENSE, 4 * count)) eigen = symmetricEigen(a);
  else if (rankBy === "height") eigen = bothEnds(a, upper, lower, count);
  else eigen = topEigen(a, count, { ...KRYLOV, order: "magnitude" });
  return { ...eigen, heights: eigen.values.map((value) => (value > 0 ? value / upper : -value / lower) || 0) };
}

/** The filters are joined by the sum of their matrices' squares, each in units of its own edge. */
function severalFilters(
  matrices: Matrix[],
  values: Float64Array[],
  weights: Weights,
  frame: Frame,
  count: number,
): Spectrum {
  const joined = matrix(frame.rank, frame.rank);
  matrices.forEach((a, j) => {
    const spread = variance(values[j], weights);
    if (spread > 0) addScaled(joined.data, gram(a).data, 1 / spread);
  });
  // Filters that move together share their noise, so the edge is that for copies of one.
  const edge = (matrices.length * wishartEdge(frame.rank, frame.rank, 3)) / frame.rows;
  const eigen = topEigen(joined, count);
  return { ...eigen, heights: eigen.values.map((value) => Math.sqrt(Math.max(0, value) / edge)) };
}

export function conclude(
  problem: Problem,
  frame: Frame,
  matrices: Matrix[],
  values: Float64Array[],
  weights: Weights,
  rankBy: Ranking,
): Finding {
  const count = eigenCount(problem, frame.rank);
  const spectrum =
    matrices.length === 1
      ? oneFilter(matrices[0], values[0], weights, frame, count, rankBy)
      : severalFilters(matrices, values, weights, frame, count);
  const byMagnitude = orderOf(spectrum.values.map((value) => -Math.abs(value))).slice(0, count);
  const order =
    rankBy === "magnitude" ? byMagnitude : orderOf(spectrum.heights.map((height) => -height)).slice(0, count);
  const axes = multiply(selectRows(spectrum.vectors, order), frame.transform);
  const heights = pick(spectrum.heights, order);
  const above = heights.findLastIndex((height) => height > 1) + 1;
  const tails = above > 0 ? kurtoses(problem, frame.leftOut, selectRows(axes, range(above))) : [];
  return {
    frame,
    axes,
    significant: leadingCount(tails.map((kurtosis, k) => heights[k] ** 2 > inflation(kurtosis))),
    eigenvalues: pick(spectrum.values, byMagnitude),
  };
}
