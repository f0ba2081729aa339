/** How much a weight, or a row written several times, is worth as evidence. */
import { column, type Matrix, row } from "../numeric/matrix.ts";
import { selectQuantiles } from "../numeric/selection.ts";
import type { Weights } from "../numeric/statistics.ts";
import { dot, range, sum } from "../numeric/vector.ts";
import { LEAST_ROWS } from "../table/cells/limits.ts";
import { type Block, selectBlockRows } from "../table/encode/block.ts";

const SCREENED_ROWS = 500;
const FEW_RESPONSES = 20;
const FEW_RESPONDENTS = 50;
/** A stray duplicate or two leaves the classical tests as their authors defined them. */
const NEGLIGIBLE_REPEATS = 1.15;

/** Rows over effective rows. */
const UNEVEN = 1.5;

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

interface Census {
  /** The total weight of each distinct row, and how often it is written. */
  readonly totals: number[];
  readonly copies: number[];
  /** How often each distinct input is written. */
  readonly inputs: number[];
  /** The number of distinct responses. */
  readonly responses: number;
}

function totalsBy(keys: readonly number[], weights: Weights = null): number[] {
  const totals = new Map<number, number>();
  for (let i = 0; i < keys.length; i++) totals.set(keys[i], (totals.get(keys[i]) ?? 0) + (weights?.[i] ?? 1));
  return [...totals.values()];
}

function censusOf({ x, y, weights }: Block): Census {
  const [inputs, responses] = [rowKeys(x), rowKeys(y)];
  const rows = inputs.map((input, i) => input + Math.SQRT2 * responses[i]);
  const copies = totalsBy(rows);
  const totals = weights ? totalsBy(rows, weights) : copies;
  return { totals, copies, inputs: totalsBy(inputs), responses: new Set(responses).size };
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
  if (chosen.length <= SCREENED_ROWS / 2) return false;
  const { totals, responses } = censusOf(selectBlockRows(block, chosen));
  // Distinct rows may still be a frequency table.
  const couldBeCounts = responses < 0.9 * chosen.length && block.weights?.every(Number.isInteger);
  return totals.length === chosen.length && !couldBeCounts;
}

export interface Worth {
  /** The weight that counts as one observation. */
  readonly unit: number;
  /** A distinct row with more weight than this says no more than a usual one. */
  readonly most: number;
}

const inFull = (unit: number): Worth => ({ unit, most: Number.POSITIVE_INFINITY });

/** The unit is the total weight over the effective number of rows (Kish 1965). */
export function effectiveWorth(weights: ArrayLike<number>): Worth {
  // A few rows that recur far more than the rest, such as a machine at rest, do not cheapen the others.
  const most = 10 * selectQuantiles(new Float64Array(weights), [0.95])[0];
  const usual = new Float64Array(weights).filter((weight) => weight <= most);
  const weight = dot(usual, usual) / sum(usual);
  // Where the others vary widely too, the largest are only their tail.
  if (weight * usual.length > UNEVEN * sum(usual)) return inFull(dot(weights, weights) / sum(weights));
  return { unit: weight < NEGLIGIBLE_REPEATS && usual.every(Number.isInteger) ? 1 : weight, most };
}

/**
 * A frequency table lists every cell once or, with some of its columns left out, about equally often. A survey lists
 * respondents, and two with the same inputs have the same response at least once in every `responses` times.
 */
function isFrequencyTable({ copies, inputs, responses }: Census, weights: Float64Array): boolean {
  if (copies.every((count) => count === copies[0])) return true;
  const pairs = (counts: number[]): number => sum(counts.map((count) => (count * (count - 1)) / 2));
  const expected = pairs(inputs) / responses;
  const shortfall = (expected - pairs(copies)) / Math.sqrt(expected * (1 - 1 / responses));
  // That test needs many rows. A few, whose weights vary more than a survey's do, are far likelier to be counts.
  const varyWidely = weights.length * dot(weights, weights) > 2 * sum(weights) ** 2;
  return shortfall > 2 || (varyWidely && weights.length < FEW_RESPONDENTS);
}

export function worthOf(block: Block): Worth {
  const { weights } = block;
  if (looksDistinct(block)) return weights ? effectiveWorth(weights) : inFull(1);
  const census = censusOf(block);
  const { totals, inputs, responses } = census;
  // A finely measured response does not come out the same again and again on every row.
  const isCoarse = responses <= FEW_RESPONSES || (weights ? responses < 0.9 * totals.length : totals.includes(1));
  // Where the same inputs recur with other responses, repeats are separate observations. Elsewhere they are copies.
  const areObservations =
    isCoarse &&
    (inputs.length < 0.9 * totals.length || inputs.length < LEAST_ROWS || fillsGrid(block.x, inputs.length));
  if (!areObservations) return effectiveWorth(totals);
  if (!weights) return inFull(1);
  const couldBeCounts = weights.every(Number.isInteger) && (responses <= FEW_RESPONSES || totals.includes(1));
  return inFull(couldBeCounts && isFrequencyTable(census, weights) ? 1 : effectiveWorth(weights).unit);
}
