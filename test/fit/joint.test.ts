import { expect, test } from "vitest";
import { fit, loadModel, renderReport } from "../../src/index.ts";
import { Random } from "../../src/numeric/random.ts";
import { dot, range } from "../../src/numeric/vector.ts";
import { errorBetween } from "../support/simulate.ts";
import { relativeError, runsOf, SIMULATORS, withGradients } from "../support/simulators.ts";

const OPTIONS = { gradients: "d_", target: "y" };

function ridgeStudy(runs, inputs) {
  const random = new Random(runs + inputs);
  const points = (count) => range(count).map(() => [...random.normals(inputs)]);
  const truth = points(2).map((own) => own.map((weight) => weight / Math.sqrt(inputs)));
  const run = (x) => Math.sin(dot(truth[0], x)) + 0.5 * dot(truth[1], x) ** 2;
  const unseen = points(300);
  const errorOf = (model) => relativeError(model.predict(unseen).prediction, unseen.map(run));
  return { table: withGradients(points(runs), run), truth, errorOf, random };
}

const changeSlopes = (table, change) =>
  table.map((record, i) =>
    Object.fromEntries(
      Object.entries(record).map(([name, cell]) => [name, name.startsWith("d_") ? change(cell, i, name) : cell]),
    ),
  );

test("30 runs give two directions of 40 inputs, and a saved model that predicts", async () => {
  const { table, truth, errorOf } = ridgeStudy(30, 40);
  const result = await fit(table, OPTIONS);
  expect(result.dimension).toBe(2);
  expect(errorBetween(result.directions, truth)).toBeLessThan(1e-6);
  expect(errorOf(loadModel(JSON.stringify(result.model)))).toBeLessThan(0.2);
  expect(result.importance).toHaveLength(40);
  expect(await renderReport(result)).toContain("bootstrap ranges");
});

test("a gap in nearly every gradient costs little", async () => {
  const { table, truth, errorOf, random } = ridgeStudy(30, 12);
  const gapped = changeSlopes(table, (slope, i) => (i < 4 || random.uniform() < 0.25 ? null : slope));
  const result = await fit(gapped, OPTIONS);
  expect(errorBetween(result.directions, truth)).toBeLessThan(0.01);
  expect(errorOf(result.model)).toBeLessThan(0.2);
});

test.each([30, 500])("noisy gradients of %i runs add no direction", async (runs) => {
  const { table, errorOf, random } = ridgeStudy(runs, 12);
  const result = await fit(
    changeSlopes(table, (slope) => slope + 0.05 * random.normal()),
    OPTIONS,
  );
  expect(result.dimension).toBe(2);
  expect(errorOf(result.model)).toBeLessThan(0.25);
});

test("a fold may have no gradient at all", async () => {
  const { table } = ridgeStudy(40, 3);
  const sparse = changeSlopes(table, (slope, i) => (i < 8 ? slope : null));
  const result = await fit(
    sparse.map((record, i) => ({ ...record, site: `s${Math.floor(i / 8)}` })),
    { ...OPTIONS, groups: "site" },
  );
  expect(result.validation.r2).toBeGreaterThan(0.5);
});

test("15 runs of the borehole, in its own units, predict within 2%", async () => {
  const { borehole } = SIMULATORS;
  const random = new Random(3);
  const { model } = await fit(withGradients(runsOf(borehole, 15, "latin", random).x, borehole.run), OPTIONS);
  const unseen = runsOf(borehole, 300, "box", random);
  expect(relativeError(model.predict(unseen.x).prediction, unseen.y)).toBeLessThan(0.02);
});

test("a power law has one direction in the logarithms", async () => {
  const random = new Random(4);
  const points = range(20).map(() => [random.uniform(1, 3), random.uniform(100, 400)]);
  const table = withGradients(points, ([a, b]) => a ** 2 / b);
  const { directions } = await fit(table, { ...OPTIONS, log: ["x0", "x1"], quick: true });
  expect(errorBetween(directions, [[2, -1]])).toBeLessThan(1e-6);
});

test.each([
  [(slope) => -slope, /contradict.*values alone/],
  [(slope, _, name) => (name === "d_x1" ? null : slope), /derivative in "x1".*values alone/],
])("unusable gradients leave the fit to the values, case %#", async (change, warning) => {
  const { table } = ridgeStudy(60, 3);
  const result = await fit(changeSlopes(table, change), { ...OPTIONS, quick: true });
  const plain = await fit(table, { target: "y", ignore: ["d_x0", "d_x1", "d_x2"], quick: true });
  expect(result.warnings[0]).toMatch(warning);
  expect(result.directions).toEqual(plain.directions);
});

test("gradients are refused beside an adjusting column", async () => {
  await expect(fit(ridgeStudy(30, 3).table, { ...OPTIONS, adjust: ["x0"] })).rejects.toThrow(/cannot go with/);
});

test("one column's gradients in the wrong units give way to the values", async () => {
  const { table, truth } = ridgeStudy(120, 4);
  const { directions, warnings } = await fit(
    changeSlopes(table, (cell, _, name) => (name === "d_x1" ? 30 * cell : cell)),
    OPTIONS,
  );
  expect(warnings.join()).toContain("uses the values alone");
  expect(errorBetween(directions, truth)).toBeLessThan(0.05);
});
