/**
 * Filtered PCA with too few rows to whiten: whitening would make every row look alike. The
 * covariance is shrunk towards the identity, filters are fixed, and shuffling y shows the noise.
 */
import { cholesky, invertLower } from "../numeric/cholesky.ts";
import { counted } from "../numeric/format.ts";
import { fromRows, type Matrix, rowsOf, transpose } from "../numeric/matrix.ts";
import { combineRows, gram, multiply, multiplyTransposed } from "../numeric/products.ts";
import { Random } from "../numeric/random.ts";
import { normalQuantile } from "../numeric/special.ts";
import { mean, midRanks, totalWeight, variance, type Weights } from "../numeric/statistics.ts";
import { projectOff } from "../numeric/subspace.ts";
import { extendBasis, topEigen } from "../numeric/top-eigen.ts";
import { dot, pick, range, scale } from "../numeric/vector.ts";
import { withinFences } from "../sample/fences.ts";
import { perDeviation } from "../sample/sample.ts";
import { standardise } from "../sample/standardise.ts";
import type { Block } from "../table/encode/block.ts";
import { type FixedFilter, filterValues } from "./moments/filtered-pass.ts";
import {
  asRow,
  eigenCount,
  type Finding,
  MOST_DIRECTIONS,
  type Problem,
  requireDirections,
} from "./moments/problem.ts";
import { columnsOf, targetsOf } from "./moments/targets.ts";

function inverseFactor(a: Matrix, ridge: number): Matrix {
  const factor = cholesky(a, ridge);
  if (!factor) throw new RangeError("inverseFactor: the matrix is not finite");
  return invertLower(factor);
}

/** Scores of the rows in at most as many coordinates as there are rows, and the way back to the columns. */
function shrunkScores(
  standard: Matrix,
  weights: Weights,
  ridge: number,
): { scores: Matrix; toColumns(vectors: Matrix): Matrix } {
  const { rows, cols } = standard;
  const basis = cols > rows ? multiply(inverseFactor(gram(transpose(standard)), 1e-9 * cols), standard) : null;
  const reduced = basis ? multiplyTransposed(standard, basis) : standard;
  const covariance = gram(reduced, { weights });
  scale(covariance.data, 1 / totalWeight(rows, weights));
  const transform = inverseFactor(covariance, ridge);
  return {
    scores: multiplyTransposed(reduced, transform),
    toColumns: (vectors) => (basis ? multiply(multiply(vectors, transform), basis) : multiply(vectors, transform)),
  };
}

interface Filter {
  readonly values: Float64Array;
  readonly order: 1 | 2;
}

/** Normal scores for the first-order term, and 1 - 1/m(y) for a response that rises, or falls, with z². */
function defaultFilters({ y, weights }: Block, classes: readonly number[]): Filter[] {
  return columnsOf(targetsOf(y, classes)).flatMap((target): Filter[] => {
    const ranks = midRanks(target, weights);
    const optimal = (rank: number): number => 1 - 1 / (0.1 + 0.9 * normalQuantile((1 + rank) / 2) ** 2);
    return [
      { order: 1, values: ranks.map(normalQuantile) },
      { order: 2, values: ranks.map(optimal) },
      { order: 2, values: ranks.map((rank) => optimal(1 - rank)) },
    ];
  });
}

/** The top eigenpairs, off the directions found, of b b' for b = E[filter s], or of E[filter s s']. */
function spectrum(scores: Matrix, weights: Weights, { values, order }: Filter, found: Float64Array[], count: number) {
  const level = mean(values, weights);
  const divisor = totalWeight(values.length, weights) * (Math.sqrt(variance(values, weights)) || 1);
  const factors = values.map((value, i) => ((value - level) * (weights?.[i] ?? 1)) / divisor);
  if (order === 1) {
    const slope = projectOff(combineRows(scores, factors), found);
    return { values: Float64Array.of(dot(slope, slope)), vectors: asRow(slope) };
  }
  const offFound = (vectors: Matrix): Matrix =>
    fromRows(rowsOf(vectors).map((vector) => projectOff(vector.slice(), found)));
  const times = (vectors: Matrix): Matrix => {
    const along = multiplyTransposed(offFound(vectors), scores);
    for (let at = 0; at < along.data.length; at++) along.data[at] *= factors[at % scores.rows];
    return offFound(multiply(along, scores));
  };
  return topEigen({ size: scores.cols, times }, count, { steps: 20, tolerance: 1e-3 });
}

export async function fewRows(problem: Problem, filter: FixedFilter | null): Promise<Finding> {
  const { dataset, fences, classes, dims = 0, seed, task } = problem;
  // With many columns most rows may hold some extreme value, and then that is no sign of an error.
  const inside = withinFences(dataset.sample, fences);
  const block = inside.x.rows >= 0.9 * dataset.sample.x.rows ? inside : dataset.sample;
  const { weights } = block;
  const { x, deviations } = standardise(block);
  const constant = range(x.cols).filter((j) => deviations[j] === 0);
  const varying = x.cols - constant.length;
  const rank = Math.min(x.rows - 1, varying);
  requireDirections(problem, rank);
  const { scores, toColumns } = shrunkScores(x, weights, (varying * problem.unit) / totalWeight(x.rows, weights));

  const filters: Filter[] = filter
    ? filterValues(block, filter).map((values) => ({ values, order: 2 }))
    : defaultFilters(block, classes);
  const random = new Random(seed);
  const noise: { level: number; spread: number }[] = [];
  for (const { values, order } of filters) {
    const draws: number[] = [];
    while (draws.length < (order === 1 ? 100 : 12)) {
      draws.push(
        spectrum(scores, weights, { order, values: pick(values, random.shuffle(range(x.rows))) }, [], 1).values[0],
      );
      await task.checkpoint();
    }
    noise.push({ level: mean(draws), spread: Math.sqrt(variance(draws)) });
  }

  const found: Float64Array[] = [];
  const eigenvalues: number[] = [];
  while (found.length < Math.min(rank, problem.dims ?? MOST_DIRECTIONS)) {
    const [best] = filters
      .map((each, j) => ({ ...spectrum(scores, weights, each, found, 1), ...noise[j], order: each.order }))
      .map((each) => ({
        ...each,
        excess: (each.values[0] - each.level) / each.spread / (each.order === 1 ? 3.5 : 5) || 0,
      }))
      .sort((a, b) => b.excess - a.excess);
    if ((!(best.excess > 1) && found.length >= dims) || extendBasis(found, [best.vectors.data]).length === 0) break;
    eigenvalues.push(best.excess > 1 ? best.values[0] : Number.NaN);
  }
  const significant = eigenvalues.filter(Number.isFinite).length;
  const last = filters[filters.length - 1];
  const rest = spectrum(scores, weights, last, found.slice(0, significant), eigenCount(problem, rank));
  extendBasis(found, rowsOf(rest.vectors));
  const axes = perDeviation(toColumns(fromRows(found)), deviations);
  const source = dataset.isWhole ? counted(x.rows, "row") : `a sample of ${counted(x.rows, "row")}`;
  return {
    frame: { deviations, constant, collinear: [], leftOut: dataset.sample.x.rows - x.rows, exactLine: null },
    axes,
    significant,
    eigenvalues: [...eigenvalues.filter(Number.isFinite), ...rest.values],
    warnings: [
      `With ${source} for ${counted(x.cols, "column")}, the directions come from a regularised filtered PCA, and are rough.`,
    ],
  };
}
