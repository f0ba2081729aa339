import fc from "fast-check";
import { expect, test } from "vitest";
import { fromRows, identity, matrix } from "../../src/numeric/matrix.ts";
import { gram } from "../../src/numeric/products.ts";
import { Random } from "../../src/numeric/random.ts";
import { midRanks, quantiles, variance } from "../../src/numeric/statistics.ts";
import { coordinates, whitening } from "../../src/numeric/whitening.ts";

test("whole-number weights summarise as repeated values do", () => {
  const pairs = fc.array(fc.tuple(fc.integer({ min: -5, max: 5 }), fc.integer({ min: 1, max: 4 })), { minLength: 1 });
  fc.assert(
    fc.property(pairs, (rows) => {
      const [values, weights] = [0, 1].map((part) => Float64Array.from(rows, (pair) => pair[part]));
      const repeated = Float64Array.from(rows.flatMap(([value, count]) => Array(count).fill(value)));
      const points = [0, 0.16, 0.5, 0.75, 1];
      expect(quantiles(values, points, weights)).toEqual(quantiles(repeated, points));
      expect(variance(values, weights)).toBeCloseTo(variance(repeated), 12);
      expect(midRanks(values, weights)[0]).toBe(midRanks(repeated)[0]);
    }),
  );
});

test("whitening gives unit covariance whatever the units, and names what it drops", () => {
  const random = new Random(2);
  const x = fromRows(
    Array.from({ length: 50 }, () => random.normals(3)).map(([a, b, c]) => [1e-20 * a, 0, 1e20 * b, a + b, c]),
  );
  const covarianceOf = (rows) =>
    matrix(
      rows.cols,
      rows.cols,
      gram(rows).data.map((value) => value / rows.rows),
    );
  const { centre, transform, constant, collinear } = whitening(new Float64Array(5), covarianceOf(x));
  expect({ constant, collinear }).toEqual({ constant: [1], collinear: [0, 2, 3] });
  expect([...covarianceOf(coordinates(x, centre, transform)).data]).toEqual(
    [...identity(3).data].map((value) => expect.closeTo(value, 10)),
  );
});
