import { describe, expect, test } from "vitest";
import {
  ACTIVATION_NAMES,
  activationKernel,
  expectedDerivative,
  expectedGradient,
  expectedHessian,
  populationRisk,
  riskByOrder,
  toActivation,
  unitKernel,
} from "../../src/gaussian/public.ts";
import { toRows } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { sum } from "../../src/numeric/vector.ts";
import reference from "./reference.json" with { type: "json" };

const networks = (entry) => [
  { weights: entry.student_w, outputs: entry.student_a },
  { weights: entry.teacher_w, outputs: entry.teacher_a },
];

describe.each(ACTIVATION_NAMES)("%s", (name) => {
  const key = name.replace("-", "_");

  test("the kernel and the risk match 50-digit values", () => {
    const kernel = unitKernel(name);
    for (const [i, rho] of reference.kernels.rho.entries())
      expect(kernel(rho)).toBeCloseTo(reference.kernels.values[key][i], 13);
    for (const entry of reference.population_risks.cases) {
      expect(populationRisk(name, ...networks(entry)).value).toBeCloseTo(entry.risk[key], 12);
    }
  });

  test("the gradient matches differences, and the orders sum to the risk", () => {
    const random = new Random(3);
    const student = { weights: toRows(random.normalMatrix(3, 2)), outputs: [0.7, -1.1, 0.4] };
    const teacher = { weights: random.normalMatrix(2, 2) };
    const { value, gradient } = populationRisk(name, student, teacher);
    const slope = (values, i) => {
      const [up, down] = [1e-5, -2e-5].map((step) => {
        values[i] += step;
        return populationRisk(name, student, teacher).value;
      });
      values[i] += 1e-5;
      return (up - down) / 2e-5;
    };
    expect(gradient.weights[1][0]).toBeCloseTo(slope(student.weights[1], 0), 7);
    expect(gradient.outputs[1]).toBeCloseTo(slope(student.outputs, 1), 7);
    expect(sum(riskByOrder(name, student, teacher, 300)) / value).toBeCloseTo(1, 3);
  });
});

test.each(["relu", "erf", "square"])("the %s kernel holds for any lengths, in closed form and as a series", (name) => {
  const { u, v, values } = reference.kernels_non_unit;
  expect(activationKernel(name, u, v)).toBeCloseTo(values[name], 13);
  expect(activationKernel(toActivation(name).value, u, v)).toBeCloseTo(values[name], 10);
});

test("each order's part is c_n² times the distance between tensors", () => {
  const c = reference.hermite_coefficients.values.relu;
  for (const entry of reference.population_risks.cases) {
    const parts = riskByOrder("relu", ...networks(entry), 6);
    for (const [n, distance] of entry.f_n_0_to_6.entries()) expect(parts[n]).toBeCloseTo(c[n] ** 2 * distance, 13);
  }
});

test("empty students and zero weights are allowed; mismatched shapes are refused", () => {
  const teacher = { weights: [[1, 0]] };
  expect(populationRisk("relu", { weights: [] }, teacher).value).toBeCloseTo(0.5, 14);
  const slope = reference.hermite_coefficients.values.tanh[1];
  expect(populationRisk("tanh", { weights: [[0, 0]] }, teacher).gradient.weights[0][0]).toBeCloseTo(-2 * slope, 13);
  expect(() => populationRisk("relu", { weights: [[1]] }, teacher)).toThrow(/1 inputs and the teacher 2/);
  expect(() => populationRisk("relu", { weights: [[1, 0], [1]] }, teacher)).toThrow(/student.weights\[1\] must have 2/);
  expect(() => populationRisk("relu", { weights: [[1, Number.NaN]] }, teacher)).toThrow(/finite/);
});

test("mean derivatives match closed forms, wherever a kink lies", () => {
  const relu = (t) => Math.max(t, 0);
  const functions = [
    (t) => t ** 4,
    Math.sin,
    Math.cos,
    (t) => Math.exp(t / 2),
    "relu",
    (t) => (t * t - 1) ** 2,
    (t) => (relu(t) - 1 / Math.sqrt(2 * Math.PI)) ** 2,
    (t) => (Math.cos(t) - Math.exp(-0.5)) ** 2,
    (t) => (t * Math.exp(-t * t)) ** 2,
  ];
  for (const [i, { order, value }] of reference.stein.cases.entries())
    expect(expectedDerivative(functions[i], order)).toBeCloseTo(value, 12);
  expect(expectedDerivative((t) => relu(t - 0.2501), 2)).toBeCloseTo(
    Math.exp(-(0.2501 ** 2) / 2) / Math.sqrt(2 * Math.PI),
    11,
  );
});

test("samples give the mean gradient and Hessian, despite a large offset and slope", () => {
  const x = toRows(new Random(5).normalMatrix(50000, 3));
  const y = x.map(([a, b, c]) => 1000 + 5 * c + a * b + Math.sin(a));
  for (const [j, truth] of [Math.exp(-0.5), 0, 5].entries())
    expect(Math.abs(expectedGradient({ x, y })[j] - truth)).toBeLessThan(0.13);
  const hessian = expectedHessian({ x, y }).flat();
  for (const [j, truth] of [0, 1, 0, 1, 0, 0, 0, 0, 0].entries())
    expect(Math.abs(hessian[j] - truth)).toBeLessThan(0.06);
});
