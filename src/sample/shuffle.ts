import { column } from "../numeric/matrix.ts";
import { log } from "../numeric/portable.ts";
import { apply, combineRows } from "../numeric/products.ts";
import { Random } from "../numeric/random.ts";
import { midRanks } from "../numeric/statistics.ts";
import { addScaled, orderOf, range, sum } from "../numeric/vector.ts";
import { type Block, selectBlockRows, weightsOf } from "../table/encode/block.ts";
import { asObservations, type EffectiveSize, isFrequencyTable } from "./effective-size.ts";
import { mergeRepeats, withWeights } from "./repeats.ts";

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

/** Past this many trials, a binomial draw is taken from the normal law. */
const MANY_TRIALS = 100;

function binomial(trials: number, chance: number, random: Random): number {
  if (trials <= MANY_TRIALS) return range(trials).filter(() => random.uniform() < chance).length;
  const drawn = trials * chance + Math.sqrt(trials * chance * (1 - chance)) * random.normal();
  return Math.max(0, Math.min(trials, Math.round(drawn)));
}

/** Each observation goes to a fold at random. Equal shares would make every fold a copy of the others. */
function dealtOverFolds(block: Block, counts: Float64Array): Block {
  const random = new Random();
  const left = counts.slice();
  const [rows, shares]: number[][] = [[], []];
  for (let fold = 0; fold < FOLDS; fold++) {
    for (let i = 0; i < left.length; i++) {
      const share = binomial(left[i], 1 / (FOLDS - fold), random);
      if (share === 0) continue;
      left[i] -= share;
      rows.push(i);
      shares.push(share);
    }
  }
  const dealt = selectBlockRows(block, rows);
  const weights = weightsOf(dealt).map((weight, k) => (weight * shares[k]) / counts[rows[k]]);
  return withWeights(dealt, weights, Float64Array.from(shares));
}

/** Merges equal rows and sorts by key. The cells of a frequency table are then dealt out over the folds. */
export function shuffleAndMerge(block: Block, effective: EffectiveSize): Block {
  const distinct = mergeRepeats(block);
  const shuffled = selectBlockRows(asObservations(distinct, effective), orderOf(contentKeys(distinct)));
  const counts = shuffled.extras?.count;
  // Any other row stays whole, or a fold would be scored on rows that it was fitted on.
  const isDealt = counts && counts.length < 0.8 * sum(counts) && isFrequencyTable(distinct);
  return isDealt ? dealtOverFolds(shuffled, counts) : shuffled;
}
