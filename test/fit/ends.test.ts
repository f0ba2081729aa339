import { expect, test } from "vitest";
import { fit, loadModel } from "../../src/index.ts";
import { Random } from "../../src/numeric/random.ts";
import { times } from "../table/helpers.ts";

function draw(rows, response, seed = 1) {
  const random = new Random(seed);
  const x = times(rows, () => Array.from(random.normals(4)));
  return { x, y: x.map((row) => response(row, random)) };
}
const clip = (value, low, high) => Math.max(low, Math.min(high, value));
const quickly = (data) => fit(data, { quick: true });

test.each([
  ["a ceiling", (_, random) => Math.min(7, 7 + random.normal())],
  ["a pile at each end", (_, random) => clip(random.normal(), -0.5, 0.7)],
  ["ratings that are mostly the best", (_, random) => clip(Math.round(5 + 1.5 * random.normal()), 1, 5)],
])("noise with %s has no direction", async (_, response) => {
  for (const seed of [1, 2, 3]) expect((await quickly(draw(800, response, seed))).dimension).toBe(0);
});

test("losses are fitted as the mirror image of gains", async () => {
  const { x, y } = draw(800, ([a], random) => (random.uniform() < 0.4 ? Math.exp(a + 0.5 * random.normal()) : 0));
  const [gains, losses] = [await quickly({ x, y }), await quickly({ x, y: y.map((value) => 0 - value) })];
  const [up, down] = [gains.model, loadModel(JSON.stringify(losses.model))].map((model) =>
    model.predict([[0.5, 0, 0, 0]]),
  );
  expect(up.prediction[0] / (0.4 * Math.exp(0.625))).toBeCloseTo(1, 0);
  expect(down.prediction[0] / up.prediction[0]).toBeCloseTo(-1, 1);
  expect([down.upper[0], losses.noise[0]]).toEqual([0, expect.stringContaining("often exactly 0; below that")]);
});

test("a response that is clipped at both ends gets its true mean", async () => {
  const response = ([a], random) => clip(a + 0.5 * random.normal(), -0.8, 0.6);
  const { model } = await quickly(draw(1500, response));
  const random = new Random(9);
  for (const a of [-1.5, 0, 0.7]) {
    const truth = times(20_000, () => response([a], random)).reduce((total, value) => total + value) / 20_000;
    expect(model.predict([[a, 0, 0, 0]]).prediction[0]).toBeCloseTo(truth, 1);
  }
});

const chance = (a) => 1 / (1 + Math.exp(-2 * a));
const successes = ([a], random) => times(10, () => random.uniform() < chance(a)).filter(Boolean).length;

test.each([
  ["shares of ten trials", 1, (row, random) => successes(row, random) / 10],
  ["percentages", 100, (row, random) => 10 * successes(row, random)],
  ["smooth proportions", 1, ([a], random) => chance(a + 0.2 * random.normal())],
])("%s are predicted within their range", async (_, whole, response) => {
  const { model, noise } = await fit(draw(250, response));
  const { prediction, lower, upper } = model.predict(times(41, (i) => [(i - 20) / 3, 0, 0, 0]));
  expect(noise[0]).not.toContain("counts");
  expect(prediction[20] / whole).toBeCloseTo(0.5, 1);
  expect(Math.min(...prediction, ...lower)).toBeGreaterThanOrEqual(0);
  expect(Math.max(...prediction, ...upper)).toBeLessThanOrEqual(whole);
});
