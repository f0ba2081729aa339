import { column } from "../numeric/matrix.ts";
import { log } from "../numeric/portable.ts";
import { apply, combineRows } from "../numeric/products.ts";
import { midRanks } from "../numeric/statistics.ts";
import { addScaled, orderOf, pick, sum } from "../numeric/vector.ts";
import { type Block, selectBlockRows, weightsOf } from "../table/encode/block.ts";
import type { WeightUnit } from "../table/encode/weights.ts";
import { inObservations, mergeRepeats, withWeights } from "./repeats.ts";

/**
 * A hash of each row's content. It is a rapidly wrapping linear function,
 * so rounding barely moves it, and its coefficients follow each column's correlation with y, not its place.
 */
function contentKeys(block: Block): Float64Array {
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
  const wrap = (value: number): number => value - Math.floor(value);
  return apply(x, coefficients).map((key, i) => wrap(key + 317.1 * ranks[i]));
}

export const FOLDS = 5;

/** Rows of a block, each with the weight that it stands for. */
interface Picks {
  readonly indices: ArrayLike<number>;
  readonly totals: Float64Array;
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

/** Merges equal rows and sorts by key. A row that stands for several observations is dealt out over the folds. */
export function shuffleAndMerge(block: Block, weightUnit: WeightUnit): Block {
  const distinct = mergeRepeats(block);
  const keys = contentKeys(distinct);
  const order = orderOf(keys);
  const counts = pick(inObservations(distinct.weights, weightUnit), order);
  // Copies must stay together, or a fold would be scored on rows that it was fitted on.
  const areObservations =
    weightUnit.unit === 1 && counts.length < 0.8 * sum(counts) && weightsOf(block).every(Number.isInteger);
  const picks = { indices: order, totals: counts };
  const { indices, totals } = areObservations ? dealtOverFolds(picks, keys) : picks;
  return withWeights(selectBlockRows(distinct, indices), totals);
}
