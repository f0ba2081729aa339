import { expect, test } from "vitest";
import { curvatureOf } from "../../src/fit/objective/curvature.ts";
import { kroneckerCurvature } from "../../src/fit/objective/kronecker.ts";
import { likelihood } from "../../src/fit/objective/likelihood.ts";
import { orthonormalGauge } from "../../src/fit/objective/orthonormal.ts";
import { parameterCount } from "../../src/model/link.ts";
import { matrix, mirrorLower } from "../../src/numeric/matrix.ts";
import { apply } from "../../src/numeric/products.ts";
import { Random } from "../../src/numeric/random.ts";
import { addScaled, dot, norm, sum } from "../../src/numeric/vector.ts";

const INPUTS = 20;
const WEIGHTS = 2 * INPUTS;

function setUp(rows) {
  const random = new Random(3);
  const laws = [{ kind: "classes", count: 2 }];
  const shape = { inputs: INPUTS, dimension: 2, units: 3, heads: 2 };
  const free = {
    ...shape,
    parameters: random.normals(parameterCount(shape)).map((value, i) => (i < WEIGHTS ? 0.2 : 0.7) * value),
  };
  const link = { ...free, parameters: orthonormalGauge(free) };
  const block = { x: random.normalMatrix(rows, INPUTS), y: matrix(rows, 1), weights: null };
  const { fisher } = likelihood(block, link, laws, { curvature: { rows, single: false } });
  const precisions = link.parameters.map((_, i) => (i < WEIGHTS ? INPUTS : 0.5));
  return { random, laws, link, block, fisher, precisions, dense: curvatureOf(link, { fisher, headBlocks: [] }, false) };
}

test("a solver that reuses the evidence's factor solves the system with the link retuned and damped", () => {
  const { random, fisher, precisions, dense } = setUp(200);
  dense.spread(precisions);
  const retuned = precisions.map((precision, i) => (i < WEIGHTS ? precision : random.uniform(0.1, 3)));
  const target = random.normals(precisions.length);
  const solution = dense.solver(retuned, 0.3)(target);
  const prior = solution.map((value, i) => value * (retuned[i] + (i < WEIGHTS ? 0 : 0.3)));
  expect(norm(addScaled(addScaled(apply(mirrorLower(fisher), solution), prior), target, -1))).toBeLessThan(1e-9);
});

test("under an uneven prior, steps keep the directions orthonormal to first order", () => {
  const { random, link, precisions, dense } = setUp(200);
  const uneven = precisions.map((precision, i) => (i < WEIGHTS ? 2 ** (i % INPUTS) : precision));
  const step = dense.solver(uneven, 0)(random.normals(uneven.length));
  const along = (l, k) => dot(step.subarray(l * INPUTS, (l + 1) * INPUTS), link.parameters.subarray(k * INPUTS));
  for (const drift of [along(0, 0), along(1, 1), along(0, 1) + along(1, 0)]) expect(drift).toBeCloseTo(0, 10);
});

test("on many normal rows, the Kronecker form gives nearly the dense form's evidence, variances and steps", () => {
  const { random, laws, link, block, precisions, dense } = setUp(5000);
  const factored = kroneckerCurvature({ block }, link, laws);
  const [exact, near] = [dense, factored].map((curvature) => curvature.spread(precisions));
  expect(near.occam / exact.occam).toBeCloseTo(1, 1);
  const determined = ({ variances }) => sum(variances.map((variance, i) => 1 - precisions[i] * variance));
  expect(determined(near) / determined(exact)).toBeCloseTo(1, 1);
  const slope = random.normals(precisions.length);
  const [first, second] = [dense, factored].map((curvature) => curvature.solver(precisions, 0)(slope));
  expect(dot(first, second) / (norm(first) * norm(second))).toBeGreaterThan(0.95);
});
