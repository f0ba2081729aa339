import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { range } from "../../src/numeric/vector.ts";
import {
  booleanReduction,
  correlationalOracle,
  familyAdversary,
  gaussianGrid,
  networkTarget,
  parity,
  parityFamily,
  probabilisticConcept,
  queryBound,
  Random,
  signFamily,
  signNetwork,
  statisticalOracle,
} from "../../src/theory.ts";
import reference from "./reference.json" with { type: "json" };

const pair = parity({ columns: 3, support: [0, 1] });
const majority = (x) => Math.sign(x[0] * x[1] + x[0] + x[2]);

describe("oracles", () => {
  test("an honest oracle enumerates the cube, and counts", () => {
    const oracle = statisticalOracle(pair);
    expect(oracle.ask((x, y) => y * majority(x))).toBe(0.5);
    expect(oracle.ask((x, y) => (y > 0 && x[2] > 0 ? 1 : 0))).toBe(0.25);
    expect(oracle.queries).toBe(2);
  });

  test("an adversarial oracle hides what the tolerance lets it", () => {
    expect(correlationalOracle(pair, { kind: "adversarial", tolerance: 0.5 }).ask(majority)).toBe(0);
    expect(correlationalOracle(pair, { kind: "adversarial", tolerance: 0.4 }).ask(majority)).toBe(0.5);
    expect(statisticalOracle(pair, { kind: "adversarial", tolerance: 0.6 }).ask((x, y) => y * majority(x))).toBe(0);
  });

  test("the kernel and a grid give one answer to a network query", () => {
    const target = networkTarget({
      activation: "erf",
      weights: [
        [1, 0],
        [0.6, 0.8],
      ],
      outputs: [1, -2],
    });
    const query = networkTarget({ activation: "erf", weights: [[0.3, -0.9]], outputs: [1] });
    const onGrid = correlationalOracle(target, { grid: gaussianGrid(2, 80) }).ask(query);
    expect(correlationalOracle(target).ask(query)).toBeCloseTo(onGrid, 10);
    const other = networkTarget({ activation: "relu", weights: [[0.3, -0.9]], outputs: [1] });
    expect(() => correlationalOracle(target).ask(other)).toThrow(/needs a grid/);
  });

  test("sampled answers stay within the tolerance, up to the budget", () => {
    const options = { kind: "sampled", tolerance: 0.1, budget: 20, random: new Random(4) };
    const line = networkTarget({ activation: "relu", weights: [[1, 0]], outputs: [1] });
    const asks = [
      [statisticalOracle(pair, options), (x, y) => y * majority(x)],
      [correlationalOracle(pair, options), majority],
      [correlationalOracle(line, { ...options, variance: 1.5 }), (x) => x[0]],
    ];
    for (const [oracle, query] of asks) {
      const answers = range(20).map(() => oracle.ask(query));
      expect(new Set(answers).size).toBeGreaterThan(2);
      for (const answer of answers) expect(Math.abs(answer - 0.5)).toBeLessThan(0.1);
      expect(() => oracle.ask(query)).toThrow(/budget of 20/);
    }
    expect(() => correlationalOracle(line, options)).toThrow(/variance/);
  });

  test("with Boolean labels one correlational query answers any statistical query", () => {
    const grid = gaussianGrid(2, 6);
    const concept = probabilisticConcept(signNetwork({ columns: 2, support: [0, 1] }));
    fc.assert(
      fc.property(
        fc.array(fc.double({ min: -3, max: 3, noNaN: true }), { minLength: 3, maxLength: 3 }),
        ([a, b, c]) => {
          const query = (x, y) => Math.cos(a * x[0] * x[1] + b * y + c);
          const inner = correlationalOracle(concept, { grid });
          const direct = statisticalOracle(concept, { grid }).ask(query);
          expect(booleanReduction(inner, { grid }).ask(query)).toBeCloseTo(direct, 13);
          expect(inner.queries).toBe(1);
        },
      ),
    );
  });

  test("queries and options that would void the guarantee are refused", () => {
    expect(() => statisticalOracle(pair).ask(() => 2)).toThrow(/from -1 to 1/);
    expect(() => statisticalOracle(pair).ask(() => Number.NaN)).toThrow(/from -1 to 1/);
    expect(() => correlationalOracle(pair).ask((x) => x[0] + x[1])).toThrow(/at most 1, got 2/);
    expect(() => correlationalOracle(pair, { kind: "adversarial" })).toThrow(/tolerance/);
    expect(() => correlationalOracle(pair, { kind: "lazy" })).toThrow(/kind must be/);
    expect(() => statisticalOracle(pair, { kind: "sampled", tolerance: 1e-6 })).toThrow(/billion/);
    expect(() => statisticalOracle(parity({ columns: 64, support: [0] }))).toThrow(/limit of 2\^20/);
    const real = correlationalOracle(signNetwork({ columns: 2, support: [0, 1] }));
    expect(() => booleanReduction(real, { grid: gaussianGrid(2, 4) })).toThrow(/Boolean labels/);
  });
});

describe("the query bound", () => {
  test.each(reference.queryBounds)("$family_size members at tolerance $tau", (known) => {
    const family = { size: known.family_size, squaredNorm: known.beta, correlationBound: known.gamma };
    expect(queryBound(family, known.tau)).toMatchObject({ perQuery: known.K, queries: known.min_queries });
  });

  test("a whole ratio is not pushed over by rounding", () => {
    const family = parityFamily({ columns: 20 });
    for (const n of range(300)) expect(queryBound(family, Math.sqrt(1 / (n + 2))).perQuery).toBe(n + 1);
  });

  test("a tolerance for which it says nothing is refused", () => {
    const family = { size: 10, squaredNorm: 1, correlationBound: 0.04 };
    for (const tolerance of [0.1, 1]) expect(() => queryBound(family, tolerance)).toThrow(/between/);
  });

  test("no query drops more than K, and every answer fits every survivor", () => {
    const family = parityFamily({ columns: 4 });
    const table = fc.array(fc.constantFrom(-1, 0, 1), { minLength: 16, maxLength: 16 });
    fc.assert(
      fc.property(fc.array(table, { minLength: 1, maxLength: 12 }), (tables) => {
        const adversary = familyAdversary(family, { tolerance: 0.3 });
        const queries = tables.map((values) => ({ values: () => Float64Array.from(values) }));
        const answers = queries.map((query) => {
          const before = adversary.live.length;
          const answer = adversary.ask(query);
          expect(before - adversary.live.length).toBeLessThanOrEqual(queryBound(family, 0.3).perQuery);
          return answer;
        });
        for (const index of adversary.live) {
          const honest = correlationalOracle(family.member(index));
          for (const [i, query] of queries.entries())
            expect(Math.abs(honest.ask(query) - answers[i])).toBeLessThan(0.3);
        }
      }),
    );
  });

  test("the adversary settles on its last member and tells the truth", () => {
    const family = signFamily({ columns: 4, order: 2 });
    const adversary = familyAdversary(family, { tolerance: 0.5 });
    const answers = range(6).map((i) => adversary.ask(family.member(i)));
    expect(answers.slice(0, 5)).toEqual([0, 0, 0, 0, 0]);
    expect(answers[5]).toBeCloseTo(family.squaredNorm, 12);
    expect(adversary.live).toEqual([5]);
  });
});
