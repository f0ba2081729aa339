/** Links beyond the reference tables, on seeds that were not used to develop the estimator. */
import type { Simulation } from "../../test/support/simulate.ts";

export const FRESH_SEED = 8000;

const softplus = (t: number): number => Math.log1p(Math.exp(t));

export const LINKS: Record<string, Simulation & { directions: number }> = {
  "atan(2a)": { directions: 1, response: ([a], random) => Math.atan(2 * a) + 0.4 * random.normal() },
  "a exp(-a²/2)": {
    directions: 1,
    inputs: "uniform",
    response: ([a], random) => a * Math.exp((-a * a) / 2) + 0.15 * random.normal(),
  },
  "log(1 + a²)": {
    directions: 1,
    inputs: "correlated",
    response: ([a], random) => Math.log1p(a * a) + 0.3 * random.normal(),
  },
  "sqrt(a² + 2b²)": {
    directions: 2,
    response: ([a, b], random) => Math.hypot(a, Math.SQRT2 * b) + 0.2 * random.normal(),
  },
  "a cos(b)": { directions: 2, response: ([a, b], random) => a * Math.cos(b) + 0.25 * random.normal() },
  "softplus(2a) - b²/2": {
    directions: 2,
    inputs: "skewed",
    response: ([a, b], random) => softplus(2 * a) - (b * b) / 2 + 0.4 * random.normal(),
  },
  "min(a, |b|)": {
    directions: 2,
    inputs: "correlated",
    response: ([a, b], random) => Math.min(a, Math.abs(b)) + 0.15 * random.normal(),
  },
  "tanh(a) + softplus(b) e": {
    directions: 2,
    response: ([a, b], random) => Math.tanh(a) + 0.4 * softplus(1.5 * b) * random.normal(),
  },
  "ab + sin(c)": { directions: 3, response: ([a, b, c], random) => a * b + Math.sin(c) + 0.3 * random.normal() },
  "a/(1 + b²) + |c|": {
    directions: 3,
    inputs: "uniform",
    response: ([a, b, c], random) => a / (1 + b * b) + Math.abs(c) + 0.15 * random.normal(),
  },
  "exp(-|a|)": {
    directions: 1,
    inputs: "skewed",
    response: ([a], random) => Math.exp(-Math.abs(a)) + 0.1 * random.normal(),
  },
  "sin(a + b²/2)": { directions: 2, response: ([a, b], random) => Math.sin(a + (b * b) / 2) + 0.2 * random.normal() },
  "atan(ab)": {
    directions: 2,
    inputs: "uniform",
    response: ([a, b], random) => Math.atan(a * b) + 0.2 * random.normal(),
  },
  "softplus(a) tanh(b)": {
    directions: 2,
    inputs: "correlated",
    response: ([a, b], random) => softplus(a) * Math.tanh(b) + 0.1 * random.normal(),
  },
  "a + sqrt(1 + b² + c²)": {
    directions: 3,
    response: ([a, b, c], random) => a + Math.hypot(1, b, c) + 0.15 * random.normal(),
  },
};
