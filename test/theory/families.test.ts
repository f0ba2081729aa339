import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { rowsOf } from "../../src/numeric/matrix.ts";
import { normalDensity } from "../../src/numeric/special.ts";
import { mean } from "../../src/numeric/statistics.ts";
import { range } from "../../src/numeric/vector.ts";
import { meanProduct } from "../../src/theory/targets/grid.ts";
import {
  conceptFamily,
  cubeGrid,
  drawSample,
  fromRows,
  gaussianGrid,
  parity,
  parityFamily,
  probabilisticConcept,
  Random,
  ringFamily,
  ringNetwork,
  ringSquaredNorm,
  signFamily,
  signNetwork,
  signSquaredNorm,
  toActivation,
} from "../../src/theory.ts";
import reference from "./reference.json" with { type: "json" };

const cases = ({ k, values }) =>
  Object.entries(values).map(([name, row]) => [name, k.map((order, i) => [order, row[i]])]);

function expectRelative(actual, expected, tolerance) {
  if (expected === 0) expect(actual).toBe(0);
  else expect(Math.abs(actual / expected - 1)).toBeLessThan(tolerance);
}

describe("parities", () => {
  test("the fast transform gives the correlation with each member, in the family's order", () => {
    const grid = cubeGrid(6);
    const query = new Random(1).normals(64);
    for (const family of [parityFamily({ columns: 6 }), parityFamily({ columns: 6, order: 3 })]) {
      const fast = family.cubeCorrelations(query);
      expect(fast).toHaveLength(family.size);
      for (const i of range(family.size)) {
        expect(fast[i]).toBeCloseTo(meanProduct(grid, query, family.member(i).values(grid.x)), 13);
      }
    }
  });

  test("every set of one size is a member exactly once", () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 5 }), fc.nat(4), (order, spare) => {
        const columns = order + spare;
        const family = parityFamily({ columns, order });
        const masks = range(2 ** columns).filter((mask) => mask.toString(2).split("1").length === order + 1);
        const found = range(family.size).map((i) => family.member(i).support.reduce((mask, j) => mask + 2 ** j, 0));
        expect(found).toEqual(masks);
      }),
    );
  });

  test("a family too large to number can still be sampled", () => {
    const { support } = parityFamily({ columns: 200 }).randomMember(new Random(1));
    expect(Math.abs(support.length - 100)).toBeLessThan(30);
  });

  test("a repeated or absent column is refused", () => {
    expect(() => parity({ columns: 4, support: [1, 1] })).toThrow(/repeats/);
    expect(() => parity({ columns: 4, support: [4] })).toThrow(/from 0 to 3/);
  });
});

describe("the sign family", () => {
  test.each(cases(reference.signNorms))("%s has the reference norms", (activation, norms) => {
    for (const [order, norm] of norms) expectRelative(signSquaredNorm(activation, order), norm, 1e-10);
  });

  test.each(cases(reference.signValues))("%s has the reference values", (activation, values) => {
    for (const [order, value] of values) {
      const build = () => signNetwork({ columns: 6, support: range(order), activation });
      if (reference.signNorms.values[activation][order - 1] === 0) expect(build).toThrow(/identically zero/);
      else expect(build().values(fromRows([reference.signValues.x]))[0]).toBeCloseTo(value, 13);
    }
  });

  test("at order 15, where 32,768 terms cancel, values agree with a compensated sum", () => {
    const x = new Random(2).normals(15).map((value) => 3 * value);
    const { value } = toActivation("sigmoid");
    let total = 0;
    let lost = 0;
    for (const w of rowsOf(cubeGrid(15).x)) {
      const term = w.reduce((a, b) => a * b) * value(w.reduce((sum, sign, j) => sum + sign * x[j], 0) / Math.sqrt(15));
      const next = total + term;
      lost += Math.abs(total) >= Math.abs(term) ? total - next + term : term - next + total;
      total = next;
    }
    const network = signNetwork({ columns: 15, support: range(15), activation: "sigmoid" });
    expectRelative(network.values(fromRows([x]))[0], total + lost, 1e-10);
  });

  test("members are orthogonal under a law that is only sign-symmetric", () => {
    const grid = gaussianGrid(5, 4);
    const family = signFamily({ columns: 5, order: 2, activation: "gelu" });
    const values = range(family.size).map((i) => family.member(i).values(grid.x));
    for (const i of range(family.size)) {
      for (const j of range(i)) expect(meanProduct(grid, values[i], values[j])).toBeCloseTo(0, 13);
    }
  });

  test("a caller's activation works, and a polynomial vanishes past its degree", () => {
    // For exp, g_S is the product of 2 sinh(x_i / √k).
    expectRelative(signSquaredNorm(Math.exp, 3), (2 * (Math.exp(2 / 3) - 1)) ** 3, 1e-10);
    const exponential = signNetwork({ columns: 3, support: [0, 1, 2], activation: Math.exp });
    expectRelative(exponential.values(fromRows([[1, 1, 1]]))[0], (2 * Math.sinh(1 / Math.sqrt(3))) ** 3, 1e-12);
    expect(signSquaredNorm((t) => t ** 3 + t * t, 4)).toBe(0);
  });

  test("the refusal names the reason and an order that works", () => {
    expect(() => signFamily({ columns: 9, order: 5 })).toThrow(/relu.*no Hermite coefficient of degree 5.*order 4/);
    expect(() => signFamily({ columns: 9, order: 6, activation: "square" })).toThrow(/use order 2/);
  });
});

describe("the ring family", () => {
  test.each(cases(reference.ringNorms))("%s has the reference norms", (activation, norms) => {
    for (const [order, norm] of norms) expectRelative(ringSquaredNorm(activation, order), norm, 1e-10);
  });

  test("moments below the order vanish", () => {
    const grid = gaussianGrid(2, 120);
    const values = ringNetwork({
      plane: fromRows([
        [1, 0],
        [0, 1],
      ]),
      order: 5,
      activation: "erf",
    }).values(grid.x);
    const moment = (a, b) =>
      meanProduct(
        grid,
        values,
        Float64Array.from(rowsOf(grid.x), ([s, t]) => s ** a * t ** b),
      );
    for (const a of range(5)) for (const b of range(5 - a)) expect(moment(a, b)).toBeCloseTo(0, 12);
    expect(Math.abs(moment(5, 0))).toBeGreaterThan(0.1);
  });

  test("exact correlations agree with quadrature, and obey the overlap bound", () => {
    const grid = gaussianGrid(3, 40);
    const family = ringFamily({ columns: 3, order: 3, size: 4, activation: "sigmoid", seed: 5 });
    const values = range(4).map((i) => family.member(i).values(grid.x));
    const pairs = range(4).flatMap((i) => range(i).map((j) => [i, j]));
    for (const [i, j] of pairs)
      expect(family.correlation(i, j)).toBeCloseTo(meanProduct(grid, values[i], values[j]), 9);
    expect(family.correlationBound).toBe(Math.max(...pairs.map(([i, j]) => Math.abs(family.correlation(i, j)))));
    const wide = ringFamily({ columns: 50, order: 4, size: 20 });
    expect(wide.correlationBound / wide.squaredNorm).toBeLessThan(wide.overlapBound);
    expect(wide.overlapBound).toBeLessThan(0.3);
  });

  test("a zero instance, or a plane that is a line, is refused", () => {
    expect(() => ringFamily({ columns: 5, order: 4, size: 3, activation: "tanh" })).toThrow(/identically zero/);
    expect(() =>
      ringNetwork({
        plane: fromRows([
          [1, 2],
          [2, 4],
        ]),
        order: 4,
      }),
    ).toThrow(/independent rows/);
  });
});

describe("probabilistic concepts", () => {
  test("labels are signs whose mean is tanh(gain f)", () => {
    const network = signNetwork({ columns: 2, support: [0, 1] });
    const { x, y } = drawSample(probabilisticConcept(network, 2), 40_000, new Random(3));
    expect(new Set(y)).toEqual(new Set([-1, 1]));
    const means = network.values(x).map((value) => Math.tanh(2 * value));
    expect(Math.abs(mean(y.map((label, i) => (label - means[i]) * means[i])))).toBeLessThan(0.006);
  });

  test("norms and correlations agree with quadrature", () => {
    // Gauss-Hermite nodes are too far apart for these sharp functions, so this is the midpoint rule.
    const nodes = range(50).map((i) => 0.2 * (i - 24.5));
    const points = nodes.flatMap((a) => nodes.flatMap((b) => nodes.map((c) => [a, b, c])));
    const weights = Float64Array.from(points, (x) => x.reduce((weight, t) => weight * 0.2 * normalDensity(t), 1));
    const grid = { x: fromRows(points), weights };
    const families = [
      ringFamily({ columns: 3, order: 3, size: 2, activation: "erf" }),
      signFamily({ columns: 3, order: 2, activation: "gelu" }),
    ];
    for (const family of families.map((real) => conceptFamily(real, 1.5))) {
      const [f, g] = [0, 1].map((i) => family.member(i).values(grid.x));
      expect(family.squaredNorm).toBeCloseTo(meanProduct(grid, f, f), 3);
      expect(family.correlation(0, 1)).toBeCloseTo(meanProduct(grid, f, g), 3);
      expect(Math.abs(family.correlation(0, 1))).toBeLessThanOrEqual(family.correlationBound);
    }
  });
});
