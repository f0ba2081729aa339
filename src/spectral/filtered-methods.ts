/** Eigenvectors of E[filter (z z' - I)] for a filter that is given: a threshold, a caller's function, or pHd's residual. */
import { type Eigen, symmetricEigen } from "../numeric/eigen.ts";
import { InputError } from "../numeric/errors.ts";
import { addToDiagonal, fromRows, type Matrix, matrix, rowsOf, selectRows } from "../numeric/matrix.ts";
import { apply, combineRows, congruence, gram, multiply, multiplyTransposed } from "../numeric/products.ts";
import { mean, totalWeight, variance, type Weights } from "../numeric/statistics.ts";
import { topEigen } from "../numeric/top-eigen.ts";
import { addScaled, dot, orderOf, pick, range, sum } from "../numeric/vector.ts";
import { type MomentSums, sumMoments, totalMoments, typicalValues } from "../passes/moments.ts";
import type { Block } from "../table/block.ts";
import { withinFences } from "../table/fences.ts";
import { aboutMean, type FixedFilter, filteredMomentsPass, filterValues, type Residual } from "./filtered-pass.ts";
import { MOST_DENSE } from "./implicit.ts";
import { chiSquareTests, filterEdge, inflation, kurtoses, leadingCount, wishartEdge } from "./noise.ts";
import { eigenCount, type Finding, type Frame, frameOf, type Problem } from "./problem.ts";
import { slicedMomentsPass } from "./slices.ts";
import { cutAt } from "./slicing.ts";
import { responseFences, targetsOf, wildResponseWarnings, withinResponseFences } from "./targets.ts";

function whitened(problem: Problem, frame: Frame, moments: MomentSums): Matrix {
  const offset = addScaled(frame.centre.slice(), problem.centre, -1);
  const { square, level } = aboutMean(moments, offset, frame.weight);
  const result = congruence(frame.transform, square);
  if (!result.data.every(Number.isFinite)) {
    throw new InputError("The response times a squared input is too large to compute; use smaller units.");
  }
  addToDiagonal(result, -level);
  return result;
}

/** At least the `count` eigenpairs at each end of the spectrum. */
function bothEnds(a: Matrix, count: number): Eigen {
  if (a.rows <= Math.max(MOST_DENSE, 4 * count)) return symmetricEigen(a);
  const high = topEigen(a, count, { steps: 30 });
  const low = topEigen(
    matrix(
      a.rows,
      a.cols,
      a.data.map((value) => -value),
    ),
    count,
    { steps: 30 },
  );
  return {
    values: Float64Array.of(...high.values, ...low.values.map((value) => -value)),
    vectors: fromRows([...rowsOf(high.vectors), ...rowsOf(low.vectors)]),
  };
}

/** Eigenpairs, and each one's size in units of its noise edge. */
interface Spectrum extends Eigen {
  readonly heights: Float64Array;
}

function oneFilter(a: Matrix, values: Float64Array, weights: Weights, { rank, rows }: Frame, count: number): Spectrum {
  const level = mean(values, weights);
  const [upper, lower] = [1, -1].map((sign) =>
    filterEdge(
      values.map((value) => sign * (value - level)),
      weights,
      rank,
      rows,
    ),
  );
  const eigen = bothEnds(a, count);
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

function conclude(
  problem: Problem,
  frame: Frame,
  matrices: Matrix[],
  values: Float64Array[],
  weights: Weights,
  rankBy: "height" | "magnitude",
): Finding {
  const count = eigenCount(problem, frame.rank);
  const spectrum =
    matrices.length === 1
      ? oneFilter(matrices[0], values[0], weights, frame, count)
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

/** A threshold is a step function, so three slices give its moments and the plain ones for one Gram matrix. */
async function thresholdMoments({ dataset, centre, fences, task }: Problem, threshold: number): Promise<MomentSums[]> {
  const slicing = cutAt(Float64Array.of(-threshold, threshold * (1 - Number.EPSILON / 2)));
  const all = await dataset.run(slicedMomentsPass, { centre, fences, slicing, pooled: false }, task);
  const signs = fromRows([
    [1, 0, 1],
    [0, 0, 0],
  ]);
  const filtered = {
    weights: apply(signs, all.weights),
    sums: multiply(signs, all.sums),
    squares: multiply(signs, all.squares),
  };
  return [{ ...all, ...filtered }, all];
}

/** Filtered PCA (Chen, Klivans and Meka 2020). Directions are ranked by how far they stand out of their side of the noise. */
export async function fixedFilter(problem: Problem, filter: FixedFilter): Promise<Finding> {
  const { dataset, centre, fences, task } = problem;
  const values = filterValues(dataset.sample, filter);
  if (values.every((column) => column.every((value) => value === column[0]))) {
    const remedy = "threshold" in filter ? "Choose a threshold within the range of |y|." : "It must vary with y.";
    throw new InputError(
      `The filter has the same value in every row${dataset.isWhole ? "" : " of the sample"}. ${remedy}`,
    );
  }
  const pass = { ...filteredMomentsPass, local: typeof filter === "function" };
  const moments =
    "threshold" in filter && values.length === 1
      ? await thresholdMoments(problem, filter.threshold)
      : (await dataset.run(pass, { centre, fences, filter, responseFences: null, plain: true }, task)).moments;
  const frame = frameOf(problem, moments[values.length]);
  const matrices = values.map((_, j) => whitened(problem, frame, moments[j]));
  return conclude(problem, frame, matrices, values, dataset.sample.weights, "height");
}

/** The least-squares lines of the targets, from the moments of (x, targets). */
function lines(problem: Problem, sums: MomentSums, centre: Float64Array, { transform }: Frame): Residual {
  const { mean, covariance } = totalMoments(sums, centre);
  const inputs = transform.cols;
  const crossed = fromRows(
    rowsOf(covariance)
      .slice(inputs)
      .map((values) => values.subarray(0, inputs)),
  );
  const slopes = multiply(multiplyTransposed(crossed, transform), transform);
  return { classes: problem.classes, slopes, meanInputs: mean.slice(0, inputs), meanTargets: mean.slice(inputs) };
}

/**
 * A stream's line comes from its sample. The residuals of all the rows then have a small linear
 * part, which skewed inputs would turn into false curvature; the sample tells how much.
 */
function removeLinearPart(problem: Problem, frame: Frame, sample: Block, moments: MomentSums, a: Matrix): void {
  const { transform, centre, weight } = frame;
  const level = (moments.weights[0] - moments.weights[1]) / weight;
  const crossed = combineRows(moments.sums, Float64Array.of(1 / weight, -1 / weight));
  addScaled(addScaled(crossed, centre, -level), problem.centre, level);
  const slopes = multiply(multiplyTransposed(fromRows([crossed]), transform), transform);
  const scores = multiplyTransposed(sample.x, slopes).data;
  const middle = mean(scores, sample.weights);
  const total = totalWeight(scores.length, sample.weights);
  const weights = scores.map((score, i) => ((score - middle) * (sample.weights?.[i] ?? 1)) / total);
  addScaled(a.data, congruence(transform, gram(sample.x, { weights, centre })).data, -1);
}

/** Principal Hessian directions (Li 1992) of the residuals of a linear fit. Blind to a link without curvature. */
export async function phd(problem: Problem): Promise<Finding> {
  const { dataset, fences, classes, task } = problem;
  const limits = responseFences(dataset.sample, classes);
  const tame = withinResponseFences(dataset.sample, limits);
  const regression = { ...tame, y: targetsOf(tame.y, classes) };
  const centre = Float64Array.of(...problem.centre.subarray(0, tame.x.cols), ...typicalValues(regression, ["y"]));
  const sampleSums = sumMoments(regression, { centre, fences });
  const sampleFrame = frameOf({ ...problem, centre }, sampleSums);
  const filter = lines(problem, sampleSums, centre, sampleFrame);

  const parameters = { centre: problem.centre, fences, filter, responseFences: limits, plain: !dataset.isWhole };
  const { moments, wild } = await dataset.run(filteredMomentsPass, parameters, task);
  const sample = sampleSums.leftOut > 0 ? withinFences(tame, fences) : tame;
  const values = filterValues(sample, filter);
  const frame = dataset.isWhole ? sampleFrame : frameOf(problem, moments[values.length]);
  const matrices = values.map((_, j) => whitened(problem, frame, moments[j]));
  if (!dataset.isWhole)
    for (const [j, a] of matrices.entries()) removeLinearPart(problem, frame, sample, moments[j], a);

  const finding = conclude(problem, frame, matrices, values, sample.weights, "magnitude");
  const { rank, rows } = frame;
  const spread = (variance(values[0], sample.weights) * rows) / (rows - 1);
  const squares = Float64Array.from(finding.eigenvalues, (value) => value * value);
  const tests = chiSquareTests(squares.length, (k) => [
    (rows * (dot(matrices[0].data, matrices[0].data) - sum(squares.subarray(0, k)))) / (2 * spread),
    ((rank - k) * (rank - k + 1)) / 2,
  ]);
  const testable = matrices.length === 1 && !frame.exactLine && spread > 0;
  return { ...finding, tests: testable ? tests : undefined, warnings: wildResponseWarnings(wild) };
}
