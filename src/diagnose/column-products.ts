/**
 * A parity of three or four columns leaves no trace in the moments that start a fit. But it is one of few enough
 * products of columns that all of them can be tried.
 */

import { conventionalDirections } from "../numeric/directions.ts";
import { column, type Matrix, matrix, row, rowRange, transpose } from "../numeric/matrix.ts";
import { combineRows, multiplyTransposed } from "../numeric/products.ts";
import { normalCdf } from "../numeric/special.ts";
import { mean, midRanks } from "../numeric/statistics.ts";
import { norm, range, sum, times } from "../numeric/vector.ts";
import type { Task } from "../passes/task.ts";
import { perDeviation, type Sample } from "../sample/sample.ts";
import type { Block } from "../table/encode/block.ts";
import { axes, binomial } from "../theory/families/family.ts";
import { SIGNIFICANCE } from "./significance.ts";

/** The rows searched times the products tried. */
const MOST_MULTIPLICATIONS = 1e9;
const SEARCHED_ROWS = { least: 50, most: 10_000 };

/** The three or four columns whose product has the largest sum with `target`. */
async function strongestProduct(x: Matrix, target: Float64Array, task: Task): Promise<number[]> {
  const { rows, cols } = x;
  const columns = transpose(x);
  const pairs = range(cols).flatMap((c) => range(cols - c - 1).map((gap) => [c, c + gap + 1]));
  const products = matrix(pairs.length, rows);
  for (const [at, [c, d]] of pairs.entries()) times(row(columns, c), row(columns, d), row(products, at));
  let best = { size: -1, support: [0] };
  // The pairs (c, d) with b < c meet the target times column b, times each column a < b or, last, times none.
  for (let b = 0, first = cols - 1; b < cols - 2; first += cols - 1 - ++b) {
    await task.checkpoint(b / cols);
    const left = matrix(b + 1, rows);
    times(target, row(columns, b), row(left, b));
    for (let a = 0; a < b; a++) times(row(left, b), row(columns, a), row(left, a));
    multiplyTransposed(rowRange(products, first, pairs.length), left).data.forEach((total, at) => {
      if (!(Math.abs(total) > best.size)) return;
      const support = new Set([at % left.rows, b, ...pairs[first + Math.floor(at / left.rows)]]);
      best = { size: Math.abs(total), support: [...support] };
    });
  }
  return best.support;
}

/** Three or four of these standardised columns, if their product goes with y beyond what so wide a search explains. */
export async function significantProduct({ x, y, weights }: Block, task: Task): Promise<number[] | null> {
  if (x.cols < 3) return null;
  const tried = binomial(x.cols + 1, 4);
  const rows = Math.min(x.rows, SEARCHED_ROWS.most, Math.floor(MOST_MULTIPLICATIONS / tried));
  if (rows < SEARCHED_ROWS.least) return null;
  const ranks = midRanks(y.data, weights);
  const centre = mean(ranks, weights);
  const target = ranks.map((rank, i) => (weights ? weights[i] : 1) * (rank - centre));
  const support = await strongestProduct(rowRange(x, 0, rows), target.subarray(0, rows), task);
  const terms = target.map((value, i) => support.reduce((product, j) => product * x.data[i * x.cols + j], value));
  return 2 * tried * normalCdf(-Math.abs(sum(terms)) / norm(terms)) < SIGNIFICANCE ? support : null;
}

/** The columns' own axes. If each has two values, their product is a function of their sum, which is one direction. */
export function productDirections({ block, deviations }: Sample, support: readonly number[]): Matrix {
  const each = axes(block.x.cols, support);
  if (support.some((j) => new Set(column(block.x, j)).size > 2)) return each;
  const together = matrix(1, each.cols, combineRows(each, new Float64Array(each.rows).fill(1)));
  return conventionalDirections(perDeviation(together, deviations), deviations);
}
