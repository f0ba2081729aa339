import { describe, expect, test } from "vitest";
import { toActivation } from "../../../src/gaussian/activations.ts";
import { hermite } from "../../../src/gaussian/hermite.ts";
import { range } from "../../../src/numeric/vector.ts";
import { Task } from "../../../src/passes/task.ts";
import { publishedMethods } from "../../../src/recover/published/index.ts";
import { selectWeightedRows } from "../../../src/recover/published/problem.ts";
import { planted, unexplained, worstGap } from "./teacher.ts";

const small = (changes = {}) => planted({ inputs: 6, outputs: [1, 2], rows: 8000, seed: 11, ...changes });

test.each(["independent", "orthogonal"])(
  "landscape, assuming %s weights, finds 8 orthonormal relus",
  async (assume) => {
    const problem = planted({
      inputs: 8,
      outputs: range(8).map((i) => 1 + i / 4),
      rows: 100_000,
      orthogonal: true,
      seed: 21,
    });
    const found = await publishedMethods.landscape(problem, { assume });
    expect([found.neurons.length, found.warnings]).toEqual([8, []]);
    expect(worstGap(found, problem)).toBeLessThan(0.02);
    expect(unexplained(found, problem)).toBeLessThan(0.02);
  },
);

test("landscape finds oblique neurons with lengths, biases and negative outputs", async () => {
  const problem = small({ outputs: [-1, -2, -1.5], rows: 40_000, activation: "gelu", bias: 0.4, length: 1.5 });
  const found = await publishedMethods.landscape(problem);
  expect(worstGap(found, problem)).toBeLessThan(0.02);
  expect(unexplained(found, problem)).toBeLessThan(0.02);
});

test("landscape needs no c_2 for a full set of orthogonal neurons", async () => {
  const problem = small({
    inputs: 3,
    outputs: [1, 1, 1],
    rows: 40_000,
    orthogonal: true,
    activation: (t) => hermite(4, t) + t,
  });
  expect(worstGap(await publishedMethods.landscape({ ...problem, width: 3 }), problem)).toBeLessThan(0.05);
  await expect(publishedMethods.landscape(problem)).rejects.toThrow(/c_2 = 0.*width 3/);
});

test("truncated takes outputs of both signs", async () => {
  const problem = small({ outputs: [1, -1, 2], rows: 30_000 });
  expect(worstGap(await publishedMethods.truncated(problem), problem)).toBeLessThan(0.01);
});

test("pca leaves under 1% of the variance of three relus in 20 inputs", async () => {
  const problem = planted({ inputs: 20, outputs: [1, 1.5, 2], rows: 40_000, seed: 22 });
  const found = await publishedMethods.pca(problem);
  expect(found.neurons).toHaveLength(3);
  expect(unexplained(found, problem)).toBeLessThan(0.01);
});

test.each([{ steps: 4000 }, { batchSize: 0, steps: 600 }, { steps: 4000, noise: 1e-3 }])(
  "sgd with %o fits a wider student",
  async (options) => {
    const problem = { ...small({ rows: 1000, activation: "tanh" }), width: 4 };
    expect(unexplained(await publishedMethods.sgd(problem, options), problem)).toBeLessThan(0.02);
  },
);

describe.each(["landscape", "truncated", "pca"])("%s", (name) => {
  test("finds no neuron in noise", async () => {
    const problem = small();
    const found = await publishedMethods[name]({ ...problem, y: problem.random.normals(8000) });
    expect([found.neurons, found.warnings.join()]).toEqual([[], expect.stringContaining("0 directions")]);
  });

  test("ignores rows of negligible weight", async () => {
    const problem = small({ rows: 30_000 });
    const y = problem.y.map((value, i) => (i % 3 ? value : 10 * problem.z.data[6 * i] ** 2));
    const found = await publishedMethods[name]({ ...problem, y, weights: y.map((_, i) => (i % 3 ? 2 : 1e-9)) });
    expect(unexplained(found, problem)).toBeLessThan(0.02);
  });

  test("warns of inputs that are not Gaussian", async () => {
    const problem = small({ outputs: [1] });
    for (let i = 5; i < problem.z.data.length; i += 6) problem.z.data[i] = problem.random.sign();
    expect((await publishedMethods[name](problem)).warnings.join()).toMatch(/assumes Gaussian inputs.*kurtosis -2/);
  });
});

test.each([
  ["landscape", { activation: toActivation("square") }, /c_4 = 0/],
  ["truncated", { activation: toActivation("tanh") }, /c_4 = 0/],
  ["pca", { activation: toActivation("sigmoid") }, /c_2 = 0/],
  ["landscape", small({ outputs: [1, -1] }), /one sign/],
  ["pca", small({ outputs: [1, -1] }), /one sign/],
  ["landscape", { width: 7 }, /at most 6/],
  ["truncated", { ...selectWeightedRows(small(), range(30)), width: 4 }, /at least 75 rows/],
  ["sgd", {}, /give a width/],

  ["pca", { y: new Float64Array(8000) }, /constant/],
])("%s refuses with the reason (%#)", async (name, changes, reason) => {
  await expect(publishedMethods[name]({ ...small(), ...changes })).rejects.toThrow(reason);
});

test("sgd reports divergence, and can be cancelled", async () => {
  const problem = { ...small(), width: 2 };
  await expect(publishedMethods.sgd(problem, { stepSize: 50 })).rejects.toThrow(/smaller step size/);
  await expect(publishedMethods.sgd({ ...problem, task: new Task({ signal: AbortSignal.abort() }) })).rejects.toThrow(
    /abort/,
  );
});
