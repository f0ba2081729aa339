import fc from "fast-check";
import { expect, test } from "vitest";
import { matrix } from "../../src/numeric/matrix.ts";
import { fencesOf } from "../../src/table/fences.ts";

test("selection gives the fences that sorting gives", () => {
  const columns = fc.array(fc.integer({ min: -30, max: 30 }), { minLength: 1, maxLength: 300, size: "max" });
  const agrees = (values) => {
    const x = matrix(values.length, 1, Float64Array.from(values));
    expect(fencesOf({ x, y: x, weights: null })).toEqual(fencesOf({ x, y: x, weights: x.data.map(() => 1) }));
  };
  fc.assert(fc.property(columns, agrees), { seed: 1 });
});
