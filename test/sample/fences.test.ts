import { expect, test } from "vitest";
import { fit } from "../../src/fit/fit.ts";
import { recover } from "../../src/index.ts";
import { fromRows } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { fencesOf, withinFences } from "../../src/sample/fences.ts";
import { times } from "../table/helpers.ts";

/** Rows of [x1, x2, y] with y = x1 + x2 + noise, of which every hundredth is changed. */
function table(change, rows = 1000) {
  const random = new Random(5);
  return times(rows, (i) => {
    const [a, b, e] = random.normals(3);
    const row = [a, b, a + b + 0.3 * e];
    return i % 100 === 0 ? change(row, i) : row;
  });
}

function leftOut(rows) {
  const [x, y] = [rows.map((row) => row.slice(0, 2)), rows.map((row) => row.slice(2))].map((part) => fromRows(part));
  const block = { x, y, weights: null };
  return rows.length - withinFences(block, fencesOf(block)).x.rows;
}

test.each([
  ["a large value that the response follows", ([a, b, y]) => [a + 60, b, y + 60]],
  ["a second regime, at one setting", ([, b, y]) => [-200, b, y + 8]],
  ["a regime in which the response varies far more", ([a, b, y]) => [a + 90, b + 90, 30 * y]],
])("%s is kept", (_, change) => {
  expect([leftOut(table(change)), leftOut(table(change, 30_000))]).toEqual([0, 0]);
});

test.each([
  ["a code that the response ignores", ([, b, y]) => [-500, b, y]],
  ["a code that fills its row", () => [-77, -77, -77]],
  ["a real group so far out that it would spoil the rest", ([a, b, y]) => [a + 1e4, b, y + 8]],
  ["a change of units", ([a, b, y]) => [1e6 * a, b, y]],
])("%s is left out", (_, change) => {
  expect([leftOut(table(change)), leftOut(table(change, 30_000))]).toEqual([10, 300]);
});

test("a lone far row is left out, and so is an error beyond a real group", () => {
  expect(leftOut(table((row, i) => (i === 0 ? [60, 0, 60] : row)))).toBe(1);
  expect(leftOut(table(([a, b, y], i) => (i === 0 ? [1e6, b, y] : [a + 60, b, y + 60])))).toBe(1);
});

test("copies of one far row are no evidence", () => {
  expect(leftOut(table(() => [60, 0, 9]))).toBe(10);
});

test("far rows that share a class are kept", () => {
  const rows = table(([a, b]) => [a + 60, b, null]).map(([a, b, y], i) => [a, b, y === null ? 1 : i % 3]);
  expect(leftOut(rows)).toBe(0);
});

test("a fit predicts a far regime, and the other rows no worse", async () => {
  const { model, warnings } = await fit(table(([a, b, y]) => [a + 100, b, y - a + 7]));
  expect(warnings.join()).not.toContain("far beyond");
  const [far, near] = model.predict([
    [100, 0],
    [1, 0.5],
  ]).prediction;
  expect(Math.abs(far - 7)).toBeLessThan(0.5);
  expect(Math.abs(near - 1.5)).toBeLessThan(0.15);
});

test.each([
  ["auto", 1e4],
  ["sir", 60],
])("%s leaves out a real group at %d, which would spoil the other rows", async (method, distance) => {
  const { directions, warnings } = await fit(
    table(([a, b, y]) => [a + distance, b, y + 8]),
    { method, dims: 1 },
  );
  expect(warnings.join()).toMatch(/10 rows have an input far beyond.*logarithms/);
  for (const weight of directions[0]) expect(Math.abs(weight - Math.SQRT1_2)).toBeLessThan(0.03);
});

test("far values that are left out are called real only if the response differs there", async () => {
  const warningsAt = async (shift) =>
    (
      await fit(
        table(([a, b, y]) => [a + 60, b, y + shift]),
        { method: "sir" },
      )
    ).warnings.join();
  expect(await warningsAt(8)).toContain('"x1" seem real');
  expect(await warningsAt(0)).not.toContain("seem real");
});

test("recover keeps the far responses of a rare, strong neuron, and leaves out mistyped ones", async () => {
  const random = new Random(3);
  const x = times(2000, () => random.normals(8));
  const rare = (row) => Math.max(0, (row[0] + row[3] + row[4] + row[5]) / 2 - 2.3);
  const y = x.map((row) => Math.max(0, row[1] + row[2]) + 0.05 * random.normal());
  const real = await recover({ x, y: y.map((value, i) => value + 100 * rare(x[i])) }, { activation: "relu" });
  expect([real.width, real.warnings]).toEqual([2, []]);
  expect(real.rmse).toBeLessThan(0.06);
  const mistyped = await recover(
    { x, y: y.map((value, i) => (i % 100 ? value : value + 100)) },
    { activation: "relu" },
  );
  expect([mistyped.width, mistyped.warnings.join()]).toEqual([1, expect.stringContaining("Left out 20 rows")]);
});
