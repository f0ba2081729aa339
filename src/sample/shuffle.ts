import { column } from "../numeric/matrix.ts";
import { log } from "../numeric/portable.ts";
import { apply, combineRows } from "../numeric/products.ts";
import { midRanks } from "../numeric/statistics.ts";
import { addScaled, orderOf, pick, scale, sum } from "../numeric/vector.ts";
import { type Block, selectBlockRows, weightsOf } from "../table/encode/block.ts";
import type { Worth } from "./repeats.ts";

/**
 * A hash of each row's content, and of its inputs alone. It is a rapidly wrapping linear function,
 * so rounding barely moves it, and its coefficients follow each column's correlation with y, not its place.
 */
function contentKeys(block: Block): { keys: Float64Array; inputKeys: Float64Array } {
  const { x, y, weights } = block;
  const ranks = new Float64Array(x.rows);
  for (let q = 0; q < y.cols; q++) addScaled(ranks, midRanks(column(y, q), weights), Math.sqrt(q + 2));
  const covariances = combineRows(
    x,
    weightsOf(block).map((weight, i) => weight * ranks[i]),
  );
  const coefficients = new Float64Array(x.cols);
  orderOf(covariances.map((value) => -Math.abs(value))).forEach((j, rank) => {
    coefficients[j] = (covariances[j] < 0 ? -100 : 100) * Math.sqrt(log(rank + 2.5));
  });
  const inputKeys = apply(x, coefficients);
  const wrap = (value: number): number => value - Math.floor(value);
  return { inputKeys, keys: inputKeys.map((key, i) => wrap(key + 317.1 * ranks[i])) };
}

export const FOLDS = 5;

/** Rows of a block, each with the weight that it stands for. */
interface Picks {
  readonly indices: ArrayLike<number>;
  readonly totals: Float64Array;
}

function distinctRows(block: Block, keys: Float64Array, inputKeys: Float64Array): Picks {
  const given = weightsOf(block);
  const indices = new Int32Array(keys.length);
  const totals = new Float64Array(keys.length);
  let count = 0;
  for (const index of orderOf(keys)) {
    const last = indices[Math.max(0, count - 1)];
    if (count === 0 || keys[last] !== keys[index] || inputKeys[last] !== inputKeys[index]) indices[count++] = index;
    totals[count - 1] += given[index];
  }
  return { indices: indices.subarray(0, count), totals: totals.slice(0, count) };
}

function dealtOverFolds({ indices, totals }: Picks, keys: Float64Array): Picks {
  const [rows, places, shares]: number[][] = [[], [], []];
  totals.forEach((total, i) => {
    for (let fold = 0; fold < Math.min(FOLDS, total); fold++) {
      rows.push(indices[i]);
      places.push((keys[indices[i]] + fold / FOLDS) % 1);
      shares.push(Math.ceil((total - fold) / FOLDS));
    }
  });
  const order = orderOf(places);
  return { indices: order.map((i) => rows[i]), totals: pick(shares, order) };
}

/** Merges equal rows and sorts by key. A row worth several observations is dealt out over the folds. */
export function shuffleAndMerge(block: Block, { unit, most }: Worth): Block {
  const { keys, inputKeys } = contentKeys(block);
  const distinct = distinctRows(block, keys, inputKeys);
  // The link could bend to a few rows of great weight, and would find directions in doing so.
  const counts = distinct.totals.map((total) => (total > most ? unit : total));
  // Copies must stay together, or a fold would be scored on rows that it was fitted on.
  const areObservations = unit === 1 && counts.length < 0.8 * sum(counts) && weightsOf(block).every(Number.isInteger);
  const picks = { ...distinct, totals: counts };
  const { indices, totals } = areObservations ? dealtOverFolds(picks, keys) : picks;
  const weights = scale(totals, 1 / unit);
  const merged = selectBlockRows({ ...block, weights: null }, indices);
  return weights.every((weight) => weight === 1) ? merged : { ...merged, weights };
}
