/** Cuts the range of the response into slices of about equal weight. Tied responses always share a slice. */
import { column, type Matrix } from "../../numeric/matrix.ts";
import type { Weights } from "../../numeric/statistics.ts";
import { orderOf, pick, range, sum } from "../../numeric/vector.ts";

/** A tree with a level for each response. */
export interface Slicing {
  /** Rising. A value belongs to the first part whose edge it does not exceed, or else to the last. */
  readonly edges: Float64Array;
  /** How each part is cut on the next response. */
  readonly parts: readonly Slicing[] | null;
  /** Slices in all. */
  readonly count: number;
}

/** The distinct values, rising, and the weight at each. */
function ties(y: Float64Array, weights: Weights): { values: Float64Array; counts: Float64Array } {
  const order = weights && orderOf(y);
  const values = order ? pick(y, order) : y.slice().sort();
  const counts = new Float64Array(y.length);
  let last = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] !== values[last]) values[++last] = values[i];
    counts[last] += weights && order ? weights[order[i]] : 1;
  }
  return { values: values.subarray(0, last + 1), counts: counts.subarray(0, last + 1) };
}

/**
 * The rule of R's dr: a slice takes floor(n / slices) rows and then their ties, and up to two
 * spare rows join the last. Beyond it, a tie of most of the rows is kept from swallowing those below.
 * `unit` is the weight that counts as one row.
 */
export function sliceEdges(y: Float64Array, weights: Weights, slices: number, unit = 1): Float64Array {
  const { values, counts } = ties(y, weights);
  if (values.length <= slices) return values.slice(0, -1);
  const rows = sum(counts);
  const size = unit * Math.max(1, Math.floor(rows / unit / slices));
  const edges: number[] = [];
  let taken = 0;
  let left = rows;
  for (let i = 0; i < values.length - 1; i++) {
    taken += counts[i];
    left -= counts[i];
    if (left > 2 * unit && (taken >= size || counts[i + 1] > rows / 2)) {
      edges.push(values[i]);
      taken = 0;
    }
  }
  return Float64Array.from(edges);
}

export function cutAt(edges: Float64Array): Slicing {
  return { edges, parts: null, count: edges.length + 1 };
}

/** Each further response at least doubles the slices, so only this many are cut. */
export const MOST_SLICED_RESPONSES = 5;

/** About `slices` slices. `classes` gives each response's number of classes, or 0 for a number. */
export function sliceResponses(
  y: Matrix,
  weights: Weights,
  slices: number,
  classes: readonly number[],
  unit: number,
): Slicing {
  const depth = Math.min(y.cols, MOST_SLICED_RESPONSES);
  const each = Math.ceil(slices ** (1 / depth) - 1e-9);
  const cut = (level: number, rows: readonly number[] | null): Slicing => {
    const values = rows ? pick(column(y, level), rows) : column(y, level);
    const edges = classes[level]
      ? Float64Array.from(range(classes[level] - 1))
      : sliceEdges(values, weights && rows ? pick(weights, rows) : weights, each, unit);
    if (level === depth - 1 || values.length === 0) return cutAt(edges);
    const members = range(edges.length + 1).map((): number[] => []);
    for (let i = 0; i < values.length; i++) members[partOf(edges, values[i])].push(rows ? rows[i] : i);
    const parts = members.map((part) => cut(level + 1, part));
    return { edges, parts, count: sum(parts.map(({ count }) => count)) };
  };
  return cut(0, null);
}

function partOf(edges: Float64Array, value: number): number {
  // Counting is quicker than bisection, whose branches cannot be predicted.
  let part = 0;
  for (let i = 0; i < edges.length; i++) part += +(value > edges[i]);
  return part;
}

/** The slice of each row of y. */
export function sliceLabels(y: Matrix, slicing: Slicing): Int32Array {
  const labels = new Int32Array(y.rows);
  for (let i = 0; i < y.rows; i++) {
    let node = slicing;
    for (let at = i * y.cols; ; at++) {
      const part = partOf(node.edges, y.data[at]);
      if (!node.parts) {
        labels[i] += part;
        break;
      }
      for (let earlier = 0; earlier < part; earlier++) labels[i] += node.parts[earlier].count;
      node = node.parts[part];
    }
  }
  return labels;
}
