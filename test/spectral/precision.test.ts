import { expect, test } from "vitest";
import { congruence } from "../../src/numeric/congruence.ts";
import { matrix } from "../../src/numeric/matrix.ts";
import { gram, multiplyTransposed } from "../../src/numeric/products.ts";
import { Random } from "../../src/numeric/random.ts";
import { largestAngleSine } from "../../src/numeric/subspace.ts";
import { addScaled, largestMagnitude } from "../../src/numeric/vector.ts";
import { Task } from "../../src/passes/task.ts";
import { estimateSubspace } from "../../src/spectral/estimate.ts";
import { datasetOf, planted } from "./tables.ts";

/** The estimate, and the precision of each pass. With `inDouble`, every pass is made in double precision. */
async function watched(table, filter, inDouble = false) {
  const dataset = datasetOf(table);
  const passes = [];
  const run = (pass, parameters, task) => {
    passes.push(parameters.single ? "single" : "double");
    return dataset.run(pass, inDouble ? { ...parameters, single: false } : parameters, task);
  };
  const options = { method: "filtered-pca", dims: 1, filter };
  return { ...(await estimateSubspace({ ...dataset, run }, options, new Task())), passes };
}

const link = (x, noise) => Math.abs(x[0] + x[1]) + 0.1 * noise;
// The first has enough rows to be previewed, and the second does not.
const [tall, wide] = [
  { rows: 7001, columns: 121 },
  { rows: 3400, columns: 174 },
].map((shape) => planted(link, shape));

test.each(["learned", { threshold: 2 }])("single precision moves a direction by under 1e-5 (%o)", async (filter) => {
  const weighted = { ...tall, weights: tall.y.map((_, i) => 0.5 + (i % 3)) };
  const [single, double] = [await watched(weighted, filter), await watched(weighted, filter, true)];
  expect(single.passes).toEqual(["single"]);
  expect(single.eigenvalues[0]).not.toBe(double.eigenvalues[0]);
  expect(largestAngleSine(single.directions, double.directions)).toBeLessThan(1e-5);
});

test.each([
  ["a nearly collinear column", (x) => x.with(5, x[2] + 1e-4 * x[5])],
  ["tiny units", (x) => x.with(5, 1e-30 * x[5])],
  ["huge units", (x) => x.with(5, 1e30 * x[5])],
])("%s brings back double precision", async (_, change) => {
  expect((await watched({ ...tall, x: tall.x.map(change) })).passes).toEqual(["double"]);
  expect((await watched({ ...wide, x: wide.x.map(change) })).passes).toEqual(["single", "double"]);
});

test("an exact line stays exact, and a constant column costs no second pass", async () => {
  const { directions } = await watched({ x: wide.x, y: wide.x.map((x) => 2 * x[0]) });
  expect(largestMagnitude(directions.data.subarray(1))).toBeLessThan(1e-12);
  expect((await watched({ ...wide, x: wide.x.map((x) => x.with(5, 0.1)) })).passes).toEqual(["single"]);
});

test.each([0, 9, 100])("a congruence equals two products, with %i diagonals above the main one", (above) => {
  const random = new Random(above);
  const a = gram(random.normalMatrix(80, 75));
  const entries = random.normals(70 * 75).map((value, at) => (at % 75 > Math.floor(at / 75) + above ? 0 : value));
  const transform = matrix(70, 75, entries);
  const expected = multiplyTransposed(multiplyTransposed(transform, a), transform);
  expect(largestMagnitude(addScaled(congruence(transform, a).data, expected.data, -1))).toBeLessThan(1e-9);
});
