/** The effective sample size: how many independent observations some weighted or repeated rows amount to. */
import { column, type Matrix } from "../numeric/matrix.ts";
import { totalWeight, type Weights } from "../numeric/statistics.ts";
import { dot, range, sum } from "../numeric/vector.ts";
import { LEAST_ROWS } from "../table/cells/limits.ts";
import { type Block, selectBlockRows } from "../table/encode/block.ts";
import { kishUnit, NEGLIGIBLE_REPEATS, uncapped, type WeightUnit } from "../table/encode/weights.ts";
import { hashRows, rowKeys } from "./repeats.ts";

export interface EffectiveSize extends WeightUnit {
  /** The total weight over the unit. */
  readonly size: number;
  /** True if more than a stray few rows are copies of others, and not observations of their own. */
  readonly hasCopies: boolean;
}

const SCREENED_ROWS = 500;
const FEW_RESPONSES = 20;
const FEW_RESPONDENTS = 50;

interface Census {
  /** The total weight of each distinct row, and how often it is written. */
  readonly totals: number[];
  readonly copies: number[];
  /** How often each distinct input is written. */
  readonly inputs: number[];
  /** The number of distinct responses. */
  readonly responses: number;
}

function totalsBy(keys: Float64Array, weights: Weights = null): number[] {
  const totals = new Map<number, number>();
  for (let i = 0; i < keys.length; i++) totals.set(keys[i], (totals.get(keys[i]) ?? 0) + (weights?.[i] ?? 1));
  return [...totals.values()];
}

function censusOf(block: Block): Census {
  const { x, y, weights } = block;
  const [inputs, responses] = [hashRows(x), hashRows(y)];
  const rows = rowKeys(block, inputs);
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

function unitOf(block: Block): WeightUnit & { hasCopies?: boolean } {
  const { weights } = block;
  if (looksDistinct(block)) return weights ? kishUnit(weights) : uncapped(1);
  const census = censusOf(block);
  const { totals, copies, inputs, responses } = census;
  // A finely measured response does not come out the same again and again on every row.
  const isCoarse = responses <= FEW_RESPONSES || (weights ? responses < 0.9 * totals.length : totals.includes(1));
  // Where the same inputs recur with other responses, repeats are separate observations. Elsewhere they are copies.
  const areObservations =
    isCoarse &&
    (inputs.length < 0.9 * totals.length || inputs.length < LEAST_ROWS || fillsGrid(block.x, inputs.length));
  if (!areObservations)
    return { ...kishUnit(totals), hasCopies: dot(copies, copies) >= NEGLIGIBLE_REPEATS * sum(copies) };
  if (!weights) return uncapped(1);
  const couldBeCounts = weights.every(Number.isInteger) && (responses <= FEW_RESPONSES || totals.includes(1));
  return uncapped(couldBeCounts && isFrequencyTable(census, weights) ? 1 : kishUnit(weights).unit);
}

export function effectiveSizeOf(block: Block): EffectiveSize {
  const { unit, most, hasCopies = false } = unitOf(block);
  return { unit, most, hasCopies, size: totalWeight(block.x.rows, block.weights) / unit };
}
