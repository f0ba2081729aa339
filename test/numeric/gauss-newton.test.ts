import { expect, test } from "vitest";
import { cholesky, choleskySolve } from "../../src/numeric/cholesky.ts";
import { hasConverged, minimiseDamped } from "../../src/numeric/gauss-newton.ts";
import { fromRows } from "../../src/numeric/matrix.ts";
import { combineRows, gram } from "../../src/numeric/products.ts";
import { dot } from "../../src/numeric/vector.ts";

const rosenbrock = {
  evaluate(parameters) {
    const [a, b] = parameters;
    const residuals = Float64Array.of(10 * (b - a * a), 1 - a);
    const jacobian = fromRows([
      [-20 * a, 10],
      [-1, 0],
    ]);
    return { parameters, jacobian, value: dot(residuals, residuals) / 2, gradient: combineRows(jacobian, residuals) };
  },
  linearise: (point) => ({
    point,
    solver: (damping) => (vector) => choleskySolve(cholesky(gram(point.jacobian), damping), vector),
  }),
};
const start = rosenbrock.evaluate(Float64Array.of(-1.2, 1));

test.each([1, 4])("Rosenbrock's valley is solved with %s steps to a round", async (stepsPerRound) => {
  const { point, status } = await minimiseDamped(rosenbrock, start, {
    rounds: 60,
    stepsPerRound,
    damping: 1,
    isDone: (_, { value }) => value < 1e-24,
  });
  expect(status).toBe("converged");
  expect(point.parameters[0]).toBeCloseTo(1, 10);
});

test("running out of rounds counts against convergence only while they still gain", async () => {
  const result = await minimiseDamped(rosenbrock, start, { rounds: 1, damping: 1, isDone: () => false });
  expect(result).toMatchObject({ status: "step-limit", gain: start.value - result.point.value });
  expect(hasConverged(result, result.gain / 2)).toBe(false);
  expect(hasConverged(result, 2 * result.gain)).toBe(true);
});

test("an objective that turns to NaN stalls at the last good point", async () => {
  const broken = { ...rosenbrock, evaluate: (parameters) => ({ ...start, parameters, value: Number.NaN }) };
  expect(await minimiseDamped(broken, start, { rounds: 60, damping: 1, isDone: () => false })).toMatchObject({
    status: "stalled",
    point: start,
  });
});
