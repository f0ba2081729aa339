import { fromRows, identity, rowRange, rowsOf } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { datasetInMemory } from "../../src/passes/dataset.ts";
import { Task } from "../../src/passes/task.ts";
import { estimateSubspace } from "../../src/spectral/estimate.ts";

export const INPUT_LAWS = {
  normal: (random, columns) => random.normals(columns),
  skewed: (random, columns) => new Float64Array(columns).map(() => -Math.log(random.uniform())),
  lognormal: (random, columns) => random.normals(columns).map(Math.exp),
  t3: (random, columns) => {
    const spread = Math.hypot(...random.normals(3));
    return random.normals(columns).map((value) => value / spread);
  },
  indicators: (random, columns) => new Float64Array(columns).map((_, j) => +(random.uniform() < 0.5 / (1 + 3 * j))),
};

/** Rows x as arrays, and y = link(x, noise). */
export function planted(link, { rows = 500, columns = 6, seed = 1, law = "normal" } = {}) {
  const random = new Random(seed);
  const x = Array.from({ length: rows }, () => Array.from(INPUT_LAWS[law](random, columns)));
  return { x, y: x.map((values) => link(values, random.normal())) };
}

export function datasetOf({ x, y, counts = null, weights = counts, classes = null }) {
  const block = {
    x: fromRows(x),
    y: fromRows(y.map((value) => [value].flat())),
    weights: weights && Float64Array.from(weights),
    extras: counts ? { count: Float64Array.from(counts) } : undefined,
  };
  const schema = {
    columns: Array.from(x[0], (_, j) => `x${j + 1}`),
    responses: rowsOf(rowRange(block.y, 0, 1)).flatMap((first) => Array.from(first, () => ({ name: "y", classes }))),
  };
  return datasetInMemory({ schema, reading: { rows: x.length, notes: [], warnings: [] }, block });
}

export const estimate = (table, options) => estimateSubspace(datasetOf(table), options, new Task());

export const firstAxes = (count, columns) => rowRange(identity(columns), 0, count);
