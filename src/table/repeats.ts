/** How much a weight, or a row written several times, is worth as evidence. The two are never told apart. */
import { column, type Matrix, row } from "../numeric/matrix.ts";
import { quantiles } from "../numeric/statistics.ts";
import { dot, range, sum } from "../numeric/vector.ts";
import { type Block, selectBlockRows } from "./block.ts";
import { LEAST_ROWS } from "./limits.ts";

const SCREENED_ROWS = 500;
const FEW_RESPONSES = 20;
/** A stray duplicate or two leaves the classical tests as their authors defined them. */
const NEGLIGIBLE_REPEATS = 1.15;

/** A 53-bit hash of each row's bits. */
function rowKeys(rows: Matrix): number[] {
  const cells = new Float64Array(rows.cols);
  const words = new Int32Array(cells.buffer);
  return range(rows.rows).map((i) => {
    cells.set(row(rows, i));
    let [first, second] = [1, 2];
    for (let k = 0; k < words.length; k++) {
      first = Math.imul(first ^ (first >>> 15) ^ words[k], 0x9e3779b1);
      second = Math.imul(second ^ (second >>> 13) ^ words[k], 0x85ebca6b) + (first >>> 16);
    }
    return (first >>> 11) * 2 ** 32 + (second >>> 0);
  });
}

/** The total weight of each distinct row, and the numbers of distinct inputs and responses. */
function merge({ x, y, weights }: Block): { totals: number[]; inputs: number; responses: number } {
  const [inputs, responses] = [rowKeys(x), rowKeys(y)];
  const totals = new Map<number, number>();
  inputs.forEach((input, i) => {
    const key = input + Math.SQRT2 * responses[i];
    totals.set(key, (totals.get(key) ?? 0) + (weights?.[i] ?? 1));
  });
  return { totals: [...totals.values()], inputs: new Set(inputs).size, responses: new Set(responses).size };
}

/** True if the rows cover much of a grid of levels, as in a factorial design, where repeats are bound to occur. */
function fillsGrid(x: Matrix, distinct: number): boolean {
  let cells = 1;
  return range(x.cols).every((j) => {
    const levels = new Set(column(x, j)).size;
    cells *= levels;
    return 2 * levels <= distinct && cells <= 4 * distinct;
  });
}

/** A quick look at a large table, through rows chosen by their content, so that a row's copies are chosen with it. */
function looksDistinct(block: Block): boolean {
  const { x, y } = block;
  if (x.rows < 10 * SCREENED_ROWS) return false;
  const cell = new Float64Array(1);
  const words = new Int32Array(cell.buffer);
  const chosen: number[] = [];
  for (let i = 0; i < x.rows; i++) {
    cell[0] = x.data[i * x.cols] + Math.SQRT2 * y.data[i * y.cols];
    if ((Math.imul(words[0] ^ words[1], 0x9e3779b1) >>> 0) / 2 ** 32 < SCREENED_ROWS / x.rows) chosen.push(i);
  }
  return chosen.length > SCREENED_ROWS / 2 && merge(selectBlockRows(block, chosen)).totals.length === chosen.length;
}

/** The weight that counts as one observation. */
export function observationWeight(block: Block): number {
  if (!block.weights && looksDistinct(block)) return 1;
  const { totals, inputs, responses } = merge(block);
  const areWhole = totals.every(Number.isInteger);
  // A finely measured response does not come out the same again and again on every row.
  const couldBeCounts = areWhole && (responses <= FEW_RESPONSES || totals.includes(1));
  // Where the same inputs recur with other responses, repeats are separate observations. Elsewhere
  // they are copies, or weights of importance, and are worth only their effective number (Kish 1965).
  const areObservations =
    couldBeCounts && (inputs < 0.9 * totals.length || inputs < LEAST_ROWS || fillsGrid(block.x, inputs));
  if (areObservations) return 1;
  // A few rows that recur far more than the rest, such as a machine at rest, do not cheapen the others.
  const most = 10 * quantiles(Float64Array.from(totals), [0.95])[0];
  const usual = totals.filter((total) => total <= most);
  const weight = dot(usual, usual) / sum(usual);
  return areWhole && weight < NEGLIGIBLE_REPEATS ? 1 : weight;
}
