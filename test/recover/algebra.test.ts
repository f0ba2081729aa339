import { expect, test } from "vitest";
import { toActivation } from "../../src/gaussian/activations.ts";
import { BufferPool } from "../../src/numeric/buffer-pool.ts";
import { row } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { addScaled, dot, largestMagnitude, range, scale } from "../../src/numeric/vector.ts";
import { toDataset } from "../../src/passes/dataset.ts";
import { Task } from "../../src/passes/task.ts";
import { errorParameters, errorPass, meanError, whitenedGradient } from "../../src/recover/objective/error-pass.ts";
import { pack, parameterCount, unpack } from "../../src/recover/objective/network.ts";
import { RowSource } from "../../src/recover/objective/rows.ts";
import { prepareRows } from "../../src/recover/objective/scaling.ts";
import { recover } from "../../src/recover/recover.ts";
import { orient } from "../../src/recover/search/orient.ts";
import { measuredCurvature } from "../../src/recover/training/curvature.ts";
import { hermiteCurvature } from "../../src/recover/training/hermite-curvature.ts";
import { Jacobian } from "../../src/recover/training/jacobian.ts";
import { thinBlock } from "../../src/table/encode/block.ts";
import { compareNeurons, teacher } from "./teachers.ts";

const COLS = 6;

async function setUp(activation, linear, count, weighted) {
  const random = new Random(5);
  const x = range(count).map(() => random.normals(COLS - 1));
  const weights = weighted ? x.map(() => random.uniform(0.5, 3)) : undefined;
  const { scaling, pool } = await prepareRows(toDataset({ x, y: random.normals(count), weights }), new Task());
  const network = {
    activation: toActivation(activation),
    inner: { rows: 3, cols: COLS, data: scale(random.normals(3 * COLS), 0.5) },
    affine: random.normals(linear ? COLS : 1),
    outputs: random.normals(3),
  };
  return { network, scaling, pool, random, rows: new RowSource(pool, scaling, random).take(count) };
}

const SHAPES = [
  ["tanh", false],
  ["gelu", true],
  ["relu", true],
];

test.each(SHAPES)("the gradients for %s agree with differences and with each other", async (activation, linear) => {
  const { network, rows, pool, scaling, random } = await setUp(activation, linear, 700, true);
  const step = random.normals(pack(network).length).fill(0, parameterCount(network));
  const errorAt = (h) =>
    new Jacobian(rows, unpack(network, addScaled(pack(network), step, h)), "double", new BufferPool()).mse;
  const slope = (errorAt(1e-7) - errorAt(-1e-7)) / 4e-7;
  const sums = errorPass.sumBlock(pool, errorParameters(network, scaling, { withGradient: true }));
  expect(meanError(sums, scaling)).toBeCloseTo(errorAt(0), 11);
  expect(dot(whitenedGradient(sums, network, scaling), step)).toBeCloseTo(slope, 6);
  const jacobian = new Jacobian(rows, network, "single", new BufferPool());
  expect(dot(jacobian.gradient(), step)).toBeCloseTo(slope, 4);
  expect(dot(jacobian.curvatureTimes(step), step) / jacobian.curvatureAlong(step)).toBeCloseTo(1, 5);
});

test.each(SHAPES)("the Hermite curvature for %s is that of many Gaussian rows", async (activation, linear) => {
  const { network, rows } = await setUp(activation, linear, 60_000, false);
  const measured = measuredCurvature(rows, network, new Jacobian(rows, network, "single", new BufferPool()), 1e6);
  const series = hermiteCurvature(network, new BufferPool());
  for (const part of ["within", "across"]) {
    const entry = (curvature, i, j) => row(curvature[part], i)[j];
    const error = (i, j) =>
      (entry(series, i, j) - entry(measured, i, j)) / Math.sqrt(entry(series, i, i) * entry(series, j, j));
    const indices = range(series[part].rows);
    expect(largestMagnitude(indices.flatMap((i) => range(i).map((j) => error(i, j))))).toBeLessThan(0.03);
    // A series that is cut short swings in the tails, which overstates the diagonal a little.
    expect(largestMagnitude(indices.map((i) => error(i, i)))).toBeLessThan(0.08);
  }
});

test.each([
  [4, 8],
  [20, 8],
  [36, 14],
])("orienting %i neurons on %i inputs undoes their turns", (width, inputs) => {
  const random = new Random(width);
  const inner = random.normalMatrix(width, inputs + 1);
  const truth = inner.data.slice();
  const network = {
    activation: toActivation("relu"),
    inner,
    affine: new Float64Array(inputs + 1),
    outputs: random.normals(width),
  };
  for (const i of range(width).filter(() => random.sign() < 0)) {
    addScaled(network.affine, row(inner, i), network.outputs[i]);
    scale(row(inner, i), -1);
  }
  const { turned, isAmbiguous } = orient(network);
  expect(turned.inner.data).toEqual(truth);
  expect(largestMagnitude(turned.affine)).toBeLessThan(1e-12);
  expect(isAmbiguous).toBe(false);
});

test("a search on a sample, finished by passes, gives the fit to every row", async () => {
  const { data } = teacher({ activation: "tanh", columns: 8, width: 3, rows: 30_000, noise: 0.2 }, 8);
  const whole = toDataset(data);
  let passes = 0;
  const run = (...all) => {
    passes++;
    return whole.run(...all);
  };
  const options = { activation: "tanh" };
  const streamed = await recover({ ...whole, sample: thinBlock(whole.sample, 1500), isWhole: false, run }, options);
  const inMemory = await recover(whole, options);
  // The sample alone is wrong by about 0.1, and all the rows by 0.02.
  expect(compareNeurons(inMemory.neurons, streamed.neurons, "tanh").error).toBeLessThan(2e-3);
  expect(streamed.rmse / inMemory.rmse).toBeCloseTo(1, 4);
  expect(passes).toBeLessThanOrEqual(10);
});
