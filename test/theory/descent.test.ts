import { describe, expect, test } from "vitest";
import { mean } from "../../src/numeric/statistics.ts";
import { range } from "../../src/numeric/vector.ts";
import {
  correlationalOracle,
  coupledDescent,
  discreteDistribution,
  estimateTotalVariation,
  gaussianCoupling,
  gaussianTotalVariation,
  linearModel,
  maximalCoupling,
  networkTarget,
  noisyDescent,
  parity,
  parityAccuracyBound,
  partingBound,
  Random,
  randomGrid,
  shallowModel,
  simulatedDescent,
  simulationTolerance,
  totalVariation,
} from "../../src/theory.ts";
import reference from "./reference.json" with { type: "json" };

const DRAWS = 40_000;
/** Four standard errors of a share, at worst. */
const SHARE_ERROR = 2 / Math.sqrt(DRAWS);
const share = (items, predicate) => items.filter(predicate).length / items.length;

describe("couplings", () => {
  test.each(reference.totalVariation)("Gaussians $distance apart with deviation $s", ({ distance, s, tv }) => {
    expect(gaussianTotalVariation(distance, s) / tv).toBeCloseTo(1, 13);
  });

  test("the maximal coupling keeps both laws and differs at the total variation", () => {
    const laws = [
      [0.5, 0.3, 0.2, 0],
      [0.1, 0.3, 0.4, 0.2],
    ];
    const [p, q] = laws.map(discreteDistribution);
    const random = new Random(1);
    const pairs = range(DRAWS).map(() => maximalCoupling(p, q, random));
    expect(totalVariation(...laws)).toBeCloseTo(0.4, 15);
    expect(Math.abs(estimateTotalVariation(p, q, DRAWS, random) - 0.4)).toBeLessThan(SHARE_ERROR);
    expect(Math.abs(share(pairs, ({ first, second }) => first !== second) - 0.4)).toBeLessThan(SHARE_ERROR);
    for (const value of range(4)) {
      expect(Math.abs(share(pairs, ({ first }) => first === value) - laws[0][value])).toBeLessThan(SHARE_ERROR);
      expect(Math.abs(share(pairs, ({ second }) => second === value) - laws[1][value])).toBeLessThan(SHARE_ERROR);
    }
  });

  test("the reflection coupling does the same for Gaussians", () => {
    const random = new Random(2);
    const pairs = range(DRAWS).map(() => gaussianCoupling([1, 2], [1.3, 1.6], 0.5, random));
    const unequal = share(pairs, ({ first, second }) => first[0] !== second[0]);
    expect(Math.abs(unequal - gaussianTotalVariation(0.5, 0.5))).toBeLessThan(SHARE_ERROR);
    const noise = pairs.map(({ second }) => [(second[0] - 1.3) / 0.5, (second[1] - 1.6) / 0.5]);
    const moments = [([a]) => a, ([, b]) => b, ([a]) => a * a - 1, ([, b]) => b * b - 1, ([a, b]) => a * b];
    for (const moment of moments) expect(Math.abs(mean(noise.map(moment)))).toBeLessThan(3 * SHARE_ERROR);
  });

  test("lists that are not distributions are refused", () => {
    expect(() => totalVariation([0.5, 0.4], [1])).toThrow(/sum to 1/);
    expect(() => gaussianCoupling([0], [0], 0, new Random())).toThrow(/deviation/);
  });
});

describe("noisy descent", () => {
  const target = parity({ columns: 4, support: [1] });

  test.each(reference.tolerances)("the tolerance for $T steps and failure $delta", (known) => {
    const setting = { stepSize: known.eta, noise: known.s, gradientNorm: known.B, steps: known.T };
    const tolerance = simulationTolerance({ ...setting, failure: known.delta });
    expect(tolerance / known.tau_exact).toBeCloseTo(1, 12);
    expect(partingBound({ ...setting, tolerance })).toBeCloseTo(known.delta, 12);
    expect(partingBound({ ...setting, tolerance: known.tau_simple })).toBeLessThan(known.delta);
  });

  test("the parity bound", () => {
    const setting = { stepSize: 0.1, noise: 0.05, gradientNorm: 2, steps: 25 };
    expect(parityAccuracyBound({ ...setting, size: 10_000 })).toBeCloseTo(0.5 + 0.005 + 0.2, 14);
    expect(parityAccuracyBound({ ...setting, size: 4 })).toBe(1);
  });

  test("a linear model follows its exact recursion", () => {
    const options = {
      model: linearModel,
      start: [1, 0, 0, 0],
      steps: 7,
      stepSize: 0.1,
      noise: 0,
      random: new Random(),
    };
    const { parameters, gradientNorms } = noisyDescent(target, options);
    for (const [j, value] of [0.8 ** 7, 1 - 0.8 ** 7, 0, 0].entries()) expect(parameters[j]).toBeCloseTo(value, 14);
    expect(gradientNorms).toEqual(range(7).map(() => 2));
    expect(() => noisyDescent(target, { ...options, steps: 500, stepSize: 50 })).toThrow(/lower stepSize/);
  });

  test("the network's gradient matches differences", () => {
    const { model, start } = shallowModel({ columns: 3, width: 2 }, new Random(3));
    const x = Float64Array.of(0.3, -1, 2);
    const gradient = start.slice();
    model(start, x, gradient);
    for (const j of range(start.length)) {
      const at = (step) => model(start.with(j, start[j] + step), x, start.slice());
      expect(gradient[j]).toBeCloseTo((at(1e-6) - at(-1e-6)) / 2e-6, 8);
    }
  });

  test("from exact answers, the simulation is the descent, at one query for each parameter and step", () => {
    const options = { ...shallowModel({ columns: 4, width: 2 }, new Random(4)), steps: 10, stepSize: 0.1, noise: 0.02 };
    const oracle = correlationalOracle(target);
    const real = noisyDescent(target, { ...options, random: new Random(5) }).parameters;
    const simulated = simulatedDescent(oracle, { ...options, random: new Random(5) }).parameters;
    for (const j of range(12)) expect(simulated[j]).toBeCloseTo(real[j], 12);
    expect(oracle.queries).toBe(120);
  });

  test("on a random grid, descent finds a Gaussian target's linear part", () => {
    const random = new Random(8);
    const unit = networkTarget({ activation: "relu", weights: [range(30).map((j) => Number(j === 2))], outputs: [1] });
    const options = { model: linearModel, start: new Float64Array(30), steps: 8, stepSize: 0.4, noise: 0, random };
    const grid = randomGrid(unit, 8000, random);
    const { parameters } = noisyDescent(unit, { ...options, grid });
    for (const j of range(30)) expect(parameters[j]).toBeCloseTo(j === 2 ? 0.5 : 0, 1);
    expect(() => noisyDescent(unit, options)).toThrow(/needs a grid/);
    expect(() => noisyDescent(unit, { ...options, grid: { ...grid, weights: [1] } })).toThrow(/weight for each row/);
  });

  test("an oracle that hides the target parts the runs, and the simulation learns nothing", () => {
    const oracle = correlationalOracle(target, { kind: "adversarial", tolerance: 1 });
    const options = { model: linearModel, start: [0, 0, 0, 0], steps: 30, stepSize: 0.1, noise: 0.001 };
    const { partedAt, parameters, simulated } = coupledDescent(target, oracle, { ...options, random: new Random(6) });
    expect(partedAt).toBe(1);
    expect(parameters[1]).toBeCloseTo(1, 1);
    expect(simulated[1]).toBeCloseTo(0, 1);
  });
});
