import fc from "fast-check";
import { expect, test } from "vitest";
import { withWorkspace } from "../../src/kernel/workspace.ts";
import { cholesky, choleskyInverse, choleskySolve, logDeterminant } from "../../src/numeric/cholesky.ts";
import { symmetricEigen } from "../../src/numeric/eigen.ts";
import { fromRows, identity, matrix, transpose } from "../../src/numeric/matrix.ts";
import { apply, gram, multiply, multiplyTransposed, transposeMultiply } from "../../src/numeric/products.ts";
import { Random } from "../../src/numeric/random.ts";
import { largestAngleSine, subspaceError } from "../../src/numeric/subspace.ts";

const size = (max) => fc.integer({ min: 0, max });
const gap = (a, b) => a.reduce((worst, value, i) => Math.max(worst, Math.abs(value - b[i])), 0);

function plainProduct(a, b) {
  const c = matrix(a.rows, b.cols);
  for (let i = 0; i < a.rows; i++)
    for (let k = 0; k < a.cols; k++)
      for (let j = 0; j < b.cols; j++) c.data[i * b.cols + j] += a.data[i * a.cols + k] * b.data[k * b.cols + j];
  return c;
}

test("products equal plain loops for every shape, whatever the scratch memory held", () => {
  fc.assert(
    fc.property(size(700), size(150), size(70), fc.nat(), (rows, inner, cols, seed) => {
      withWorkspace(1e5, (space) => space.uninitialised(1e5).fill(Number.NaN));
      const random = new Random(seed);
      const a = random.normalMatrix(rows, inner);
      const b = random.normalMatrix(inner, cols);
      const expected = plainProduct(a, b).data;
      expect(gap(multiply(a, b).data, expected)).toBeLessThan(1e-11);
      expect(gap(multiplyTransposed(a, transpose(b)).data, expected)).toBeLessThan(1e-11);
      expect(gap(transposeMultiply(transpose(a), b).data, expected)).toBeLessThan(1e-11);
    }),
  );
});

test("the weighted, centred Gram matrix equals plain loops in both precisions", () => {
  fc.assert(
    fc.property(size(700), size(45), fc.nat(), (rows, cols, seed) => {
      const random = new Random(seed);
      const a = random.normalMatrix(rows, cols);
      const weights = random.normals(rows);
      const centre = random.normals(cols);
      const centred = matrix(
        rows,
        cols,
        a.data.map((value, i) => value - centre[i % cols]),
      );
      const weighted = matrix(
        rows,
        cols,
        centred.data.map((value, i) => value * weights[Math.floor(i / cols)]),
      );
      const expected = plainProduct(transpose(weighted), centred).data;
      expect(gap(gram(a, { weights, centre }).data, expected)).toBeLessThan(1e-10);
      expect(gap(gram(a, { weights, centre, precision: "single" }).data, expected)).toBeLessThan(2e-3);
    }),
  );
});

test("a Cholesky factor rebuilds, solves and inverts its matrix", () => {
  fc.assert(
    fc.property(size(150), fc.nat(), (n, seed) => {
      const random = new Random(seed);
      const a = gram(random.normalMatrix(2 * n + 3, n));
      const factor = cholesky(a);
      const b = random.normals(n);
      expect(gap(multiplyTransposed(factor, factor).data, a.data)).toBeLessThan(1e-10);
      expect(gap(apply(a, choleskySolve(factor, b)), b)).toBeLessThan(1e-10);
      expect(gap(multiply(a, choleskyInverse(factor)).data, identity(n).data)).toBeLessThan(1e-10);
      const logValues = symmetricEigen(a).values.reduce((total, value) => total + Math.log(value), 0);
      expect(logDeterminant(factor)).toBeCloseTo(logValues, 8);
    }),
  );
});

test("Cholesky gives null for an indefinite or non-finite matrix", () => {
  expect(
    cholesky(
      fromRows([
        [1, 2],
        [2, 1],
      ]),
    ),
  ).toBeNull();
  expect(cholesky(fromRows([[Number.NaN]]))).toBeNull();
});

test("eigenpairs are orthonormal and rebuild the matrix, at any rank and scale", () => {
  fc.assert(
    fc.property(size(60), size(80), fc.constantFrom(1e-150, 1, 1e150), fc.nat(), (n, rank, unit, seed) => {
      const random = new Random(seed);
      const a = gram(random.normalMatrix(rank, n), { weights: random.normals(rank).map((w) => w * unit) });
      const { values, vectors } = symmetricEigen(a);
      expect(gap(gram(vectors, { weights: values }).data, a.data) / unit).toBeLessThan(1e-10);
      expect(gap(gram(vectors).data, identity(n).data)).toBeLessThan(1e-12);
      expect([...values]).toEqual([...values].sort((p, q) => q - p));
    }),
  );
});

test("the eigensolver refuses a matrix that is not finite", () => {
  expect(() =>
    symmetricEigen(
      fromRows([
        [1, Number.NaN],
        [Number.NaN, 1],
      ]),
    ),
  ).toThrow(/not finite/);
});

test("subspace distances equal the sine of a known angle", () => {
  const tilted = fromRows([[3 * Math.cos(0.3), 0, 3 * Math.sin(0.3)]]);
  expect(subspaceError(tilted, fromRows([[1, 0, 0]]))).toBeCloseTo(Math.sin(0.3), 14);
  expect(
    largestAngleSine(
      fromRows([
        [1, 1, 0],
        [0, 1, 0],
      ]),
      tilted,
    ),
  ).toBeCloseTo(Math.sin(0.3), 14);
});

test.each([
  ["mapExp", Math.exp, (u) => 700 * u],
  ["mapTanh", Math.tanh, (u) => 30 * u ** 9],
  ["mapLog", Math.log, (u) => Math.exp(700 * u ** 9)],
])("%s agrees with Math to a few units in the last place", (name, exact, spread) => {
  const random = new Random(3);
  const inputs = Array.from({ length: 20001 }, () => spread(random.uniform(-1, 1)));
  withWorkspace(inputs.length, (space) => {
    const values = space.copy(inputs);
    space.kernel[name](values.byteOffset, values.byteOffset, values.length);
    const errors = values.map((value, i) => Math.abs(value - exact(inputs[i])) / (Math.abs(value) || 1));
    expect(Math.max(...errors)).toBeLessThan(1e-15);
  });
});

test("a job larger than the arena leaves the outer job's arrays intact", () => {
  withWorkspace(3, (outer) => {
    const kept = outer.copy([1, 2, 3]);
    withWorkspace(8e6, (inner) => inner.doubles(8e6));
    expect([...kept]).toEqual([1, 2, 3]);
  });
});
