import { expect, test } from "vitest";
import { Random } from "../../src/numeric/random.ts";
import { normalCdf } from "../../src/numeric/special.ts";

test("normal draws follow the normal law, tails included", () => {
  const draws = new Random(5).normals(2e6);
  for (const point of [-4, -3.5, -2, -0.7, 0, 0.1, 1, 2.5, 3.6]) {
    const expected = normalCdf(point);
    const share = draws.filter((value) => value < point).length / draws.length;
    expect(Math.abs(share - expected)).toBeLessThan(4 * Math.sqrt((expected * (1 - expected)) / draws.length));
  }
});

test("a seed keeps its meaning, and streams differ", () => {
  expect(new Random(1).bits()).toMatchInlineSnapshot(`-1657231268`);
  expect(new Random(1, 1).bits()).not.toBe(new Random(1).bits());
});
