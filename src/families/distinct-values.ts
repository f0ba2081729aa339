import { sum } from "../numeric/vector.ts";

/** The values in rising order, and the share of the weight on the commonest if it is repeated. */
export function distinctValues(y: Float64Array, weights: Float64Array): { values: Float64Array; largestShare: number } {
  const totals = new Map<number, number>();
  let largest = 0;
  y.forEach((value, i) => {
    const earlier = totals.get(value);
    totals.set(value, (earlier ?? 0) + weights[i]);
    if (earlier !== undefined) largest = Math.max(largest, earlier + weights[i]);
  });
  return { values: Float64Array.from(totals.keys()).sort(), largestShare: largest / sum(weights) };
}
