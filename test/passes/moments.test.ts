import fc from "fast-check";
import { expect, test } from "vitest";
import { column } from "../../src/numeric/matrix.ts";
import { mean } from "../../src/numeric/statistics.ts";
import { columnMoments } from "../../src/passes/moments.ts";
import { Task } from "../../src/passes/task.ts";
import { MergeTree } from "../../src/passes/tree.ts";
import { datasetOf, planted } from "../spectral/tables.ts";

test("moments equal plain loops for every shape, with weights and under a large offset", async () => {
  const shapes = fc.record({ rows: fc.integer({ min: 2, max: 400 }), columns: fc.integer({ min: 1, max: 11 }) });
  await fc.assert(
    fc.asyncProperty(shapes, fc.boolean(), async (shape, weighted) => {
      const { x, y } = planted(() => 0, shape);
      const weights = weighted ? y.map((_, i) => 0.5 + (i % 3)) : null;
      const dataset = datasetOf({ x: x.map((values) => values.map((value) => value + 1e9)), y, weights });
      const found = await columnMoments(dataset, new Task());
      const columns = x[0].map((_, j) => column(dataset.sample.x, j).map((value) => value - 1e9));
      const means = columns.map((values) => mean(values, dataset.sample.weights));
      for (const [i, first] of columns.entries()) {
        expect(found.mean[i] - 1e9).toBeCloseTo(means[i], 6);
        for (const [j, second] of columns.entries()) {
          const products = first.map((value, k) => (value - means[i]) * (second[k] - means[j]));
          expect(found.covariance.data[i * columns.length + j]).toBeCloseTo(mean(products, dataset.sample.weights), 11);
        }
      }
    }),
    { numRuns: 25 },
  );
});

test("rows outside the fences are counted, not summed, in every block", async () => {
  const x = Array.from({ length: 40_000 }, (_, i) => [1, 2, i % 1000 === 7 ? 99 : 3]);
  const fences = { low: Float64Array.of(1, 1, 1), high: Float64Array.of(9, 9, 9) };
  const found = await columnMoments(datasetOf({ x, y: x.map(() => 0) }), new Task(), fences);
  expect([found.rows, found.leftOut, ...found.mean]).toEqual([39_960, 40, 1, 2, 3]);
});

test("summing aligned runs of leaves elsewhere gives the same tree", () => {
  const bracketed = (leaves) => {
    const tree = new MergeTree((earlier, later) => `(${earlier} ${later})`);
    for (const leaf of leaves) tree.add(leaf);
    return tree.total();
  };
  expect(bracketed([..."abcdefg"])).toBe("(((a b) (c d)) ((e f) g))");
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 200 }), fc.constantFrom(2, 4, 8, 64), (count, size) => {
      const leaves = Array.from({ length: count }, (_, k) => String(k));
      const runs = Array.from({ length: Math.ceil(count / size) }, (_, k) => leaves.slice(k * size, (k + 1) * size));
      expect(bracketed(runs.map(bracketed))).toBe(bracketed(leaves));
    }),
  );
});
