/** Rows that are written more than once. */
import { type Matrix, matrix } from "../numeric/matrix.ts";
import { type Block, selectBlockRows } from "../table/encode/block.ts";
import type { WeightUnit } from "../table/encode/weights.ts";

/** A 53-bit hash of each row's values, which goes on from that row's `seeds`. */
export function hashRows({ rows, cols, data }: Matrix, seeds: Float64Array = new Float64Array(rows)): Float64Array {
  const cells = new Float64Array(cols + 1);
  const words = new Int32Array(cells.buffer);
  return seeds.map((seed, i) => {
    cells[0] = seed;
    // Adding 0 turns -0 into 0.
    for (let j = 0; j < cols; j++) cells[j + 1] = data[i * cols + j] + 0;
    let [first, second] = [1, 2];
    for (let k = 0; k < words.length; k++) {
      first = Math.imul(first ^ (first >>> 15) ^ words[k], 0x9e3779b1);
      second = Math.imul(second ^ (second >>> 13) ^ words[k], 0x85ebca6b) + (first >>> 16);
    }
    return (first >>> 11) * 2 ** 32 + (second >>> 0);
  });
}

/** Equal for rows that differ in nothing but their weight and their place in the table. */
export function rowKeys({ x, y, extras = {} }: Block, inputKeys = hashRows(x)): Float64Array {
  const { sourceRow: _, ...facts } = extras;
  const others = [y, ...Object.values(facts).map((values) => matrix(x.rows, 1, values))];
  return others.reduce((keys, part) => hashRows(part, keys), inputKeys);
}

/** The first of each set of equal rows, with the weight of them all. */
export function mergeRepeats(block: Block, keys = rowKeys(block)): Block & { readonly weights: Float64Array } {
  const places = new Map<number, number>();
  const firsts: number[] = [];
  const totals = new Float64Array(keys.length);
  keys.forEach((key, i) => {
    if (!places.has(key)) places.set(key, firsts.push(i) - 1);
    totals[places.get(key) as number] += block.weights?.[i] ?? 1;
  });
  const distinct = firsts.length === keys.length ? block : selectBlockRows(block, firsts);
  return { ...distinct, weights: totals.slice(0, firsts.length) };
}

/** The weights of merged rows as numbers of observations. A fit could bend to a few rows that are written very often. */
export function inObservations(totals: Float64Array, { unit, most }: WeightUnit): Float64Array {
  return totals.map((total) => (total > most ? 1 : total / unit));
}

/** Rows that all count once need no weights. */
export function withWeights(block: Block, weights: Float64Array): Block {
  return { ...block, weights: weights.every((weight) => weight === 1) ? null : weights };
}
