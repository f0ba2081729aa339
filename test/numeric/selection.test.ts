import fc from "fast-check";
import { expect, test } from "vitest";
import { quantiles } from "../../src/numeric/statistics.ts";
import { orderOf } from "../../src/numeric/vector.ts";

const LONG = { minLength: 1, maxLength: 300, size: "max" } as const;

test("weighted quantiles are those of the repeated values, sorted", () => {
  const row = fc.tuple(fc.integer({ min: -30, max: 30 }), fc.integer({ min: 1, max: 9 }));
  const levels = [0, 0.02, 0.25, 0.26, 0.5, 0.5, 0.7, 0.98, 1];
  const bySorting = (values) =>
    levels.map((p) => values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(p * values.length))]);
  const agrees = (rows) => {
    const [values, weights] = [0, 1].map((part) => Float64Array.from(rows, (each) => each[part]));
    expect(quantiles(values, levels)).toEqual(bySorting([...values]));
    expect(quantiles(values, levels, weights)).toEqual(
      bySorting(rows.flatMap(([value, count]) => Array(count).fill(value))),
    );
  };
  fc.assert(fc.property(fc.array(row, LONG), agrees), { seed: 1 });
});

test("the order of values is that of a stable sort, with ties, near ties and infinities", () => {
  const value = fc.oneof(
    fc.double({ noNaN: true }),
    fc.constantFrom(0, -0, -1, Infinity, -Infinity, Number.MAX_VALUE),
    fc.integer({ min: -20, max: 20 }).map((step) => -1 + 1e-12 * step),
  );
  const agrees = (values) => {
    expect(orderOf(values)).toEqual(
      [...values.keys()].sort((i, j) => Number(values[i] > values[j]) - Number(values[i] < values[j])),
    );
  };
  fc.assert(fc.property(fc.array(value, LONG), agrees), { seed: 1 });
});
