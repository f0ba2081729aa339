/** The posterior's precision matrix: how it is estimated, and solving with it. */

import { familyOf } from "../../families/law.ts";
import type { Link } from "../../model/link.ts";
import { cholesky, choleskySolve, inverseDiagonal, logDeterminant } from "../../numeric/cholesky.ts";
import { sumOfLogs } from "../../numeric/elementwise.ts";
import {
  copyOf,
  diagonal,
  fromRows,
  type Matrix,
  matrix,
  mirrorLower,
  row,
  selectSquare,
  transpose,
} from "../../numeric/matrix.ts";
import { gram } from "../../numeric/products.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { range, sum } from "../../numeric/vector.ts";
import type { Candidate, Problem } from "./candidate.ts";
import { type CurvatureRequest, fisherSize, type Information } from "./information.ts";
import { keepingOrthonormal, type Solve } from "./orthonormal.ts";

/** Single precision lets rounding steer the search a little, so only fits that are large enough to need its speed use it. */
const LEAST_SINGLE_PRODUCTS = 5e6;

/** The matrix is kept whole for so many factors of the heads' information, and for more while their square times the rows is small. */
const MOST_WHOLE = { factors: 4, work: 20_000 };

export function curvatureFor({ block }: Problem, { link, laws }: Pick<Candidate, "link" | "laws">): CurvatureRequest {
  const factors = sum(laws.map((law) => familyOf(law).factors(law).length));
  const form = factors > MOST_WHOLE.factors && factors ** 2 * block.x.rows > MOST_WHOLE.work ? "blocks" : undefined;
  const size = fisherSize(link, { form });
  const rows = Math.max(800, 3 * size);
  // Single precision's rounding must not exceed the priors, or it would count as information.
  const single =
    size * size * Math.min(rows, block.x.rows) > LEAST_SINGLE_PRODUCTS &&
    totalWeight(block.x.rows, block.weights) * Math.max(...laws.map((law) => familyOf(law).sharpness(law))) < 5e6;
  return { rows, single, form };
}

/** The Cholesky factor of the posterior precision. Its diagonal is raised just enough to outweigh rounding. */
export function posteriorFactor(fisher: Matrix, precisions: Float64Array, single: boolean, damping = 0): Matrix | null {
  const information = diagonal(fisher);
  for (let slack = single ? 3e-7 : 1e-15; slack < 1; slack *= 30) {
    const factor = cholesky(
      fisher,
      information.map((value, i) => precisions[i] + damping + slack * value),
    );
    if (factor) return factor;
  }
  return null;
}

/** What a Gaussian posterior says of each parameter, and of the evidence. */
export interface Spread {
  readonly variances: Float64Array;
  /** The log of the prior's volume over the posterior's. */
  readonly occam: number;
}

/** A Fisher matrix, to which each method adds a prior with these precisions. Null means not positive definite. */
export interface Curvature {
  /** dimension x dimension: how sharply the likelihood responds to each coordinate. */
  readonly information: Matrix;
  diagonal(): Float64Array;
  spread(precisions: Float64Array): Spread | null;
  /** The part of `occam` that the heads' weights, with these precisions, would have if all else were known. */
  headsOccam(precisions: Float64Array): number;
  solver(precisions: Float64Array, damping: number): Solve | null;
}

function occamOf(factor: Matrix, precisions: Float64Array): number {
  return 0.5 * (logDeterminant(factor) - sumOfLogs(precisions));
}

/** The mean of the diagonal of each pair of directions' block. */
function coordinateInformation({ dimension, inputs }: Link, fisher: Matrix): Matrix {
  const information = matrix(dimension, dimension);
  for (let l = 0; l < dimension; l++) {
    for (let k = 0; k <= l; k++) {
      for (let j = 0; j < inputs; j++)
        information.data[l * dimension + k] += fisher.data[(l * inputs + j) * fisher.cols + k * inputs + j] / inputs;
    }
  }
  return mirrorLower(information);
}

/** The factor of the same matrix with `changes` added to the end of its diagonal. The columns before those stay. */
function refactorEnd(factor: Matrix, changes: Float64Array): Matrix | null {
  const size = factor.rows;
  const start = size - changes.length;
  const corner = fromRows(range(changes.length).map((i) => row(factor, start + i).subarray(start)));
  const changed = cholesky(gram(transpose(corner)), changes);
  if (!changed) return null;
  const result = copyOf(factor);
  for (let i = 0; i < changed.rows; i++) row(result, start + i).set(row(changed, i), start);
  return result;
}

function denseCurvature(link: Link, fisher: Matrix, single: boolean): Curvature {
  const weights = link.dimension * link.inputs;
  let undamped: { factor: Matrix; precisions: Float64Array } | null = null;
  // Damping that is less than the directions' prior matters only to the link, whose parameters come last.
  const reused = (precisions: Float64Array, damping: number): Matrix | null => {
    if (!undamped || 2 * weights < fisher.rows) return null;
    const before = undamped.precisions;
    for (let i = 0; i < link.inputs; i++) if (precisions[i] !== before[i] || damping > precisions[i]) return null;
    const changes = precisions.subarray(weights).map((precision, i) => precision + damping - before[weights + i]);
    return refactorEnd(undamped.factor, changes);
  };
  return {
    information: coordinateInformation(link, fisher),
    diagonal: () => diagonal(fisher),
    spread(precisions) {
      const factor = posteriorFactor(fisher, precisions, single);
      if (!factor) return null;
      undamped = { factor, precisions };
      return { variances: inverseDiagonal(factor), occam: occamOf(factor, precisions) };
    },
    headsOccam(precisions) {
      const own = range(fisher.rows).slice(-precisions.length);
      const factor = posteriorFactor(selectSquare(fisher, own), precisions, single);
      return factor ? occamOf(factor, precisions) : 0;
    },
    solver(precisions, damping) {
      const factor = reused(precisions, damping) ?? posteriorFactor(fisher, precisions, single, damping);
      if (!factor) return null;
      return (vector) => choleskySolve(factor, vector);
    },
  };
}

export function joined(parts: readonly Float64Array[]): Float64Array {
  const whole = new Float64Array(sum(parts.map(({ length }) => length)));
  let end = 0;
  for (const part of parts) {
    whole.set(part, end);
    end += part.length;
  }
  return whole;
}

/** The factor of each head's block, or null if one has none. `precisions` are those of all the heads' weights. */
function headFactors(
  blocks: readonly Matrix[],
  precisions: Float64Array,
  single: boolean,
  damping = 0,
): Matrix[] | null {
  const factors = blocks.map((block, head) =>
    posteriorFactor(block, precisions.subarray(head * block.rows), single, damping),
  );
  return factors.every((factor) => factor !== null) ? factors : null;
}

export function headsSolver(
  blocks: readonly Matrix[],
  precisions: Float64Array,
  single: boolean,
  damping: number,
): Solve | null {
  const factors = headFactors(blocks, precisions, single, damping);
  return (
    factors &&
    ((vector) =>
      joined(
        factors.map((factor, head) =>
          choleskySolve(factor, vector.subarray(head * factor.rows, (head + 1) * factor.rows)),
        ),
      ))
  );
}

function blockCurvature(link: Link, { fisher, headBlocks }: Information, single: boolean): Curvature {
  const shared = denseCurvature(link, fisher, single);
  const size = fisher.rows;
  const headsSpread = (precisions: Float64Array): Spread | null => {
    const factors = headFactors(headBlocks, precisions, single);
    if (!factors) return null;
    const occam = 0.5 * (sum(factors.map(logDeterminant)) - sumOfLogs(precisions));
    return { variances: joined(factors.map(inverseDiagonal)), occam };
  };
  return {
    information: shared.information,
    diagonal: () => joined([fisher, ...headBlocks].map(diagonal)),
    headsOccam: (precisions) => headsSpread(precisions)?.occam ?? 0,
    spread(precisions) {
      const [first, rest] = [shared.spread(precisions.subarray(0, size)), headsSpread(precisions.subarray(size))];
      return first && rest && { variances: joined([first.variances, rest.variances]), occam: first.occam + rest.occam };
    },
    solver(precisions, damping) {
      const first = shared.solver(precisions.subarray(0, size), damping);
      const rest = headsSolver(headBlocks, precisions.subarray(size), single, damping);
      return first && rest && ((vector) => joined([first(vector.subarray(0, size)), rest(vector.subarray(size))]));
    },
  };
}

/** Within this ratio of precisions, the directions' prior is even enough for steps to need no constraint. */
const EVEN_RATIO = 10;

export function curvatureOf(link: Link, information: Information, single: boolean): Curvature {
  const free =
    information.headBlocks.length > 0
      ? blockCurvature(link, information, single)
      : denseCurvature(link, information.fisher, single);
  return {
    ...free,
    solver(precisions, damping) {
      const solve = free.solver(precisions, damping);
      const isUneven = link.dimension > 0 && precisions[link.inputs - 1] > EVEN_RATIO * precisions[0];
      return solve && isUneven ? keepingOrthonormal(link, solve) : solve;
    },
  };
}
