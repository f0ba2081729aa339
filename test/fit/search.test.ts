import { expect, test } from "vitest";
import { fit } from "../../src/index.ts";
import { Random } from "../../src/numeric/random.ts";
import { dot, range, sum } from "../../src/numeric/vector.ts";
import { errorBetween, noise, rSquared, share, simulate } from "../support/simulate.ts";

const QUICK = { quick: true };
const used = ({ columnTests }) => columnTests.flatMap(({ selected }, j) => (selected ? [j] : []));
const freshR2 = ({ model }, { x, y }) => rSquared(model.predict(x).prediction, y);

test.each([
  ["sin(3z)", 1, 1500, ([z]) => Math.sin(3 * z)],
  ["z² exp(-z²)", 1, 1500, ([z]) => z * z * Math.exp(-z * z)],
  ["sign(abc)", 3, 1500, ([a, b, c]) => Math.sign(a * b * c)],
])("%s, which first and second moments miss, is found", async (_, directions, rows, response) => {
  const { data, truth } = simulate({ rows, columns: 20, directions, response });
  expect(errorBetween((await fit(data, QUICK)).directions, truth)).toBeLessThan(0.1);
});

test("a parity of four is found among 24 columns", async () => {
  const random = new Random(2);
  const x = range(2500).map(() => range(24).map(() => random.sign()));
  const y = x.map(([a, b, c, d]) => a * b * c * d + 0.3 * random.normal());
  expect(used(await fit({ x, y }, QUICK))).toEqual([0, 1, 2, 3]);
});

test("a parity of five is found, which no moment that the search forms can show", async () => {
  const random = new Random(3);
  const x = range(3000).map(() => range(16).map(() => random.sign()));
  const y = x.map(([a, b, c, d, e]) => a * b * c * d * e + 0.1 * random.normal());
  expect(used(await fit({ x, y }, QUICK))).toEqual([0, 1, 2, 3, 4]);
});

test.each([4, 6])("the sign of four inputs' product is found among only %i columns", async (columns) => {
  const response = ([a, b, c, d], random) => Math.sign(a * b * c * d) + 0.1 * random.normal();
  const { data, truth } = simulate({ rows: 3000, columns, directions: 4, response });
  const { dimension, directions } = await fit(data, QUICK);
  expect(dimension).toBe(4);
  expect(errorBetween(directions, truth)).toBeLessThan(0.05);
});

test("a direction that removes about 2% of the error is a close call, and one that removes far more or less is not", async () => {
  const warned = [];
  for (const size of range(31).map((i) => 0.08 + 0.005 * i)) {
    const response = ([a, b], random) => a + size * b * b + random.normal();
    const { warnings } = await fit(simulate({ rows: 1500, columns: 3, directions: 2, response }).data, QUICK);
    warned.push(warnings.some((warning) => warning.includes("close call")));
  }
  expect([warned[0], warned.includes(true), warned.at(-1)]).toEqual([false, true, false]);
});

test.each([1, 2, 3])("a product's three factors show in 14 rows for each column (table %i)", async (seed) => {
  const { data, truth } = simulate({ rows: 280, columns: 20, directions: 3, response: ([a, b, c]) => a * b * c, seed });
  expect(errorBetween((await fit(data, QUICK)).directions, truth)).toBeLessThan(0.1);
});

test("where each further direction helps a little, every seed gives the same ones", async () => {
  const response = (z, random) => z.reduce((total, t, j) => total + Math.sin(2 * t) / (j + 1), 0.3 * random.normal());
  const { data } = simulate({ rows: 600, columns: 8, directions: 6, inputs: "skewed", response });
  const [first, ...others] = await Promise.all([1, 2, 3].map((seed) => fit(data, { ...QUICK, seed })));
  expect(first.dimension).toBeGreaterThan(1);
  for (const { directions } of others) expect(directions).toEqual(first.directions);
});

test("five noisy responses, each with a trend of its own, are predicted as well as by least squares", async () => {
  const { x, z, draw } = simulate({ rows: 300, columns: 15, directions: 5, response: () => 0 });
  const random = new Random(6);
  const { dimension, model } = await fit({ x, y: z.map((own) => own.map((t) => t + random.normal())) }, QUICK);
  const fresh = draw(1000);
  const scores = model.predict(fresh.x).responses.map(({ prediction }, j) =>
    rSquared(
      prediction,
      fresh.z.map((own) => own[j]),
    ),
  );
  expect(dimension).toBe(5);
  // Least squares expects 1 - 16 / 283.
  expect(sum(scores) / 5).toBeGreaterThan(0.92);
});

test("a faint bend in loud noise is mostly found", async () => {
  const found = [];
  for (const seed of range(40)) {
    const response = ([a], random) => 0.3 * a * a + random.normal();
    const { data } = simulate({ rows: 400, columns: 10, directions: 1, response, seed: 700 + seed });
    found.push((await fit(data, QUICK)).dimension === 1);
  }
  expect(share(found)).toBeGreaterThan(0.6);
});

test("a law with heavy tails excuses no misfit, and still discounts real outliers", async () => {
  const squares = ([a, b]) => a * a + b * b;
  const clean = simulate({ directions: 2, response: squares });
  expect(freshR2(await fit(clean.data, QUICK), clean.draw(1000))).toBeGreaterThan(0.99);
  const spoilt = simulate({
    directions: 2,
    response: (z, random) => squares(z) + (random.uniform() < 0.03 ? 30 : 0.1) * random.normal(),
  });
  expect(errorBetween((await fit(spoilt.data, QUICK)).directions, spoilt.truth)).toBeLessThan(0.02);
});

test("a weak column is seen beside a flag that is thirty times as strong", async () => {
  const random = new Random(5);
  const x = range(1000).map(() => [...random.normals(3), Number(random.uniform() < 0.3)]);
  const y = x.map((row) => row[0] + 30 * row[3] + 0.3 * random.normal());
  const [weights] = (await fit({ x, y }, QUICK)).directions;
  expect(weights[3] / weights[0] / 30).toBeCloseTo(1, 1);
});

test("twenty classes give their plane, and each is predicted", async () => {
  const centres = range(20).map((c) => [0.7 * ((c % 5) - 2), 0.8 * (Math.floor(c / 5) - 1.5)]);
  const nearest = (z) => centres.map((centre) => 2 * dot(centre, z) - dot(centre, centre));
  const { x, y, truth } = simulate({
    rows: 800,
    directions: 2,
    response: (z) => nearest(z).indexOf(Math.max(...nearest(z))),
  });
  const result = await fit({ x, y: y.map((c) => `c${c}`) }, QUICK);
  expect(errorBetween(result.directions, truth)).toBeLessThan(0.05);
  expect(new Set(result.model.predict(x).prediction).size).toBe(20);
});

test("a saturated screening design gives its active factors, with the slopes of least squares", async () => {
  const generator = [1, 1, -1, 1, 1, 1, -1, -1, -1, 1, -1];
  const x = [...range(11).map((i) => range(11).map((j) => generator[(j + i) % 11])), range(11).map(() => -1)];
  const random = new Random(8);
  const y = x.map((row) => 20 + 4 * row[2] - 6 * row[5] + 2 * row[9] + 0.3 * random.normal());
  const result = await fit({ x, y }, QUICK);
  expect(used(result)).toEqual([2, 5, 9]);
  const effect = (j) =>
    dot(
      y,
      x.map((row) => row[j]),
    );
  expect(result.directions[0][2] / result.directions[0][5]).toBeCloseTo(effect(2) / effect(5), 6);
});

test("a central composite design gives its quadratic surface", async () => {
  const corners = range(8).map((i) => range(3).map((j) => ((i >> j) & 1 ? 1 : -1)));
  const stars = range(6).map((i) => range(3).map((j) => (j === i >> 1 ? (i % 2 ? 1.7 : -1.7) : 0)));
  const x = [...corners, ...stars, [0, 0, 0], [0, 0, 0]];
  const surface = ([a, , c]) => 10 + a - 2 * a * a + 3 * a * c - c * c;
  const random = new Random(9);
  const result = await fit({ x, y: x.map((row) => surface(row) + 0.1 * random.normal()) }, QUICK);
  const inside = range(200).map(() => range(3).map(() => random.uniform(-1, 1)));
  expect([result.dimension, used(result)]).toEqual([2, [0, 2]]);
  expect(freshR2(result, { x: inside, y: inside.map(surface) })).toBeGreaterThan(0.99);
});

test("eight samples of two plainly different kinds are told apart", async () => {
  const random = new Random(4);
  const draw = (count) => range(count).map((i) => range(100).map((j) => random.normal() + (j < 30 ? 4 * (i % 2) : 0)));
  const labels = (count) => range(count).map((i) => "ab"[i % 2]);
  const { model } = await fit({ x: draw(8), y: labels(8) }, QUICK);
  expect(model.predict(draw(50)).prediction).toEqual(labels(50));
});

test("tiny tables of noise seldom show a direction", async () => {
  const found = [];
  for (const [rows, columns] of [
    [8, 3],
    [12, 11],
    [25, 5],
  ]) {
    for (const [seed, draw] of [...Object.values(noise), ...Object.values(noise)].entries()) {
      const { data } = simulate({ rows, columns, directions: 0, response: (_, random) => draw(random), seed });
      found.push((await fit(data, QUICK)).dimension > 0);
    }
  }
  expect(share(found)).toBeLessThan(0.05);
});

test("a parity is found in whichever response it lies", async () => {
  const random = new Random(8);
  const x = Array.from({ length: 1500 }, () => Array.from({ length: 15 }, () => random.sign()));
  const y = x.map(([a, b, c, d, e]) => [e + 0.3 * random.normal(), a * b * c * d + 0.1 * random.normal()]);
  const { model } = await fit({ x, y }, { quick: true });
  expect(
    rSquared(
      model.predict(x).responses[1].prediction,
      y.map(([, parity]) => parity),
    ),
  ).toBeGreaterThan(0.9);
});

test("a signal is found in the last of many responses, as is a parity", async () => {
  const random = new Random(11);
  const x = range(500).map(() => [...random.normals(20)]);
  const y = x.map(([a, b]) => [...random.normals(14), (a + b) ** 2 / 2 + 0.3 * random.normal()]);
  expect(used(await fit({ x, y }, QUICK))).toEqual([0, 1]);
  const signs = range(1200).map(() => range(12).map(() => random.sign()));
  const mixed = signs.map(([a, b, c, d]) => [d, d, d, d, d, a * b * c].map((mean) => mean + 0.3 * random.normal()));
  expect(used(await fit({ x: signs, y: mixed }, QUICK))).toEqual([0, 1, 2, 3]);
});

test.each([2, 6])("a parity is found behind a linear term that is %i times as strong", async (slope) => {
  const random = new Random(12);
  const x = range(2000).map(() => range(15).map(() => random.sign()));
  const y = x.map(([a, b, c, d]) => slope * a + b * c * d + 0.1 * random.normal());
  expect(used(await fit({ x, y }, QUICK))).toEqual([0, 1, 2, 3]);
});

test("the path's R² counts each of a row's log odds against the parameters of many classes", async () => {
  const random = new Random(4);
  const centres = range(8).map(() => random.normals(12));
  const x = range(96).map((i) => Array.from(centres[i % 8], (value) => value + 0.3 * random.normal()));
  const { path, dimension } = await fit({ x, y: x.map((_, i) => `c${i % 8}`) }, QUICK);
  expect(path[dimension].r2).toBeGreaterThan(0.7);
});

async function noiselessDimension(response, seed) {
  const random = new Random(seed);
  const x = range(3000).map(() => [...random.normals(5)]);
  return (await fit({ x, y: x.map(response) }, QUICK)).dimension;
}

test("without noise, an idle direction does not win on the rows that the first search has not seen, but a faint one does", async () => {
  for (const seed of range(8)) expect(await noiselessDimension(([a, b]) => Math.tanh(2 * (a + b)), seed)).toBe(1);
  expect(await noiselessDimension(([a, b, c]) => Math.tanh(2 * (a + b)) + 5e-4 * c, 0)).toBe(2);
});

test("an exact response does not raise the bar for a noisy one", async () => {
  const random = new Random(2);
  const x = range(600).map(() => [...random.normals(4)]);
  const y = x.map(([a, b]) => [Number((1.8 * a + 32).toFixed(6)), a + 0.9 * b + random.normal()]);
  expect(used(await fit({ x, y }, QUICK))).toEqual([0, 1]);
});

test("a precise calibration keeps a small effect that leaves most of the error", async () => {
  const random = new Random(3);
  const x = range(600).map(() => [random.uniform(0, 100), ...random.normals(3)]);
  const y = x.map(([length, heat]) => length + 0.006 * heat * heat + 0.012 * random.normal());
  expect(used(await fit({ x, y }, QUICK))).toEqual([0, 1]);
});

test("without noise, a luckier link does not bring in a direction that it hardly uses", async () => {
  // Such luck strikes a few draws in a hundred, and these are two of them.
  for (const seed of [51, 62]) expect(await noiselessDimension(([a, b, c]) => (a + c) * b, seed)).toBe(2);
});
