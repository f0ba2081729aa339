import { expect, test } from "vitest";
import { fit } from "../../src/index.ts";
import { Random } from "../../src/numeric/random.ts";
import { errorBetween, noise, poisson, rSquared, share, simulate } from "../support/simulate.ts";

const covered = ({ lower, upper }, y) => share(y.map((value, i) => value >= lower[i] && value <= upper[i]));
const average = (values) => values.reduce((total, value) => total + value, 0) / values.length;

test.each([
  ["counts", ([z]) => Math.exp(0.3 + 0.7 * z), (mean, random) => poisson(mean, random), /Poisson|counts/],
  ["skewed noise", ([z]) => 2 * Math.tanh(z), (mean, random) => mean + noise.skewed(random), /noise/],
  [
    "multiplicative noise",
    ([z]) => Math.exp(z + 0.18),
    (mean, random) => mean * Math.exp(0.6 * random.normal() - 0.18),
    /log scale/,
  ],
  [
    "mostly zeros",
    ([z]) => 3 / (1 + Math.exp(1 - 2 * z)),
    (mean, random) => (random.uniform() < mean / 3 ? 3 + 0.6 * random.normal() : 0),
    /exactly 0/,
  ],
])("with %s the prediction is the conditional mean", async (_, mean, sample, law) => {
  const {
    data,
    draw,
    truth,
    z: seen,
  } = simulate({
    rows: 1500,
    directions: 1,
    response: (z, random) => sample(mean(z), random),
  });
  const result = await fit(data);
  const fresh = draw(3000);
  const predicted = result.model.predict(fresh.x);
  expect(result.noise[0]).toMatch(law);
  expect(errorBetween(result.directions, truth)).toBeLessThan(0.12);
  expect(rSquared(predicted.prediction, fresh.z.map(mean))).toBeGreaterThan(0.95);
  // No fit can know how far its own sample's mean fell from the truth.
  const luck = average(data.y) - average(seen.map(mean));
  expect(Math.abs(average(predicted.prediction) - average(fresh.z.map(mean)) - luck)).toBeLessThan(0.06);
  expect(covered(predicted, fresh.y)).toBeGreaterThan(0.86);
  expect(covered(predicted, fresh.y)).toBeLessThan(0.98);
});

test("a direction that acts on the spread alone is found, and intervals follow it", async () => {
  const { data, draw, truth } = simulate({
    rows: 1000,
    directions: 2,
    response: ([a, b], random) => a + 0.4 * Math.exp(0.7 * b) * random.normal(),
  });
  const result = await fit(data);
  expect(errorBetween(result.directions, truth)).toBeLessThan(0.1);
  expect(errorBetween([result.directions[0]], [truth[0]])).toBeLessThan(0.2);
  const fresh = draw(4000);
  for (const side of [-1, 1]) {
    const rows = fresh.z.flatMap(([, b], i) => (side * b > 0.5 ? [i] : []));
    const coverage = covered(
      result.model.predict(rows.map((i) => fresh.x[i])),
      rows.map((i) => fresh.y[i]),
    );
    expect(Math.abs(coverage - 0.9)).toBeLessThan(0.06);
  }
});

test("three classes get probabilities near the true ones", async () => {
  const probabilities = ([a, b]) => {
    const odds = [1, Math.exp(3 * a), Math.exp(2 * b * b - 1.5)];
    return odds.map((value) => value / (odds[0] + odds[1] + odds[2]));
  };
  const label = (z, random) => {
    const [first, second] = probabilities(z);
    const u = random.uniform();
    return u < first ? 0 : u < first + second ? 1 : 2;
  };
  const { x, y, draw, truth } = simulate({ rows: 1200, directions: 2, response: label });
  const result = await fit({ x, y: y.map((index) => "abc"[index]) });
  const fresh = draw(1000);
  const predicted = result.model.predict(fresh.x);
  expect(errorBetween(result.directions, truth)).toBeLessThan(0.15);
  expect(
    average(predicted.probabilities.flatMap((row, i) => row.map((p, c) => Math.abs(p - probabilities(fresh.z[i])[c])))),
  ).toBeLessThan(0.05);
  expect(result.validation.accuracy).toBeCloseTo(
    share(predicted.prediction.map((name, i) => name === "abc"[fresh.y[i]])),
    1,
  );
  expect(result.validation.accuracy).toBeGreaterThan(result.validation.linearAccuracy + 0.05);
});

test("two responses share one subspace, though each uses only a line of it", async () => {
  const { x, y, z, truth } = simulate({ directions: 2, response: (_, random) => 0.2 * random.normal() });
  const records = x.map((row, i) => ({
    ...row,
    first: Math.sin(z[i][0]) + y[i],
    second: Math.abs(z[i][1]) + y[499 - i],
  }));
  const result = await fit(records, { target: ["first", "second"] });
  expect(errorBetween(result.directions, truth)).toBeLessThan(0.07);
  const { responses } = result.model.predict(records);
  expect(responses.map(({ name }) => name)).toEqual(["first", "second"]);
  expect(
    rSquared(
      responses[1].prediction,
      records.map(({ second }) => second),
    ),
  ).toBeGreaterThan(0.85);
});

test("whole-number weights equal repeated rows", async () => {
  const { x, y } = simulate({ rows: 300, directions: 1, response: ([z], random) => z * z + 0.3 * random.normal() });
  const weights = y.map((_, i) => 1 + (i % 3));
  const repeat = (values) => values.flatMap((value, i) => Array(weights[i]).fill(value));
  const [weighted, repeated] = [await fit({ x, y, weights }), await fit({ x: repeat(x), y: repeat(y) })];
  expect(errorBetween(weighted.directions, repeated.directions)).toBeLessThan(1e-6);
  expect(weighted.validation.r2).toBeCloseTo(repeated.validation.r2, 6);
  expect(weighted.standardErrors[0][0]).toBeCloseTo(repeated.standardErrors[0][0], 6);
});

test("pasting a table of noise four times over does not make a signal", async () => {
  const { x, y } = simulate({ rows: 100, directions: 0, response: (_, random) => random.normal() });
  expect((await fit({ x: [...x, ...x, ...x, ...x], y: [...y, ...y, ...y, ...y] })).dimension).toBe(0);
});

test("a frequency table counts in full", async () => {
  const x = [
    [0, 0],
    [0, 1],
    [1, 0],
    [1, 1],
  ].flatMap((cell) => [cell, cell]);
  const result = await fit({
    x,
    y: x.map((_, i) => (i % 2 ? "yes" : "no")),
    counts: [600, 400, 600, 400, 400, 600, 400, 600],
  });
  expect(result.dimension).toBe(1);
  expect(result.model.predict([[1, 0]]).probabilities[0][1]).toBeCloseTo(0.6, 1);
});

function withSharedError(signal, seed) {
  const { x, z, truth } = simulate({ rows: 300, columns: 10, directions: 1, response: () => 0, seed });
  const random = new Random(seed);
  const y = z.map(([coordinate]) => {
    const shared = signal(coordinate) + 0.5 * random.normal();
    return [0, 1, 2, 3, 4].map(() => shared + 0.05 * random.normal());
  });
  return { x, y, truth };
}

test.each([1, 2, 3])("responses that share their noise show no direction in it (seed %i)", async (seed) => {
  const { x, y } = withSharedError(() => 0, seed);
  expect((await fit({ x, y })).dimension).toBe(0);
  expect((await fit({ x, y: y.map((values) => values.map((value) => value > 0)) })).dimension).toBe(0);
});

test("five near copies of a response say what one says, and are no more certain", async () => {
  const { x, y } = withSharedError(Math.tanh, 4);
  const [all, one] = [
    await fit({ x, y }, { sparse: false }),
    await fit({ x, y: y.map(([first]) => first) }, { sparse: false }),
  ];
  expect(all.dimension).toBe(1);
  expect(errorBetween(all.directions, one.directions)).toBeLessThan(0.05);
  expect(all.subspaceAngle / one.subspaceAngle).toBeGreaterThan(0.8);
  expect(all.subspaceAngle / one.subspaceAngle).toBeLessThan(1.25);
});

function copiesOf({ x, y }, count) {
  const random = new Random(3);
  return { x, y: y.map((value) => Array.from({ length: count }, () => value + 0.05 * random.normal())) };
}

test("a dozen near copies of a response leave a short table's signal as plain as one does", async () => {
  const { data, draw } = simulate({
    rows: 80,
    directions: 2,
    response: ([a, b], random) => a + b * b + 0.5 * random.normal(),
  });
  const result = await fit(copiesOf(data, 12));
  const fresh = draw(1000);
  expect(result.dimension).toBe(2);
  expect(result.validation.r2).toBeGreaterThan(0.75);
  expect(rSquared(result.model.predict(fresh.x).prediction, fresh.y)).toBeGreaterThan(0.75);
  expect(JSON.stringify(result.model)).not.toContain("overlap");
});

test("copies of pure noise score as one does", async () => {
  let total = 0;
  for (let seed = 1; seed <= 12; seed++) {
    const { data } = simulate({ rows: 150, directions: 1, response: (_, random) => random.normal(), seed });
    total += (await fit(copiesOf(data, 10))).validation.r2;
  }
  // What five folds cost a constant, on average.
  expect(total / 12).toBeCloseTo(-2.25 / 150, 2);
});

test("three sharp labels, each along its own direction, contribute alike", async () => {
  const { x, z } = simulate({ rows: 600, columns: 4, directions: 3, response: () => 0 });
  // With equal cuts the slopes would tie, and the axes would be arbitrary.
  const cuts = [0.3, 0.7, 1.3];
  const { contributions } = await fit(
    { x, y: z.map((own) => own.map((value, l) => Math.abs(value) > cuts[l])) },
    { dims: 3 },
  );
  for (const contribution of contributions) expect(Math.abs(contribution - 1 / 3)).toBeLessThan(0.1);
});

test("a steep ripple comes after the gentle slope that explains more", async () => {
  const { data, truth } = simulate({
    rows: 800,
    columns: 3,
    directions: 2,
    response: ([a, b], random) => a + 0.8 * Math.sin(2.5 * b) + 0.1 * random.normal(),
  });
  const { directions, contributions } = await fit(data);
  expect(errorBetween([directions[0]], [truth[0]])).toBeLessThan(0.2);
  expect(contributions[0]).toBeCloseTo(1 / 1.33, 1);
});
