import { expect, test } from "vitest";
import { effectiveSizeOf } from "../../src/sample/effective-size.ts";
import { datasetOf, planted } from "../spectral/tables.ts";

const unitOf = (table) => effectiveSizeOf(datasetOf(table).sample).unit;
const corners = Array.from({ length: 8 }, (_, i) => [i & 1, (i >> 1) & 1, i >> 2]);

test("counts count in full, and weights as their effective number", () => {
  const x = [...corners, ...corners];
  expect(unitOf({ x, y: x.map((_, i) => i >> 3), counts: x.map((_, i) => 40 + i) })).toBe(1);
  expect(unitOf({ x: corners, y: corners.map(([a, b]) => a * b), counts: corners.map(() => 30) })).toBe(1);
  expect(unitOf({ x: corners, y: corners.map(([a, b]) => a * b), weights: corners.map(() => 30) })).toBe(30);
});

test("weights on a finely measured response are no tallies, even if inputs recur", () => {
  const { y } = planted((_, noise) => noise, { rows: 200 });
  expect(unitOf({ x: y.map((_, i) => corners[i % 8]), y, weights: y.map(() => 500) })).toBe(500);
});

test("a large table written twice counts once", () => {
  const { x, y } = planted((_, noise) => noise, { rows: 6000, columns: 2 });
  expect([unitOf({ x, y }), unitOf({ x: [...x, ...x], y: [...y, ...y] })]).toEqual([1, 2]);
});

test("one row that recurs very often does not cheapen the others", () => {
  const { x, y } = planted((_, noise) => noise, { rows: 200 });
  expect(unitOf({ x: [...x, ...Array(100).fill(x[0])], y: [...y, ...Array(100).fill(y[0])] })).toBe(1);
});

const pasted = ({ x, y }, times) => ({ x: Array(times).fill(x).flat(), y: Array(times).fill(y).flat() });

test("a coarse table that was pasted counts once, though its own rows recur", () => {
  const { y } = planted((_, noise) => +(noise > 0), { rows: 200 });
  const table = { x: y.map((_, i) => corners[i % 8]), y };
  expect([1, 2, 10].map((times) => unitOf(pasted(table, times)))).toEqual([1, 2, 10]);
});

test("the replicates of a design count in full, even if they all agree", () => {
  expect(unitOf(pasted({ x: corners, y: corners.map(([a, b]) => a * b) }, 30))).toBe(1);
});
