import { describe, expect, test } from "vitest";
import { fit } from "../../src/fit/fit.ts";
import { Random } from "../../src/numeric/random.ts";
import { dot } from "../../src/numeric/vector.ts";
import { effectiveSizeOf } from "../../src/sample/effective-size.ts";
import { encodeTable } from "../../src/table/encode/table.ts";
import { times } from "../table/helpers.ts";

const random = new Random(11);
const level = (count) => Math.floor(count * random.uniform());
const survey = (effect, weigh) =>
  times(1500, () => {
    const [age, sex] = [level(4), level(2)];
    const vote = random.uniform() < 0.4 + effect * age ? "yes" : "no";
    return { age: "abcd"[age], sex: "fm"[sex], vote, weight: weigh() };
  });
const options = { target: "vote", weights: "weight" };
const unitOf = (rows, more) => effectiveSizeOf(encodeTable(rows, { ...options, ...more }).block).unit;
const kish = (rows) =>
  rows.reduce((total, { weight }) => total + weight ** 2, 0) / rows.reduce((total, { weight }) => total + weight, 0);

test.each([
  ["people stood for", () => 200 + level(800)],
  ["small whole numbers", () => 1 + level(5)],
  ["fractions", () => 0.2 + random.uniform()],
])("respondents with weights of %s are worth their effective number", (_, weigh) => {
  for (const rows of [survey(0, weigh), survey(0.1, weigh)]) expect(unitOf(rows)).toBeCloseTo(kish(rows), 9);
});

test("whole weights beside a finely measured response are no counts", () => {
  const rows = survey(0, () => 1 + level(50)).map((row) => ({ ...row, vote: random.normal() }));
  expect(unitOf(rows)).toBeCloseTo(kish(rows), 9);
});

test("survey weights neither invent a direction nor hide one", async () => {
  const weigh = () => 200 + level(800);
  expect((await fit(survey(0, weigh), options)).dimension).toBe(0);
  expect((await fit(survey(0.1, weigh), options)).dimension).toBe(1);
});

test("class weights are kept as given", async () => {
  const x = times(4000, () => Array.from(random.normals(2)));
  const y = x.map(([a]) => +(random.uniform() < 1 / (1 + Math.exp(4.5 - a))));
  const weights = y.map((label) => (label ? 50 : 1));
  const { model, warnings } = await fit({ x, y, weights });
  const predicted = model.predict(x).probabilities.map(([, chance]) => chance);
  expect(dot(weights, predicted) / dot(weights, y)).toBeCloseTo(1, 1);
  expect(warnings.join()).not.toContain("--counts");
});

describe("a frequency table", () => {
  // The passengers and crew of the Titanic (Dawson 1995).
  const counts = [0, 0, 35, 0, 0, 0, 17, 0, 118, 154, 387, 670, 4, 13, 89, 3];
  counts.push(5, 11, 13, 0, 1, 13, 14, 0, 57, 14, 75, 192, 140, 80, 76, 20);
  const rows = counts.map((weight, i) => ({
    deck: "abcd"[i % 4],
    sex: "mf"[(i >> 2) & 1],
    age: "ca"[(i >> 3) & 1],
    vote: "ny"[i >> 4],
    weight,
  }));
  const asCounts = { weights: undefined, counts: "weight" };

  test("counts in full, with any column left out", () => {
    expect([[], ["deck"], ["sex"]].map((ignore) => unitOf(rows, { ...asCounts, ignore }))).toEqual([1, 1, 1]);
  });

  test("gives the fit of its people, listed one by one", async () => {
    const people = rows.flatMap(({ weight, ...person }) => times(weight, () => person));
    const [tallied, listed] = [await fit(rows, { ...options, ...asCounts }), await fit(people)];
    expect(tallied.dimension).toBeGreaterThan(0);
    expect(tallied.standardErrors[0]).toEqual(listed.standardErrors[0].map((error) => expect.closeTo(error, 5)));
  });

  test("gets a hint if its counts are given as weights", () => {
    expect(encodeTable(rows, options).reading.warnings).toEqual([expect.stringContaining("--counts")]);
    expect(encodeTable(rows, { ...options, ...asCounts }).reading.warnings).toEqual([]);
  });
});

test("weights and counts multiply, and a count must be whole", () => {
  const data = { x: times(6, (i) => [i]), y: times(6, (i) => i * i), weights: times(6, () => 0.5) };
  const { block } = encodeTable({ ...data, counts: times(6, (i) => i) });
  expect([[...block.weights], effectiveSizeOf(block).size]).toEqual([[0.5, 1, 1.5, 2, 2.5], 15]);
  expect(() => encodeTable({ ...data, counts: data.weights })).toThrow(/row 1, column "counts".*not a whole number/);
});
