/** The orthonormal Hermite basis h_n = He_n / sqrt(n!) of functions of a standard normal variable. */

import { InputError, requireInteger } from "../numeric/errors.ts";
import { range } from "../numeric/vector.ts";
import { finiteVector } from "./inputs.ts";
import { normalRule, type RealFunction, type RuleOptions } from "./quadrature.ts";

const HIGHEST_ORDER = 5000;
const ROOTS = Float64Array.from({ length: HIGHEST_ORDER + 1 }, (_, n) => Math.sqrt(n));

export function requireOrder(order: number): number {
  return requireInteger("the Hermite order", order, 0, HIGHEST_ORDER);
}

/** Fills `values` with factor x h_0(t), factor x h_1(t), and so on. */
export function fillHermite(values: Float64Array, t: number, factor = 1): Float64Array {
  let previous = 0;
  let value = factor;
  values[0] = value;
  for (let n = 1; n < values.length; n++) {
    const next = (t * value - ROOTS[n - 1] * previous) / ROOTS[n];
    previous = value;
    value = next;
    values[n] = value;
  }
  return values;
}

function requireNumber(t: number): number {
  if (typeof t === "number") return t;
  throw new InputError(`t must be a number, got a value of type ${typeof t}`);
}

/** h_order(t). */
export function hermite(order: number, t: number): number {
  return fillHermite(new Float64Array(requireOrder(order) + 1), requireNumber(t))[order];
}

/** sqrt(order!), which turns h_order into He_order. */
export function hermiteNorm(order: number): number {
  return Math.sqrt(range(order).reduce((product, i) => product * (i + 1), 1));
}

/** The sum of coefficients[n] h_n(t), by Clenshaw's recurrence. */
export function hermiteSeries(coefficients: ArrayLike<number>, t: number): number {
  finiteVector("the coefficients", coefficients);
  requireNumber(t);
  let next = 0;
  let total = 0;
  for (let n = coefficients.length - 1; n >= 0; n--) {
    const root = Math.sqrt(n + 1);
    const value = coefficients[n] + (t * total) / root - (next * root) / Math.sqrt(n + 2);
    next = total;
    total = value;
  }
  return total;
}

/** c_n = E[f(Z) h_n(Z)] for n = 0 to `order`, by quadrature. */
export function expandInHermite(f: RealFunction, order: number, options: RuleOptions = {}): Float64Array {
  const coefficients = new Float64Array(requireOrder(order) + 1);
  const terms = new Float64Array(order + 1);
  // h_n oscillates with frequency sqrt(n).
  const { nodes, weights } = normalRule(f, {
    ...options,
    sharpness: Math.max(options.sharpness ?? 1, ROOTS[order] / 6),
  });
  nodes.forEach((node, i) => {
    const value = f(node);
    if (!Number.isFinite(value)) throw new InputError(`the function must be finite, but gives ${value} at ${node}`);
    fillHermite(terms, node, weights[i] * value);
    for (let n = 0; n <= order; n++) coefficients[n] += terms[n];
  });
  return coefficients;
}

/** The coefficients of f', given those of f: one fewer. */
export function differentiateSeries(coefficients: Float64Array): Float64Array {
  return coefficients.subarray(1).map((value, n) => value * ROOTS[n + 1]);
}
