import { expect, test } from "vitest";
import {
  generativeExponent,
  hermite,
  informationExponent,
  optimalSpectralMethod,
  sampleThreshold,
} from "../../src/gaussian/public.ts";
import { normalQuantile } from "../../src/numeric/special.ts";
import reference from "./reference.json" with { type: "json" };

const links = {
  He3: (t) => hermite(3, t),
  He4: (t) => hermite(4, t),
  He5: (t) => hermite(5, t),
  "t^2 exp(-t^2)": (t) => t * t * Math.exp(-t * t),
};
const thresholds = Object.fromEntries(
  reference.weak_recovery_thresholds.cases.map(({ link, alpha_c }) => [link, alpha_c]),
);

test.each(reference.exponents.cases)("$link has exponents $information and $generative in any units", (entry) => {
  const link = links[entry.link];
  for (const f of link ? [link, (t) => 3e6 + 1e5 * link(t)] : [entry.link]) {
    expect([informationExponent(f), generativeExponent(f)]).toEqual([entry.information, entry.generative]);
  }
});

test("a constant has no exponents", () => {
  expect([informationExponent(() => 0.1), generativeExponent(() => 0)]).toEqual([null, null]);
});

test("thresholds of one direction match the reference", () => {
  const threshold = (link, noise) => optimalSpectralMethod(link, { noise }).threshold;
  expect(threshold("square")).toBeCloseTo(0.5, 10);
  expect(threshold("abs")).toBeCloseTo(0.5, 10);
  expect(threshold("square", 0.5)).toBeCloseTo(thresholds["z^2+0.5*N(0,1)"], 7);
  expect(threshold("square", 1)).toBeCloseTo(thresholds["z^2+N(0,1)"], 7);
  const median = normalQuantile(0.75);
  expect(threshold((t) => Number(Math.abs(t) > median))).toBeCloseTo(thresholds["1{|z|>median|z|}"], 10);
  expect(threshold(links["t^2 exp(-t^2)"])).toBeGreaterThan(1e4);
});

test("level sets, slight noise and slicing agree on a link that folds several times", () => {
  const exact = optimalSpectralMethod(links.He4).threshold;
  expect(optimalSpectralMethod(links.He4, { noise: 0.006 }).threshold / exact).toBeCloseTo(1, 1);
  expect(sampleThreshold(links.He4) / exact).toBeCloseTo(1, 1);
});

test("the best overlap matches the reference, and the formula for any filter agrees", () => {
  const method = optimalSpectralMethod("square");
  expect(method.filter(4)).toBeCloseTo(0.75, 10);
  expect(method.overlap(0.49)).toBe(0);
  for (const { alpha, overlap_sq } of reference.phase_retrieval_optimal_overlap.cases) {
    expect(method.overlap(alpha)).toBeCloseTo(overlap_sq, 7);
    expect(method.overlap(alpha, (y) => 1 - 1 / y)).toBeCloseTo(overlap_sq, 6);
    expect(method.overlap(alpha, (y) => Math.min(y, 3))).toBeLessThan(overlap_sq);
  }
});

test.each([
  ["z1*z2", (a, b) => a * b],
  ["sign(z1*z2)", (a, b) => Math.sign(a * b)],
  ["z1^2+z2^2", (a, b) => a * a + b * b],
  ["z1^2+z2^2+z3^2", (a, b, c) => a * a + b * b + c * c],
])("the threshold of %s is within a hundredth of the reference", (name, link) => {
  expect(Math.abs(sampleThreshold(link) / thresholds[name] - 1)).toBeLessThan(0.01);
});

test("a sign of three has no threshold, and a link with a trend has threshold 0", () => {
  expect(sampleThreshold((a, b, c) => Math.sign(a * b * c))).toBe(Number.POSITIVE_INFINITY);
  expect(sampleThreshold(links.He3)).toBe(0);
});
