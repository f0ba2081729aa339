import { expect, test } from "vitest";
import { fit, loadModel, renderReport } from "../../src/index.ts";
import { Random } from "../../src/numeric/random.ts";
import { dot, range } from "../../src/numeric/vector.ts";
import { errorBetween } from "../support/simulate.ts";
import { runsOf, SIMULATORS, withGradients } from "../support/simulators.ts";

const OPTIONS = { method: "active-subspace", gradients: "d_", target: "y" };

const random = new Random(1);
const truth = range(2).map(() => range(40).map(() => random.normal() / Math.sqrt(40)));
const ridge = (x) => Math.sin(dot(truth[0], x)) + 0.5 * dot(truth[1], x) ** 2;
const points = range(30).map(() => [...random.normals(40)]);

test("30 runs give two directions among 40 inputs, and a model that predicts without gradients", async () => {
  const result = await fit(withGradients(points, ridge).with(0, { ...withGradients(points, ridge)[0], d_x3: null }), {
    ...OPTIONS,
    link: true,
  });
  expect(result.dimension).toBe(2);
  expect(errorBetween(result.directions, truth)).toBeLessThan(1e-6);
  expect(result.warnings).toEqual(["The directions leave out 1 row with a gap in the gradient."]);
  expect(result.validation.r2).toBeGreaterThan(0.8);
  expect(loadModel(JSON.stringify(result.model)).predict([points[1]]).prediction[0]).toBeCloseTo(ridge(points[1]), 0);
  expect(await renderReport(result)).toContain("bootstrap ranges");
});

test.each(Object.entries(SIMULATORS))("the true gradients of %s raise no alarm", async (_, simulator) => {
  for (const runs of [15, 30, 100]) {
    const { warnings } = await fit(
      withGradients(runsOf(simulator, runs, "latin", new Random(runs)).x, simulator.run),
      OPTIONS,
    );
    expect(warnings.join()).not.toContain("contradict");
  }
});

test.each([
  [() => 0.01, /The gradients contradict.*about (9\d|1[01]\d)\./],
  [(j) => (j === 3 ? -1 : 1), /The gradients in "x3" contradict.*about -/],
])("wrong units or a wrong sign are named", async (factor, warning) => {
  const { borehole } = SIMULATORS;
  const table = withGradients(runsOf(borehole, 30, "latin", new Random(2)).x, borehole.run, factor);
  expect((await fit(table, OPTIONS)).warnings.join()).toMatch(warning);
});

test.each([
  [{}, { gradients: undefined }, /needs the response's derivatives/],
  [{}, { method: "sir" }, /auto.*active-subspace only/],
  [{}, { gradients: "g_" }, /no column is named/],
  [{ extra: (i) => Math.sin(i) }, {}, /no column "d_extra"/],
  [{ site: (i) => "ab"[i % 2] }, {}, /"site" is a category/],
  [{ y: (i) => "ab"[i % 2] }, {}, /one response, and that a number/],
  [{ d_x1: () => "failed" }, {}, /"failed" is not a number/],
  [{ d_x1: () => null }, {}, /at least 2 rows with every derivative/],
])("unsuitable columns and options are refused, case %#", async (columns, options, cause) => {
  const cells = (i) => Object.fromEntries(Object.entries(columns).map(([name, cell]) => [name, cell(i)]));
  const table = withGradients(points, ridge).map((run, i) => ({ ...run, ...cells(i) }));
  await expect(fit(table, { ...OPTIONS, ...options })).rejects.toThrow(cause);
});
