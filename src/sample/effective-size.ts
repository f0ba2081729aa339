/**
 * The effective sample size: how many independent observations some rows amount to. Weights and counts mean what the
 * user declared. Only rows that are written more than once need a judgement: they are observations, or copies.
 */
import { column, type Matrix } from "../numeric/matrix.ts";
import { log } from "../numeric/portable.ts";
import { selectQuantiles } from "../numeric/selection.ts";
import { totalWeight } from "../numeric/statistics.ts";
import { range, sum } from "../numeric/vector.ts";
import { LEAST_ROWS } from "../table/cells/limits.ts";
import { type Block, selectBlockRows } from "../table/encode/block.ts";
import { kishUnit } from "../table/encode/weights.ts";
import { hashRows, type Merged, mergeRepeats, rowKeys, withWeights } from "./repeats.ts";

export interface EffectiveSize {
  /** The weight that counts as one observation. */
  readonly unit: number;
  /** The total weight over the unit. */
  readonly size: number;
  /** True if more than a stray few rows are copies of others. */
  readonly hasCopies: boolean;
  /** If equal rows are observations of their own, how often each of those was pasted. Otherwise null. */
  readonly pastes: number | null;
}

const SCREENED_ROWS = 500;
const FEW_RESPONSES = 20;
/** A stray duplicate or two leaves the classical tests as their authors defined them. */
const NEGLIGIBLE_COPIES = 1.15;
/** Rows over effective rows. */
const UNEVEN = 1.5;
/** Against a common factor in the numbers of repeats arising by chance. */
const LEAST_ODDS = 100;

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
  return chosen.length > SCREENED_ROWS / 2 && new Set(rowKeys(selectBlockRows(block, chosen))).size === chosen.length;
}

/** How often each distinct input is written. */
function inputCounts({ x, extras }: Merged): number[] {
  const counts = new Map<number, number>();
  for (const [i, key] of hashRows(x).entries()) counts.set(key, (counts.get(key) ?? 0) + extras.count[i]);
  return [...counts.values()];
}

/** Where a coarse response recurs at coarse inputs, chance makes equal rows. Elsewhere it does not. */
function recursByChance({ x, y, extras }: Merged, inputs: number, pastes: number): boolean {
  // A finely measured response does not come out the same again and again on every row.
  const isCoarse = new Set(hashRows(y)).size <= FEW_RESPONSES || extras.count.includes(pastes);
  return isCoarse && (inputs < 0.9 * x.rows || inputs < LEAST_ROWS || fillsGrid(x, inputs));
}

const commonFactor = (a: number, b: number): number => (b === 0 ? a : commonFactor(b, a % b));

/**
 * How often the whole table was pasted. A design may fix how often each input is tried, but not how those trials fall
 * among the responses, and chance makes each such number a multiple of k only once in k times.
 */
function timesPasted(counts: Float64Array, inputs: readonly number[]): number {
  const factor = counts.reduce(commonFactor);
  const free = counts.length - inputs.length + new Set(inputs).size - 1;
  return free * log(factor) > log(LEAST_ODDS) ? factor : 1;
}

/**
 * The weights of distinct rows whose repeats are copies. A few rows that are written far more often than the evenly
 * written rest, as from a machine at rest, count like one of those: a fit would bend to them.
 */
function weightsOfCopied({ weights, extras: { count } }: Merged): Float64Array {
  const most = 10 * selectQuantiles(count.slice(), [0.95])[0];
  const usual = count.filter((copies) => copies <= most);
  const copies = kishUnit(usual);
  // Where the others vary widely too, the largest are only their tail.
  if (copies * usual.length > UNEVEN * sum(usual)) return weights;
  return weights.map((weight, i) => (count[i] > most ? (weight * copies) / count[i] : weight));
}

function unitOf(block: Block): Omit<EffectiveSize, "size"> {
  const counts = block.extras?.count;
  const asWritten = { unit: kishUnit(block.weights, counts), hasCopies: false, pastes: counts ? 1 : null };
  if (counts || looksDistinct(block)) return asWritten;
  const distinct = mergeRepeats(block);
  if (distinct.x.rows === block.x.rows) return asWritten;
  const inputs = inputCounts(distinct);
  const pastes = timesPasted(distinct.extras.count, inputs);
  if (recursByChance(distinct, inputs.length, pastes)) {
    return { unit: pastes * asWritten.unit, hasCopies: pastes > 1, pastes };
  }
  if (kishUnit(distinct.extras.count) < NEGLIGIBLE_COPIES) return asWritten;
  return { unit: kishUnit(weightsOfCopied(distinct)), hasCopies: true, pastes: null };
}

export function effectiveSizeOf(block: Block): EffectiveSize {
  const judged = unitOf(block);
  return { ...judged, size: totalWeight(block.x.rows, block.weights) / judged.unit };
}

const over = (values: Float64Array, unit: number): Float64Array => values.map((value) => value / unit);

/** Merged rows with weights in units of one observation, and counts of the observations that each stands for. */
export function asObservations(distinct: Merged, { unit, pastes }: EffectiveSize): Block {
  if (pastes === null) return withWeights(distinct, over(weightsOfCopied(distinct), unit));
  return withWeights(distinct, over(distinct.weights, unit), over(distinct.extras.count, pastes).map(Math.ceil));
}

/** The same, for rows whose repeats are known to be copies. */
export function withoutCopies(distinct: Merged): Block {
  const weights = weightsOfCopied(distinct);
  return withWeights(distinct, over(weights, kishUnit(weights)));
}

/** True if the rows are those of a frequency table, whose cells a new sample would fill again. */
export function isFrequencyTable(distinct: Merged): boolean {
  return recursByChance(distinct, inputCounts(distinct).length, 1);
}

export function copyWarnings({ hasCopies, pastes }: EffectiveSize): string[] {
  if (!hasCopies) return [];
  const finding = pastes ? `Every row is written ${pastes} times over` : "Some rows repeat others exactly";
  return [
    `${finding}. The repeats were taken as copies, which add no evidence. If each is an observation of its own, add a column of ones and name it in --counts.`,
  ];
}
