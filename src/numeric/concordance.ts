/** Harrell's concordance of predictions with values of which some are only known to be larger. It takes O(n log n) time. */
import { addScaled, dot, range, sum } from "./vector.ts";

export interface CensoredValues {
  readonly y: Float64Array;
  /** 1 where y was observed. */
  readonly event: Float64Array;
  readonly weights: Float64Array;
}

/** Fenwick's tree of the weight at each rank. */
class RankTotals {
  private readonly tree: Float64Array;
  total = 0;

  constructor(ranks: number) {
    this.tree = new Float64Array(ranks + 1);
  }

  add(rank: number, weight: number): void {
    this.total += weight;
    for (let node = rank + 1; node < this.tree.length; node += node & -node) this.tree[node] += weight;
  }

  /** The weight below this rank, and half of that at it. */
  below(rank: number): number {
    let twice = 0;
    for (const end of [rank, rank + 1]) for (let node = end; node > 0; node -= node & -node) twice += this.tree[node];
    return twice / 2;
  }
}

/** Runs of these rows whose order is unknown, rising. A censored value exceeds an equal observed one. */
function tiedRuns({ y, event }: CensoredValues, rows: number[]): number[][] {
  const compare = (a: number, b: number): number => y[a] - y[b] || event[b] - event[a];
  const runs: number[][] = [];
  for (const i of rows.sort(compare)) {
    const last = runs.at(-1);
    if (last && compare(last[0], i) === 0) last.push(i);
    else runs.push([i]);
  }
  return runs;
}

/**
 * Of the pairs whose order is known, the share that `predicted` puts in that order; a tie counts half. Pairs lie within
 * consecutive parts of these `sizes`. The error is that of the weighted mean of the rows' `influences`.
 */
export function concordance(
  values: CensoredValues,
  predicted: Float64Array,
  sizes: readonly number[] = [predicted.length],
): { value: number; influences: Float64Array } {
  const { event, weights } = values;
  const places = new Map(Array.from(predicted.toSorted(), (value, place) => [value, place]));
  const ranks = predicted.map((value) => places.get(value) as number);
  const [agreeing, pairs] = [0, 1].map(() => new Float64Array(ranks.length));
  let start = 0;
  for (const size of sizes) {
    const [earlier, later] = [0, 1].map(() => new RankTotals(ranks.length));
    const runs = tiedRuns(
      values,
      range(size).map((i) => start + i),
    );
    start += size;
    for (const run of runs) {
      for (const i of run) [agreeing[i], pairs[i]] = [earlier.below(ranks[i]), earlier.total];
      for (const i of run) earlier.add(ranks[i], event[i] * weights[i]);
    }
    for (const run of runs.reverse()) {
      for (const i of run) {
        agreeing[i] += event[i] * (later.total - later.below(ranks[i]));
        pairs[i] += event[i] * later.total;
      }
      for (const i of run) later.add(ranks[i], weights[i]);
    }
  }
  const total = dot(pairs, weights);
  if (total === 0) return { value: 0.5, influences: pairs };
  const value = dot(agreeing, weights) / total;
  const unit = (2 * sum(weights)) / total;
  return { value, influences: addScaled(agreeing, pairs, -value).map((excess) => unit * excess) };
}

/** The R² of jointly normal values with this concordance (Greiner's relation). It is negative below one half. */
export function concordanceAsR2(value: number): number {
  const correlation = Math.sin(Math.PI * (value - 0.5));
  return correlation * Math.abs(correlation);
}
