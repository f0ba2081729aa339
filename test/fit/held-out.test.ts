import { expect, test } from "vitest";
import { fitLinear } from "../../src/fit/check/linear.ts";
import { fit } from "../../src/index.ts";
import { fromRows, matrix } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { largestAngleSine } from "../../src/numeric/subspace.ts";
import { Task } from "../../src/passes/task.ts";
import { share, simulate } from "../support/simulate.ts";
import { times } from "../table/helpers.ts";

const average = (values) => values.reduce((a, b) => a + b, 0) / values.length;

test("the logistic baseline solves its penalised score equations", async () => {
  const random = new Random(1);
  const x = times(90, () => [random.normal(), 50 * random.normal() + 7]);
  const y = x.map(([a, b]) => Math.max(0, Math.min(2, Math.round(1 + a + b / 80 + random.normal() / 2))));
  const rows = { x: fromRows(x), y: matrix(90, 1, Float64Array.from(y)), weights: null };
  const { centre, weights } = await fitLinear(rows, [{ name: "y", classes: ["p", "q", "r"] }], new Task());
  const shares = x.map((row) => {
    const odds = weights.map(([a, b, intercept]) =>
      Math.exp(a * (row[0] - centre[0]) + b * (row[1] - centre[1]) + intercept),
    );
    return odds.map((own) => own / (odds[0] + odds[1] + odds[2]));
  });
  for (const j of [0, 1]) {
    const deviation = Math.sqrt(average(x.map((row) => (row[j] - centre[j]) ** 2)));
    for (const c of [0, 1, 2]) {
      const score =
        90 * average(x.map((row, i) => ((Number(y[i] === c) - shares[i][c]) * (row[j] - centre[j])) / deviation));
      expect(score).toBeCloseTo(weights[c][j] * deviation, 1);
    }
  }
});

test("separable classes in many columns get the accuracy that new rows give", async () => {
  const drifts = [];
  for (const seed of [1, 2, 3]) {
    const { x, y, draw } = simulate({
      rows: 120,
      columns: 25,
      directions: 1,
      response: ([z], random) => Number(z + 0.2 * random.normal() > 0),
      seed,
    });
    const { model, validation } = await fit({ x, y });
    const fresh = draw(1000);
    const drift =
      validation.accuracy - share(model.predict(fresh.x).prediction.map((label, i) => Number(label) === fresh.y[i]));
    expect(Math.abs(drift)).toBeLessThan(3 * validation.accuracyError);
    drifts.push(drift);
  }
  expect(average(drifts)).toBeLessThan(0.03);
});

test("balanced classes with no direction get the accuracy of a guess", async () => {
  const { x } = simulate({ rows: 120, directions: 0, response: () => 0 });
  const { validation } = await fit({ x, y: x.map((_, i) => "abc"[i % 3]) }, { dims: 0 });
  expect(validation.directionsAccuracy).toBeCloseTo(1 / 3, 2);
});

test("a spectral method with a model reports its score, in the folds asked for", async () => {
  const { data } = simulate({ rows: 600, directions: 1, response: ([z], random) => z + 0.5 * random.normal() });
  const { validation, sufficient } = await fit(data, { method: "sir", link: true, folds: 3 });
  expect([validation.folds, validation.rows, sufficient]).toEqual([3, 600, null]);
  expect(Math.abs(validation.r2 - 0.8)).toBeLessThan(3 * validation.r2Error);
});

test("a few rows that plainly predict each other have a direction", async () => {
  const random = new Random(2);
  const draw = (rows) => times(rows, (i) => times(120, (j) => random.normal() + (j < 30 && i % 2 ? 4 : 0)));
  const labels = (rows) => times(rows, (i) => (i % 2 ? "treated" : "control"));
  const { dimension, validation, model } = await fit({ x: draw(8), y: labels(8) });
  expect([dimension, validation.accuracy]).toEqual([1, 1]);
  expect(model.predict(draw(50)).prediction).toEqual(labels(50));
});

test("at a jump in the link, the angle still holds the truth", async () => {
  const inside = [];
  for (let seed = 1; seed <= 15; seed++) {
    const { data, truth } = simulate({
      rows: 300,
      directions: 1,
      response: ([z], random) => Math.sign(z) + 0.3 * random.normal(),
      seed,
    });
    const { directions, subspaceAngle } = await fit(data, { dims: 1 });
    inside.push(largestAngleSine(fromRows(directions), fromRows(truth)) < Math.sin((subspaceAngle * Math.PI) / 180));
  }
  expect(share(inside)).toBeGreaterThan(0.8);
});

test("the errors of weights per standard deviation do not depend on units", async () => {
  const { x, y } = simulate({ directions: 1, response: ([z], random) => z + 0.5 * random.normal() });
  const [plain, rescaled] = await Promise.all(
    [x, x.map((row) => row.with(0, row[0] / 1e6))].map((rows) => fit({ x: rows, y }, { quick: true, sparse: false })),
  );
  for (const [j, error] of plain.scaledErrors[0].entries())
    expect(rescaled.scaledErrors[0][j] / error).toBeCloseTo(1, 3);
  // Least squares gives each weight the error 0.5 / sqrt(500), less the part along the direction.
  expect(Math.hypot(...plain.scaledErrors[0]) / (0.5 * Math.sqrt(5 / 500))).toBeCloseTo(1, 0);
});

const noisyLine = (rows, seed, more = () => ({})) => {
  const random = new Random(seed);
  return times(rows, (i) => {
    const [a, b] = random.normals(2);
    return { a, b, y: a + 0.3 * random.normal(), ...more(i, a, random) };
  });
};

test("a few groups are all held out in turn", async () => {
  const rows = noisyLine(600, 1, (i, a, random) => ({ site: `s${i % 5}`, y: a + (i % 5) / 2 + 0.3 * random.normal() }));
  const { validation } = await fit(rows, { target: "y", groups: "site" });
  expect(validation.folds).toBe(5);
  expect(validation.r2Error).toBeGreaterThan(0.03);
});

test("a fold on which the response does not vary is survived", async () => {
  const rows = noisyLine(100, 2, (i, a) => ({ site: `s${i % 5}`, y: i % 5 ? 0 : 5 + a }));
  expect((await fit(rows, { target: "y", groups: "site" })).validation.r2).toBeLessThan(0.1);
});

test("one gross input among 30 rows spoils neither the fit nor the baseline", async () => {
  const { dimension, validation } = await fit(noisyLine(30, 3, (i) => (i === 4 ? { a: 1e7 } : {})));
  expect(dimension).toBe(1);
  expect(validation.linearR2).toBeGreaterThan(0);
});

test.each([100, 1000])(
  "just past %i noisy rows an interval is hardly wider, and far off it is much wider",
  async (count) => {
    const rows = noisyLine(count, 4);
    const edge = Math.max(...rows.map(({ a }) => a));
    const { lower, upper } = (await fit(rows)).model.predict([0, edge + 0.5, 10 * edge].map((a) => ({ a, b: 0 })));
    const [middle, near, far] = upper.map((value, i) => value - lower[i]);
    expect(near).toBeLessThan(2.5 * middle);
    expect(far).toBeGreaterThan(5 * middle);
  },
);

test("where log odds are linear, the tests are those of logistic regression", async () => {
  const shares = { a: 0.6, b: 0.35, c: 0.34, d: 0.1 };
  const rows = Object.entries(shares).flatMap(([department, share]) =>
    ["f", "m"].flatMap((sex) =>
      [
        ["yes", share],
        ["no", 1 - share],
      ].map(([admitted, own]) => ({ department, sex, admitted, n: Math.round(500 * own) })),
    ),
  );
  const { columnTests } = await fit(rows, { target: "admitted", counts: "n", sparse: false });
  for (const { column, pValue } of columnTests) expect(pValue < 1e-10, column).toBe(column.startsWith("department"));
});

test("series that rise together, and predict each other's held-out stretches closely, keep their direction", async () => {
  const random = new Random(5);
  let [income, gap] = [100, 0];
  const rows = times(200, () => {
    [income, gap] = [income + 1 + random.normal(), 0.9 * gap + 1.5 * random.normal()];
    return { income, other: random.normal(), spending: 0.9 * income + gap };
  });
  const { dimension, validation } = await fit(rows);
  expect(dimension).toBe(1);
  expect(validation.r2).toBeGreaterThan(0.95);
});

test("a composite design in which every factor matters keeps its directions", async () => {
  const random = new Random(6);
  const corners = [-1, 1].flatMap((a) => [-1, 1].map((b) => [a, b]));
  const x = [
    ...corners,
    ...[-1.41, 1.41].flatMap((t) => [
      [t, 0],
      [0, t],
    ]),
    ...times(6, () => [0, 0]),
  ];
  const { dimension, validation } = await fit({
    x,
    y: x.map(([a, b]) => a + 2 * a * b - b * b + 0.02 * random.normal()),
  });
  expect(dimension).toBe(2);
  expect(validation.r2).toBeGreaterThan(0.8);
});
