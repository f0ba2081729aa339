import fc from "fast-check";
import { expect, test } from "vitest";
import { symmetricEigen } from "../../src/numeric/eigen.ts";
import { fromRows, identity, matrix, rowRange } from "../../src/numeric/matrix.ts";
import { gram, multiplyTransposed } from "../../src/numeric/products.ts";
import { Random } from "../../src/numeric/random.ts";
import { largestAngleSine } from "../../src/numeric/subspace.ts";
import { topEigen } from "../../src/numeric/top-eigen.ts";
import { withImplicitSlices } from "../../src/spectral/moments/implicit.ts";
import { slicesAlong } from "../../src/spectral/moments/slices.ts";
import { cutAt, sliceEdges, sliceLabels } from "../../src/spectral/moments/slicing.ts";
import { saveMatrix } from "../../src/spectral/sliced/classical.ts";
import { directionalRegression } from "../../src/spectral/starts.ts";
import { estimate, firstAxes, planted } from "./tables.ts";

const near = (values, digits) => Array.from(values, (value) => expect.closeTo(value, digits));

test.each(["value", "magnitude"])("the top eigenpairs by %s equal those of the full decomposition", (order) => {
  const random = new Random(5);
  const a = gram(random.normalMatrix(200, 120), { weights: random.normals(200) });
  const all = symmetricEigen(a, order);
  for (const given of [a, { size: 120, times: (vectors) => multiplyTransposed(vectors, a) }]) {
    const { values, vectors } = topEigen(given, 3, { order });
    expect(Array.from(values)).toEqual(near(all.values.slice(0, 3), 8));
    expect(largestAngleSine(vectors, rowRange(all.vectors, 0, 3))).toBeLessThan(1e-6);
  }
});

test("the top eigenpairs of a zero matrix are zero", () => {
  expect(Array.from(topEigen(matrix(100, 100), 2).values)).toEqual([0, 0]);
});

test("slices follow dr's rule: ties stay together, and two spare rows join the last slice", () => {
  const y = Float64Array.of(1, 2, 3, 3, 3, 4, 5, 6, 7, 8, 9, 10, 11);
  expect(Array.from(sliceEdges(y, null, 4))).toEqual([3, 6]);
});

test("no slice is empty, and weights slice as repeated rows do", () => {
  const rows = fc.array(fc.tuple(fc.integer({ min: 0, max: 30 }), fc.integer({ min: 1, max: 4 })), { minLength: 1 });
  fc.assert(
    fc.property(rows, fc.integer({ min: 2, max: 8 }), (pairs, count) => {
      const [y, weights] = [0, 1].map((part) => Float64Array.from(pairs, (pair) => pair[part]));
      const edges = sliceEdges(y, weights, count);
      expect(new Set(sliceLabels(matrix(y.length, 1, y), cutAt(edges))).size).toBe(edges.length + 1);
      expect(
        sliceEdges(Float64Array.from(pairs.flatMap(([value, times]) => Array(times).fill(value))), null, count),
      ).toEqual(edges);
    }),
  );
});

test("slices applied to vectors give the matrix that whitening them gives", () => {
  const random = new Random(2);
  const covariances = [0, 1, 2].map(() => gram(random.normalMatrix(4, 7)));
  const slices = { shares: Float64Array.of(0.2, 0.3, 0.5), means: matrix(3, 7), covariances, slopes: 0 };
  const transform = random.normalMatrix(5, 7);
  const applied = withImplicitSlices(slices, transform, ({ meanSquare }) => meanSquare.times(identity(5)));
  expect(Array.from(applied.data)).toEqual(near(saveMatrix(slicesAlong(slices, transform)).data, 8));
});

test("directional regression is half of E[(2I - E[(z - z')(z - z')' | y, y'])²], its definition", () => {
  // Whitened by construction. Each pair of rows is a slice.
  const z = [
    [1, 1],
    [-1, 1],
    [1, -1],
    [-1, -1],
    [Math.SQRT2, 0],
    [0, Math.SQRT2],
    [-Math.SQRT2, 0],
    [0, -Math.SQRT2],
  ];
  const groups = [0, 1, 2, 3].map((slice) => z.slice(2 * slice, 2 * slice + 2));
  const expected = new Float64Array(4);
  for (const first of groups) {
    for (const second of groups) {
      const spread = gram(fromRows(first.flatMap((a) => second.map((b) => [a[0] - b[0], a[1] - b[1]]))));
      const excess = matrix(
        2,
        2,
        spread.data.map((value, at) => (at % 3 === 0 ? 2 : 0) - value / 4),
      );
      for (const [at, value] of gram(excess).data.entries()) expected[at] += value / 32;
    }
  }
  const found = directionalRegression(fromRows(z), Float64Array.of(0, 0, 1, 1, 2, 2, 3, 3), null, 4);
  expect(Array.from(found.data)).toEqual(near(expected, 12));
});

test("peeling finds a network that unfiltered PCA cannot see", async () => {
  // Alternating relu units at eight angles: the Hermite coefficients below order 4 cancel.
  const ring = (x) =>
    [0, 1, 2, 3].reduce(
      (total, k) =>
        total + (-1) ** k * Math.abs(x[0] * Math.cos((k * Math.PI) / 4) + x[1] * Math.sin((k * Math.PI) / 4)),
      0,
    );
  const table = planted((x, noise) => ring(x) + 0.03 * noise, { rows: 10_000, columns: 10 });
  const peeled = await estimate(table, { method: "peeling" });
  expect(peeled.dimension).toBe(2);
  expect(largestAngleSine(peeled.directions, firstAxes(2, 10))).toBeLessThan(0.1);
  expect((await estimate(table, { method: "filtered-pca", filter: (y) => y })).dimension).toBe(0);
});
