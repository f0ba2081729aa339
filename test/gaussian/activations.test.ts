import { describe, expect, test } from "vitest";
import { ACTIVATION_NAMES, toActivation } from "../../src/gaussian/activations.ts";
import { hermiteCoefficients, secondMoment } from "../../src/gaussian/coefficients.ts";
import { differentiateSeries, expandInHermite, hermite, hermiteSeries } from "../../src/gaussian/hermite.ts";
import { withWorkspace } from "../../src/kernel/workspace.ts";
import { InputError } from "../../src/numeric/errors.ts";
import { addScaled, largestMagnitude } from "../../src/numeric/vector.ts";
import reference from "./reference.json" with { type: "json" };

const gap = (a, b) => largestMagnitude(addScaled(Float64Array.from(a), b, -1));
const grid = [0, 1e-9, -800, 800, 1e9, -1e9, ...Array.from({ length: 2001 }, (_, i) => (i - 1000.3) / 47)];

describe.each(ACTIVATION_NAMES)("%s", (name) => {
  const sigma = toActivation(name);
  const key = name.replace("-", "_");

  test("the SIMD form equals the scalar one, in place, and stops at the count", () => {
    withWorkspace(3 * grid.length, (space) => {
      const values = space.copy([...grid, 7]);
      const slopes = space.doubles(grid.length);
      sigma.fill(space.kernel, values, values, slopes, grid.length);
      const scaled = (errors) => largestMagnitude(errors.map((error, i) => error / Math.max(1, Math.abs(grid[i]))));
      expect(scaled(grid.map((t, i) => values[i] - sigma.value(t)))).toBeLessThan(1e-15);
      expect(scaled(grid.map((t, i) => slopes[i] - sigma.derivative(t)))).toBeLessThan(1e-15);
      expect(values[grid.length]).toBe(7);
    });
  });

  test("as a caller's function it has the same derivatives, symmetry and coefficients", () => {
    const own = toActivation({ value: sigma.value, kinks: sigma.kinks });
    for (const t of [-2.1, -0.3, 0.02, 1.4]) {
      expect(own.derivative(t)).toBeCloseTo(sigma.derivative(t), 10);
      expect(own.secondDerivative(t)).toBeCloseTo(sigma.secondDerivative(t), 7);
    }
    expect(own.homogeneity).toBe(sigma.homogeneity);
    expect(gap(Object.values(own.symmetry), Object.values(sigma.symmetry))).toBeLessThan(1e-14);
    const placement = { scale: -1.7, bias: 0.43 };
    expect(gap(hermiteCoefficients(own, 60, placement), hermiteCoefficients(name, 60, placement))).toBeLessThan(1e-14);
  });

  test("coefficients and second moment match 50-digit values, with exact zeros", () => {
    const expected = reference.hermite_coefficients.values[key];
    const found = Array.from(hermiteCoefficients(name, 12));
    expect(gap(found, expected)).toBeLessThan(2e-15);
    expect(found.map((c) => c === 0)).toEqual(expected.map((c) => c === 0));
    expect(secondMoment(name)).toBeCloseTo(reference.second_moments.values[key], 14);
  });
});

test("softplus differentiates to sigmoid up to order 400", () => {
  const derivative = differentiateSeries(hermiteCoefficients("softplus", 400));
  expect(gap(derivative, hermiteCoefficients("sigmoid", 399))).toBeLessThan(1e-14);
});

test("the basis is orthonormal, and a series sums it", () => {
  expect(hermite(4, 2)).toBeCloseTo((16 - 24 + 3) / Math.sqrt(24), 14);
  const coefficients = [0.3, -1, 0, 2, 0.5, 0, 0];
  expect(
    gap(
      expandInHermite((t) => hermiteSeries(coefficients, t), 6),
      coefficients,
    ),
  ).toBeLessThan(1e-14);
});

test("names are forgiving, survive a round trip, and are refused clearly", () => {
  expect(toActivation(" Leaky_ReLU").name).toBe("leaky-relu");
  expect(toActivation(toActivation("leaky relu:0.2").name).value(-1)).toBe(-0.2);
  expect(() => toActivation("rleu")).toThrow(/one of relu, leaky-relu/);
  for (const bad of ["leaky-relu:1", "leaky-relu:", "tanh:2", Math.log, null]) {
    expect(() => toActivation(bad)).toThrow(InputError);
  }
});
