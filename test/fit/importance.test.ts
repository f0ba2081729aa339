import { describe, expect, test } from "vitest";
import { rankColumns } from "../../src/fit/importance/importance.ts";
import { fit, renderReport } from "../../src/index.ts";
import { fromRows, matrix, toRows } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { range, sum } from "../../src/numeric/vector.ts";
import { resultLines } from "../../src/report/text.ts";
import { numericEncoding } from "../../src/table/encode/encoding.ts";
import { KNOWN_INDICES, runsOf } from "../support/simulators.ts";

/** The ranking of a function that is known exactly, in the order of its inputs. */
function rankingOf(run, x) {
  const names = x[0].map((_, j) => `x${j}`);
  let calls = 0;
  const means = (rows) => {
    calls += rows.rows;
    return [fromRows([toRows(rows).map(run)])];
  };
  const model = { predictor: { means }, encoding: numericEncoding(names), responses: [{ name: "y", classes: null }] };
  const block = { x: fromRows(x), y: matrix(x.length, 1, Float64Array.from(x, run)), weights: null };
  const { importance } = rankColumns(model, block, 1);
  return { shares: names.map((name) => importance.find(({ column }) => column === name)), calls };
}

describe("the indices of a known function", () => {
  test.each(Object.entries(KNOWN_INDICES))("%s has its closed-form total indices", (_, simulator) => {
    const { shares } = rankingOf(simulator.run, runsOf(simulator, 400, "latin", new Random(1)).x);
    for (const [j, { total }] of shares.entries()) expect(Math.abs(total - simulator.totals[j])).toBeLessThan(0.02);
  });

  test("an input that acts only with another has no main effect", () => {
    const { Ishigami } = KNOWN_INDICES;
    const { shares } = rankingOf(Ishigami.run, runsOf(Ishigami, 400, "latin", new Random(2)).x);
    for (const [j, main] of [0.3139, 0.4424, 0].entries()) expect(Math.abs(shares[j].main - main)).toBeLessThan(0.02);
  });

  test("a sum of 300 long-tailed columns has exact shares, for few predictions", () => {
    const random = new Random(3);
    const x = range(100).map(() => range(300).map(() => Math.exp(random.normal())));
    const { shares, calls } = rankingOf((values) => sum(values.map((value, j) => value / (1 + j))), x);
    const variances = range(300).map((j) => {
      const terms = x.map((values) => values[j] / (1 + j));
      return sum(terms.map((term) => (term - sum(terms) / 100) ** 2));
    });
    for (const [j, { total }] of shares.entries()) expect(total).toBeCloseTo(variances[j] / sum(variances), 6);
    expect(calls).toBeLessThan(25_000);
  });
});

describe("a fit's ranking", async () => {
  const random = new Random(4);
  const LEVELS = { north: -1, south: 0, east: 0, west: 1 };
  const rows = range(400).map((i) => {
    const [a, b] = random.normals(2);
    const site = Object.keys(LEVELS)[i % 4];
    const batch = `batch ${random.integer(5)}`;
    return { a, b, site, batch, y: a + LEVELS[site] + 0.3 * random.normal() };
  });
  const result = await fit(rows);
  const entry = (from, name) => from.importance.find(({ column }) => column === name);

  test("counts a category as one column, with one test", () => {
    expect(result.importance.map(({ column }) => column).slice(0, 2)).toEqual(["a", "site"]);
    expect(result.importance).toHaveLength(4);
    expect(entry(result, "site").main).toBeCloseTo(1 / 3, 1);
    expect(entry(result, "site").pValue).toBeLessThan(1e-10);
    expect(entry(result, "batch").pValue).toBeGreaterThan(0.01);
    expect(result.correlated).toEqual([]);
  });

  test("has each leading column's effect curve", () => {
    const { at, means } = result.effects[1];
    const height = (level) => means[0][at.indexOf(level)];
    expect(height("west") - height("north")).toBeCloseTo(2, 0.5);
  });

  test("depends on neither units nor the order of columns", async () => {
    const other = await fit(rows.map(({ a, b, site, batch, y }) => ({ batch, site, b, a: 1e6 * a + 5, y: y / 1e4 })));
    for (const { column, total } of result.importance) expect(entry(other, column).total).toBeCloseTo(total, 2);
  });

  test("is printed and drawn", async () => {
    expect(resultLines(result).join("\n")).toMatch(/site +0\.3\d\d +0\.3\d\d.*as a whole: site <0\.001/s);
    const page = await renderReport(result);
    for (const title of ["Main and total effects", "Effect of a", "Effect of site"]) expect(page).toContain(title);
  });

  test("says which leading columns are correlated, for classes too", async () => {
    const classes = await fit(rows.map(({ a, b }) => ({ a, c: a + b, y: 2 * a + b > random.normal() ? "on" : "off" })));
    expect(classes.correlated.toSorted()).toEqual(["a", "c"]);
    expect(await renderReport(classes)).toContain("are correlated");
  });

  test("is left out of a quick fit", async () => {
    expect((await fit(rows, { quick: true })).importance).toBeNull();
  });
});
