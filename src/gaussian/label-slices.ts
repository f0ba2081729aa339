import { quantiles, type Weights } from "../numeric/statistics.ts";
import { range } from "../numeric/vector.ts";

/**
 * The rows between each pair of these quantiles of y. A label that equals a quantile gets a slice of its own, so that
 * no atom shares one. Slices of a single row are left out.
 */
export function rowsBySlice(y: Float64Array, probabilities: readonly number[], weights: Weights = null): number[][] {
  const edges = [...new Set(quantiles(y, probabilities, weights))];
  const slices = range(2 * edges.length + 1).map((): number[] => []);
  y.forEach((label, i) => {
    let below = 0;
    while (edges[below] < label) below++;
    slices[2 * below + (edges[below] === label ? 1 : 0)].push(i);
  });
  return slices.filter((slice) => slice.length > 1);
}
