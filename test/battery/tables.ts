/** The battery's tables: lists of records, whose response is `y`. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../../src/numeric/random.ts";

/** The weights of the one ReLU neuron behind `y`. It is neither odd nor even, so every method can see it. */
export const TRUTH = { a: 0.8, b: -0.5, c: 0.33, d: 0 };
export const INPUTS = Object.keys(TRUTH);
export const NOISE = 0.1;

/** Each row's inexact gradient. A symbol moves with its row, and is a column only for a method that asks for it. */
export const GRADIENT = Symbol("gradient");
export const withGradients = (rows) =>
  rows.map((row) => ({ ...row, ...Object.fromEntries(INPUTS.map((name) => [`d_${name}`, row[GRADIENT][name]])) }));

function draw(count, seed, signal) {
  const random = new Random(seed);
  const errors = new Random(seed, 1);
  return Array.from({ length: count }, () => {
    const inputs = Object.fromEntries(INPUTS.map((name) => [name, random.normal()]));
    const slopes = INPUTS.map((name) => [name, (signal(inputs) > 0 ? TRUTH[name] : 0) + NOISE * errors.normal()]);
    return { ...inputs, y: signal(inputs) + NOISE * random.normal(), [GRADIENT]: Object.fromEntries(slopes) };
  });
}

export const neuron = (row) =>
  Math.max(
    0,
    INPUTS.reduce((total, name) => total + TRUTH[name] * row[name], 0),
  );

const neuronRows = (count, seed) => draw(count, seed, neuron);

export const ROWS = neuronRows(500, 1);
export const FRESH_ROWS = neuronRows(40, 2);
export const NOISE_ROWS = draw(300, 4, () => 0);
export const LARGE_ROWS = neuronRows(2880, 3);

/** Columns that are read and then ignored. They make a table stream while it still has few rows to fit. */
const PADDING = Array.from({ length: 20 }, (_, j) => `padding${j}`);
export const STREAMED = { memory: 1, ignore: PADDING };

/** Each shard is a block of its own. */
export function writePaddedShards(folder, rows, count) {
  mkdirSync(folder);
  const size = Math.ceil(rows.length / count);
  const header = [...PADDING, ...Object.keys(rows[0])];
  for (let k = 0; k < count; k++) {
    const lines = rows.slice(k * size, (k + 1) * size).map((row) => [...PADDING.map(() => 0), ...Object.values(row)]);
    writeFileSync(join(folder, `part-${k}.csv`), `${[header, ...lines].join("\n")}\n`);
  }
  return folder;
}
