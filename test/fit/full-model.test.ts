import { expect, test } from "vitest";
import { fit, loadModel } from "../../src/index.ts";
import { Random } from "../../src/numeric/random.ts";
import { datasetInMemory } from "../../src/passes/dataset.ts";
import { resultLines } from "../../src/report/text.ts";
import { thinBlock } from "../../src/table/encode/block.ts";
import { encodeTable } from "../../src/table/encode/table.ts";
import { rSquared, share, simulate } from "../support/simulate.ts";
import { runsOf, SIMULATORS } from "../support/simulators.ts";
import { times } from "../table/helpers.ts";

const total = (values) => values.reduce((a, b) => a + b, 0);
const covered = ({ lower, upper }, y) => share(y.map((value, i) => value >= lower[i] && value <= upper[i]));

function tableOf(rows, inputs, response) {
  const x = times(rows, inputs);
  return { x, y: x.map(response) };
}

const ripples = (random, rows) =>
  tableOf(
    rows,
    () => Array.from(random.normals(12)),
    (x) => total(x.map((value) => Math.cos(2 * value))) + 0.3 * random.normal(),
  );

test("a dependence with no few directions is reported as that, and predicted", async () => {
  const random = new Random(1);
  const [train, fresh] = [300, 500].map((rows) => ripples(random, rows));
  const result = await fit(train);
  expect(result.sufficient).toBe(false);
  expect(resultLines(result)[0]).toMatch(/depends on the inputs, but not through a few directions/);
  const predicted = result.model.predict(fresh.x);
  expect(rSquared(predicted.prediction, fresh.y)).toBeGreaterThan(0.85);
  expect(Math.abs(result.validation.r2 - rSquared(predicted.prediction, fresh.y))).toBeLessThan(0.07);
  expect(covered(predicted, fresh.y)).toBeGreaterThan(0.85);

  const text = JSON.stringify(result.model);
  expect(loadModel(text).predict(fresh.x)).toEqual(predicted);
  expect(loadModel(text).predict([fresh.x[70]]).prediction[0]).toBe(predicted.prediction[70]);
  expect(() => loadModel(text.replace('"landmarks":[[', '"landmarks":[[0,'))).toThrow(/sizes in ridge.blend/);
});

test("rows beyond the sample in memory improve the full model", async () => {
  const random = new Random(2);
  const whole = datasetInMemory(encodeTable(ripples(random, 3000)));
  const sample = thinBlock(whole.sample, 200);
  const fresh = ripples(random, 500);
  const errorOf = async (dataset) =>
    1 - rSquared((await fit(dataset, { dims: 0 })).model.predict(fresh.x).prediction, fresh.y);
  const alone = await errorOf(datasetInMemory({ ...whole, block: sample }));
  expect(await errorOf({ ...whole, sample, isWhole: false })).toBeLessThan(0.7 * alone);
});

test("where the directions suffice, the small model is saved alone", async () => {
  const { data } = simulate({
    rows: 800,
    directions: 1,
    response: ([z], random) => Math.tanh(2 * z) + 0.3 * random.normal(),
  });
  const { sufficient, validation, model } = await fit(data);
  expect([sufficient, model.toJSON().ridge.blend, validation.r2]).toEqual([true, null, validation.directionsR2]);
});

test("quick gives the same directions, and no score", async () => {
  const { data } = simulate({ directions: 1, response: ([z], random) => z * z + 0.3 * random.normal() });
  const quick = await fit(data, { quick: true });
  expect(quick).toMatchObject({ validation: null, sufficient: null, directions: (await fit(data)).directions });
  await expect(fit(data, { quick: true, folds: 3 })).rejects.toThrow(/folds/);
});

test("a power law is one direction, with its exponents", async () => {
  const random = new Random(3);
  const rows = times(200, () => {
    const [density, speed, viscosity, age] = times(4, () => 10 ** random.uniform(0, 1.5));
    return {
      density,
      speed,
      viscosity,
      age,
      drag: ((density * speed ** 2) / viscosity) * Math.exp(0.02 * random.normal()),
    };
  });
  const result = await fit(rows);
  expect(result).toMatchObject({ dimension: 1, columns: ["log(density)", "log(speed)", "log(viscosity)", "age"] });
  expect(resultLines(result).join("\n")).toContain("density^0.5 × speed × viscosity^-0.5");
  const { prediction } = result.model.predict([
    { density: 4, speed: 5, viscosity: 2, age: 3 },
    { density: 0, speed: -1, viscosity: 2, age: 3 },
  ]);
  expect(prediction[0] / 50).toBeCloseTo(1, 1);
  expect(prediction[1]).toBeLessThan(1);
  expect((await fit(rows, { log: "none", quick: true })).logged).toEqual([]);
  expect((await fit(rows, { log: ["age"], quick: true })).logged).toEqual(["age"]);
  await expect(fit(rows.with(0, { ...rows[0], age: 0 }), { log: "age" })).rejects.toThrow(/"age".*not positive/);
});

test("positive inputs that act as they are keep their own scale", async () => {
  const random = new Random(4);
  const table = tableOf(
    300,
    () => times(4, () => Math.exp(random.normal() / 2)),
    ([a, b]) => Math.tanh(a - b) + 0.1 * random.normal(),
  );
  expect((await fit(table, { quick: true })).logged).toEqual([]);
});

test.each([1, 2, 3])("no prediction is wild for a response that comes near 0 (seed %i)", async (seed) => {
  const { data } = simulate({ directions: 2, response: ([a, b]) => a * a + b * b, seed });
  const { model } = await fit(data, { quick: true });
  const largest = Math.max(...data.y);
  expect(Math.max(...model.predict(data.x).prediction)).toBeLessThan(2 * largest);
  const far = model.predict(data.x.map((row) => row.map((value) => 5 * value))).prediction;
  expect(Math.max(...far)).toBeLessThan(1000 * largest);
});

test("inputs that have had wild values are held, and the score counts those rows", async () => {
  const random = new Random(5);
  const { x, y } = tableOf(
    600,
    () => Array.from(random.normals(3)),
    ([a, b]) => a + b + 0.2 * random.normal(),
  );
  const { model, validation } = await fit(
    { x: x.map((row, i) => (i % 150 ? row : row.with(0, 4321 + i))), y },
    { folds: 5 },
  );
  expect(validation.rows).toBe(600);
  expect(validation.r2).toBeGreaterThan(0.85);
  const { prediction, novelty } = model.predict([[5000, 0, 0]]);
  expect(Math.abs(prediction[0])).toBeLessThan(6);
  expect(novelty[0]).toBeGreaterThan(1);
});

test("a simulator's surrogate is close, and its intervals widen towards the corners and beyond", async () => {
  const random = new Random(6);
  const [train, box, corners] = [
    [60, "latin"],
    [400, "box"],
    [200, "corners"],
  ].map(([count, where]) => runsOf(SIMULATORS["OTL circuit"], count, where, random));
  const { model } = await fit(train);
  const beyond = corners.x.map((row) => row.map((value, j) => (j === 0 ? 4 * value : value)));
  const [inside, atCorners, outside] = [box.x, corners.x, beyond].map((x) => model.predict(x));
  const width = ({ lower, upper }) => total(upper.map((value, i) => value - lower[i])) / upper.length;
  expect(rSquared(inside.prediction, box.y)).toBeGreaterThan(0.9995);
  expect(covered(inside, box.y)).toBeGreaterThan(0.85);
  expect(covered(atCorners, corners.y)).toBeGreaterThan(0.75);
  expect(width(outside)).toBeGreaterThan(2 * width(atCorners));
  expect(covered(outside, beyond.map(SIMULATORS["OTL circuit"].run))).toBeGreaterThan(0.75);
});

test("novelty marks a new combination of usual values, and few ordinary rows", async () => {
  const random = new Random(7);
  const draw = (rows) =>
    tableOf(
      rows,
      () => {
        const size = random.normal();
        return [size + 0.1 * random.normal(), size + 0.1 * random.normal(), random.normal()];
      },
      ([a, , c]) => a + c + 0.3 * random.normal(),
    );
  const { model } = await fit(draw(400));
  const odd = model.predict([[1, -1, 0]]);
  expect([odd.extrapolated, odd.novelty[0] > 1]).toEqual([0, true]);
  expect(share(model.predict(draw(1000).x).novelty.map((value) => value > 1))).toBeLessThan(0.03);
});
