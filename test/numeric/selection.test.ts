import fc from "fast-check";
import { expect, test } from "vitest";
import { selectQuantiles } from "../../src/numeric/selection.ts";
import { quantiles } from "../../src/numeric/statistics.ts";

test("selection gives the quantiles that sorting gives, with ties and weights", () => {
  const row = fc.tuple(fc.integer({ min: -30, max: 30 }), fc.integer({ min: 1, max: 9 }));
  const agrees = (rows) => {
    const [values, weights] = [0, 1].map((part) => Float64Array.from(rows, (each) => each[part]));
    const levels = [0, 0.02, 0.25, 0.5, 0.5, 0.98, 1];
    expect(selectQuantiles(values.slice(), levels)).toEqual(quantiles(values, levels));
    expect(selectQuantiles(values.slice(), levels, weights.slice())).toEqual(quantiles(values, levels, weights));
  };
  fc.assert(fc.property(fc.array(row, { minLength: 1, maxLength: 300, size: "max" }), agrees), { seed: 1 });
});
