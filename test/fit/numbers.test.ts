// Awkward numbers that real tables hold, each with its right result, for the default method.
import { expect, test } from "vitest";
import { fit, InputError } from "../../src/index.ts";
import { Random } from "../../src/numeric/random.ts";
import { errorBetween, rSquared, simulate } from "../support/simulate.ts";

const { x, y, truth, draw } = simulate({
  directions: 2,
  response: ([a, b], random) => Math.sin(a) + 0.5 * b * b + 0.2 * random.normal(),
});
const clean = await fit({ x, y });
const gap = (a, b) => Math.max(...a.flat().map((value, i) => Math.abs(value - b.flat()[i])));
const mapColumn = (index, change) => x.map((row) => row.map((value, j) => (j === index ? change(value) : value)));

test("the clean table gives the planted plane", () => {
  expect(errorBetween(clean.directions, truth)).toBeLessThan(0.05);
  expect(clean.warnings).toEqual([]);
});

test.each([
  ["exactly", () => 7],
  ["up to rounding", (i) => (i % 2 ? 0.1 : 0.3 - 0.2)],
])("a column that is constant %s gets weight 0 and changes nothing else", async (_, value) => {
  const result = await fit({ x: x.map((row, i) => [...row, value(i)]), y });
  expect(result.directions.map((weights) => weights[6])).toEqual([0, 0]);
  expect(
    gap(
      result.directions.map((weights) => weights.slice(0, 6)),
      clean.directions,
    ),
  ).toBeLessThan(1e-3);
  expect(result.warnings.join()).toMatch(/Constant.*"x7"/);
});

test.each([1e-30, 1e30])("a column in units of %s changes no prediction", async (unit) => {
  const scaled = mapColumn(2, (value) => value * unit);
  const result = await fit({ x: scaled, y });
  expect(gap(result.model.predict(scaled).prediction, clean.model.predict(x).prediction)).toBeLessThan(1e-3);
  expect(result.standardErrors.flat().every(Number.isFinite)).toBe(true);
});

test("a large offset, as of a Unix time, leaves the directions", async () => {
  expect(gap((await fit({ x: mapColumn(0, (value) => value + 1.7e9), y })).directions, clean.directions)).toBeLessThan(
    1e-3,
  );
});

test.each([0, 1e-9])("a column that is the sum of two others to within %s is named", async (slack) => {
  const random = new Random(9);
  const wider = x.map((row) => [...row, row[0] + row[1] + slack * random.normal()]);
  const result = await fit({ x: wider, y });
  expect(result.warnings.join()).toContain('"x1", "x2", "x7"');
  expect(Math.max(...result.model.project(wider).flat().map(Math.abs))).toBeLessThan(10);
  const folded = result.directions.map((w) => [w[0] + w[6], w[1] + w[6], ...w.slice(2, 6)]);
  expect(errorBetween(folded, truth)).toBeLessThan(0.05);
});

test("rows sorted by y and columns reversed give the same directions, signs included", async () => {
  const order = y.map((_, i) => i).sort((i, j) => y[i] - y[j]);
  const result = await fit({ x: order.map((i) => x[i].toReversed()), y: order.map((i) => y[i]) });
  expect(
    gap(
      result.directions.map((weights) => weights.toReversed()),
      clean.directions,
    ),
  ).toBeLessThan(1e-3);
});

test("y scaled by 1e8 gives the same directions", async () => {
  expect(gap((await fit({ x, y: y.map((value) => 1e8 * value) })).directions, clean.directions)).toBeLessThan(1e-3);
});

test("gross outliers in y or x barely move the directions or the predictions", async () => {
  const inY = await fit({ x, y: y.map((value, i) => (i % 100 === 0 ? 1e6 : value)) });
  const inX = await fit({ x: x.map((row, i) => (i % 100 === 0 ? row.with(i % 6, 1e4) : row)), y });
  const fresh = draw(500);
  for (const result of [inY, inX]) {
    expect(errorBetween(result.directions, clean.directions)).toBeLessThan(0.025);
    expect(rSquared(result.model.predict(fresh.x).prediction, fresh.y)).toBeGreaterThan(0.93);
  }
  expect(inX.warnings.join()).toMatch(/5 rows have an input far beyond/);
});

test("y = 2 x1 exactly gives that one direction", async () => {
  const result = await fit({ x, y: x.map((row) => 2 * row[0]) });
  expect(gap(result.directions, [[1, 0, 0, 0, 0, 0]])).toBeLessThan(1e-12);
  expect(result.model.predict([[3, 0, 0, 0, 0, 0]]).prediction[0]).toBeCloseTo(6, 9);
  expect([...result.standardErrors.flat(), result.subspaceAngle].every(Number.isFinite)).toBe(true);
  expect(result.validation.r2).toBeCloseTo(1, 12);
});

test("an exact linear function of every column is found to rounding", async () => {
  const weights = [1, -2, 3, 0.5, 1, -1];
  const result = await fit({ x, y: x.map((row) => row.reduce((total, value, j) => total + value * weights[j], 4)) });
  expect(errorBetween(result.directions, [weights])).toBeLessThan(1e-12);
});

test.each([
  ["mostly zeros", (row) => Math.max(0, row[0] - 1.5), 0.97],
  ["five distinct values", (row) => Math.max(-2, Math.min(2, Math.round(row[0] + 0.3 * Math.sin(1e3 * row[5])))), 0.8],
])("a response of %s does not collapse onto its ties", async (_, response, least) => {
  const result = await fit({ x, y: x.map(response) });
  const fresh = draw(2000).x;
  expect(result.dimension).toBe(1);
  expect(result.directions[0][0]).toBeGreaterThan(0.995);
  expect(rSquared(result.model.predict(fresh).prediction, fresh.map(response))).toBeGreaterThan(least);
});

test.each([1, 2, 3, 4, 5])("20 rows of noise in 60 columns have dimension 0 (seed %s)", async (seed) => {
  const { data } = simulate({ rows: 20, columns: 60, directions: 0, response: (_, random) => random.normal(), seed });
  const result = await fit(data);
  expect(result.dimension).toBe(0);
  expect(result.model.predict([data.x[0]]).prediction[0]).toBeLessThan(1);
});

test.each([
  ["a constant response", { x, y: y.map(() => 1) }, {}, /one value|constant|same/],
  ["three rows", { x: x.slice(0, 3), y: y.slice(0, 3) }, {}, /rows/],
  ["a cell of 1e200", { x: x.with(4, x[4].with(1, 1e200)), y }, {}, /row 5.*x2/],
  ["only constant inputs", { x: x.map(() => [1, 2]), y }, {}, /constant/],
  ["more directions than columns", { x, y }, { dims: 7 }, /only 6/],
  ["a fractional dimension", { x, y }, { dims: 1.5 }, /whole number/],
  ["an unknown method", { x, y }, { method: "mave" }, /one of auto/],
])("%s is refused by name", async (_, data, options, message) => {
  const error = await fit(data, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test.each([
  ["a few great weights", (i) => (i < 4 ? 200 : 1)],
  ["weights with a long tail", (_, random) => Math.exp(3 * random.normal())],
])("%s invent no direction", async (_, weightOf) => {
  for (const seed of [1, 2, 3, 4]) {
    const { x, y } = simulate({ rows: 300, directions: 1, response: (_z, random) => random.normal(), seed });
    const random = new Random(seed);
    expect((await fit({ x, y, weights: y.map((_y, i) => weightOf(i, random)) })).dimension).toBe(0);
  }
});
