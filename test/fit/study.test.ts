import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { burrNoise, SHAPES } from "../../src/families/burr.ts";
import { fit, InputError, loadModel } from "../../src/index.ts";
import * as node from "../../src/node.ts";
import { toRows } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { fitIllustrations } from "../../src/report/illustrations/fit.ts";
import { toOnnx } from "../../src/report/public.ts";
import { fitStory } from "../../src/report/stories/fit.ts";
import { inputEncoder } from "../../src/table/encode/encoding.ts";
import { expectSameAsPredict } from "../export/runtime.ts";
import { errorBetween, share } from "../support/simulate.ts";
import { batches, claims, INPUTS, saturated, survival, TRUTH } from "../support/studies.ts";
import { temporaryFolder } from "../table/helpers.ts";

const errorOf = ({ directions }) =>
  errorBetween(
    directions.map((own) => own.slice(0, INPUTS.length)),
    TRUTH,
  );
const changed = (rows, change) => rows.map((row, i) => ({ ...row, ...change(row, i) }));
const bowl = (z) => 0.5 * z * z - 0.5;

describe.each([
  ["survival times", survival, { event: "status" }, /Held-out concordance/],
  ["a saturated gauge", saturated, { event: "status" }, /predictions are medians/],
  ["counts over exposures", claims, { exposure: "years" }, /proportional to years.*years alone/],
  ["batches", batches, { adjust: "batch" }, /Adjusted for batch,.*batch alone/],
])("%s", async (_, make, roles, words) => {
  const options = { target: "y", ...roles };
  const result = await fit(make(11, { link: bowl }).rows, options);
  const fresh = make(12, { link: bowl, rows: 2000 });

  test("finds a direction that the linear model cannot, and gives other columns no weight", () => {
    expect(result.dimension).toBe(1);
    expect(errorOf(result)).toBeLessThan(0.15);
    expect(result.directions[0].slice(INPUTS.length).every((weight) => weight === 0)).toBe(true);
    expect(result.validation.r2).toBeGreaterThan(result.validation.linearR2 + 0.05);
    expect(result.sufficient).toBeNull();
  });

  test("finds nothing where x3 only goes with the censoring, the exposure or the batch", async () => {
    expect((await fit(make(13, { link: () => 0 }).rows, options)).dimension).toBe(0);
  });

  test("has intervals that hold new responses, censored or not", () => {
    const { lower, upper } = result.model.predict(fresh.rows);
    const covered = share(fresh.y.map((y, i) => y >= lower[i] && y <= upper[i]));
    expect(covered).toBeGreaterThan(0.85);
    expect(covered).toBeLessThan(0.96);
  });

  test("predicts the same once saved, and once exported", async () => {
    const rows = fresh.rows.slice(0, 50).map(({ y: _y, status: _status, ...inputs }) => inputs);
    const predicted = result.model.predict(rows);
    expect(loadModel(JSON.stringify(result.model)).predict(rows)).toEqual(predicted);
    const { x } = inputEncoder(result.model.encoding)(rows);
    await expectSameAsPredict(await toOnnx(result.model), toRows(x), predicted);
  });

  test("says what was done", () => {
    expect(JSON.stringify(fitStory(result))).toMatch(words);
    expect(fitIllustrations(result).before[0].text).toMatch(/first as observed/);
  });
});

test.each(SHAPES)("Burr's noise of shape %f has a density, slopes and quantiles that agree", (shape) => {
  const { termsAt, quantile } = burrNoise(shape);
  const slopeOf = (f, e) => (f(e + 1e-5) - f(e - 1e-5)) / 2e-5;
  const survives = (e) => Math.exp(-termsAt(e, 0).loss);
  for (const probability of [0.03, 0.5, 0.9]) {
    const e = quantile(probability);
    expect(survives(e)).toBeCloseTo(1 - probability, 9);
    expect(Math.exp(-termsAt(e, 1).loss)).toBeCloseTo(-slopeOf(survives, e), 6);
    for (const event of [0, 1]) {
      expect(termsAt(e, event).slope).toBeCloseTo(
        slopeOf((at) => termsAt(at, event).loss, e),
        6,
      );
      expect(termsAt(e, event).curvature).toBeCloseTo(
        slopeOf((at) => termsAt(at, event).slope, e),
        6,
      );
    }
  }
});

test("predicts the median of times that are mostly seen short, and takes zeros and words", async () => {
  const rows = changed(survival(14).rows, ({ status, y }, i) => ({ status: status ? "yes" : "no", y: i ? y : 0 }));
  const { model } = await fit(rows, { target: "y", event: "status" });
  const fresh = survival(15, { rows: 2000 });
  const { prediction } = model.predict(fresh.rows);
  expect(Math.abs(share(fresh.y.map((y, i) => y < prediction[i])) - 0.5)).toBeLessThan(0.07);
});

test("keeps counts proportional to any exposure, which a prediction needs", async () => {
  const { rows } = claims(16);
  const { model } = await fit(
    changed(rows, ({ y, years }, i) => (i ? {} : { y: 1e5 * y, years: 1e5 * years })),
    { exposure: "years" },
  );
  const [none, one, many] = model.predict([0, 1, 1e9].map((years) => ({ ...rows[1], years }))).prediction;
  expect(none).toBeCloseTo(0, 12);
  expect(many / one / 1e9).toBeCloseTo(1, 9);
  expect(one / (0.3 * Math.exp((0.5 * (rows[1].x1 + rows[1].x2)) / Math.SQRT2))).toBeCloseTo(1, 0);
  const { years: _, ...without } = rows[1];
  expect(() => model.predict([without])).toThrow(/years/);
});

test("a weight's error grows when an adjusting column nearly repeats its column", async () => {
  const random = new Random(5);
  const rows = changed(saturated(17).rows, ({ x1, x2, x3 }) => ({
    status: x3 + 0.2 * random.normal(),
    y: x1 + x2 + 0.5 * random.normal(),
  }));
  const {
    standardErrors: [errors],
  } = await fit(rows, { target: "y", adjust: "status", sparse: false, quick: true });
  // Least squares inflates it by sqrt(1 + 1 / 0.2²), which is 5.1.
  expect(errors[2] / errors[3]).toBeGreaterThan(4);
  expect(errors[2] / errors[3]).toBeLessThan(6);
});

test("adjusts classes, censored times and counts, also in groups", async () => {
  const { rows } = batches(18);
  const random = new Random(6);
  const cases = [
    [changed(rows, ({ y }) => ({ y: y < -1.5 ? "low" : y < 1.5 ? "middle" : "high" })), {}],
    [changed(rows, ({ y }) => ({ y: Math.min(y, 3), status: y <= 3 })), { event: "status" }],
    [
      changed(rows, ({ y }, i) => ({
        y: Math.floor((1 + (i % 5)) * Math.exp(1 + y / 3) + random.uniform()),
        years: 1 + (i % 5),
      })),
      { exposure: "years" },
    ],
    [changed(rows, (_, i) => ({ pair: i >> 1 })), { groups: "pair" }],
  ];
  for (const [table, roles] of cases) {
    const result = await fit(table, { target: "y", adjust: "batch", dims: 1, folds: 2, ...roles });
    expect(errorOf(result), JSON.stringify(roles)).toBeLessThan(0.25);
    const some = table.slice(0, 20);
    const { x } = inputEncoder(result.model.encoding)(some);
    await expectSameAsPredict(await toOnnx(result.model), toRows(x), result.model.predict(some));
  }
});

const { folder } = temporaryFolder();

test("a table too long to hold is fitted with its events and batches", async () => {
  const { rows } = batches(19, { rows: 70_000 });
  const table = changed(rows, ({ y }) => ({ y: Math.min(y, 3), status: Number(y <= 3) }));
  const path = join(folder, "long.csv");
  const cell = (value) => (typeof value === "number" ? value.toFixed(3) : value);
  writeFileSync(path, [Object.keys(table[0]), ...table.map((row) => Object.values(row).map(cell))].join("\n"));
  const result = await node.fit(path, {
    target: "y",
    event: "status",
    adjust: "batch",
    quick: true,
    dims: 1,
    threads: 1,
    memory: 1,
  });
  expect(errorOf(result)).toBeLessThan(0.02);
});

test("a damaged offset is refused", async () => {
  const { model } = await fit(batches(20, { rows: 80 }).rows, { adjust: "batch", quick: true });
  const file = JSON.parse(JSON.stringify(model));
  file.ridge.offsets.weights[0].pop();
  expect(() => loadModel(file)).toThrow(/ridge.offsets/);
});

const table = changed(claims(21, { rows: 40 }).rows, (_, i) => ({ status: i % 2, site: "ab"[i % 2], one: 1 }));

test("events may be written as in R, with 2 for an event and 1 for a censored row", async () => {
  const { rows } = survival(22, { rows: 80 });
  const options = { target: "y", event: "status", quick: true };
  const recoded = await fit(
    changed(rows, ({ status }) => ({ status: Number(status) + 1 })),
    options,
  );
  expect(recoded.path).toEqual((await fit(rows, options)).path);
  expect(recoded.reading.notes.join()).toContain("2 is read as an event");
});

test("a row with no exposure is left out, unless something was counted in it", async () => {
  const { rows } = claims(23, { rows: 80 });
  const options = { target: "y", exposure: "years", quick: true };
  const padded = await fit([...rows, { ...rows[0], years: 0, y: 0 }], options);
  expect(padded.path).toEqual((await fit(rows, options)).path);
  expect(padded.reading.notes.join()).toContain("Left out 1 row with no exposure");
  await expect(fit([...rows, { ...rows[0], years: 0, y: 1 }], options)).rejects.toThrow(/positive number/);
});

test.each([
  [{ event: "status" }, (_, i) => ({ status: i % 3 }), /holds "2".*1 where the response was observed/],
  [{ event: "status" }, (_, i) => (i === 3 ? { status: null } : {}), /is missing.*event/],
  [{ event: "status" }, () => ({ status: 0 }), /is 1 in 0 rows/],
  [{ event: "y" }, null, /both the response and the event/],
  [{ event: "status", target: "site" }, null, /numeric response/],
  [{ event: "status", target: ["y", "x1"] }, null, /one response/],
  [{ event: "status", exposure: "years" }, null, /one of them/],
  [{ event: "status", method: "sir" }, null, /event.*auto/],
  [{ exposure: "x1" }, null, /positive number/],
  [{ exposure: "site" }, null, /does not hold numbers/],
  [{ exposure: "years", target: "x1" }, null, /not a count/],
  [{ exposure: "years", adjust: "years" }, null, /both the exposure and adjusted for/],
  [{ exposure: "years", log: "years" }, null, /no part of the directions/],
  [{ adjust: "one" }, null, /two or more values/],
  [{ adjust: "y" }, null, /both the response and adjusted for/],
  [{ adjust: "sight" }, null, /sight/],
  [{ adjust: "site", columns: "site" }, null, /no input for the directions/],
])("refuses %j", async (options, change, message) => {
  const error = await fit(change ? changed(table, change) : table, { target: "y", ...options }).catch((own) => own);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test("a column that only goes with the batches gets no weight beyond its error", async () => {
  for (const seed of [20, 21, 23, 24]) {
    const table = changed(batches(seed, { rows: 6000 }).rows, ({ y }) => ({
      y: Math.min(y, 3),
      status: Number(y <= 3),
    }));
    const options = { target: "y", event: "status", adjust: "batch", quick: true, dims: 1, sparse: false };
    const { directions, standardErrors } = await fit(table, options);
    expect(Math.abs(directions[0][2]) / standardErrors[0][2]).toBeLessThan(3);
  }
});
