/** The two exponents that decide how hard a link function y = f(w·x) is to learn. */
import { InputError } from "../numeric/errors.ts";
import { dot, range } from "../numeric/vector.ts";
import { type ActivationLike, toActivation } from "./activations.ts";
import { fillHermite } from "./hermite.ts";
import { normalRule, type RealFunction, type Rule } from "./quadrature.ts";

const HIGHEST_EXPONENT = 24;
/** A coefficient below this share of the standard deviation is quadrature error. */
const NEGLIGIBLE = 1e-8;

export interface TabulatedLink extends Rule {
  readonly link: RealFunction;
  /** At the rule's nodes. */
  readonly values: Float64Array;
  readonly centre: number;
  readonly deviation: number;
}

export function tabulateLink(given: ActivationLike, sharpness?: number): TabulatedLink {
  const link = toActivation(given).value;
  const rule = normalRule(link, { sharpness });
  const values = rule.nodes.map(link);
  const centre = dot(rule.weights, values);
  const deviation = Math.sqrt(rule.weights.reduce((total, weight, i) => total + weight * (values[i] - centre) ** 2, 0));
  if (!Number.isFinite(deviation)) throw new InputError("the link function must be finite from -16 to 16");
  return { ...rule, link, values, centre, deviation };
}

/** The least order at which one of these functions of the standardised label has a coefficient. */
function lowestOrder(link: ActivationLike, filters: readonly RealFunction[], sharpness: number): number | null {
  const { nodes, weights, values, centre, deviation } = tabulateLink(link, sharpness);
  if (!(deviation > 1e-13 * Math.abs(centre))) return null;
  const sums = filters.map(() => new Float64Array(HIGHEST_EXPONENT + 1));
  const terms = new Float64Array(HIGHEST_EXPONENT + 1);
  nodes.forEach((node, i) => {
    fillHermite(terms, node, weights[i]);
    filters.forEach((filter, j) => {
      const filtered = filter((values[i] - centre) / deviation);
      for (let n = 1; n < terms.length; n++) sums[j][n] += filtered * terms[n];
    });
  });
  return range(terms.length).find((n) => sums.some((sum) => Math.abs(sum[n]) > NEGLIGIBLE)) ?? null;
}

/**
 * The least n >= 1 with E[f(Z) h_n(Z)] ≠ 0, or null if there is none up to 24. Online SGD needs about
 * d^max(1, n - 1) samples (Ben Arous, Gheissari and Jagannath 2021).
 */
export function informationExponent(link: ActivationLike): number | null {
  return lowestOrder(link, [(y) => y], 1);
}

/**
 * The least information exponent of any function of the label, or null if there is none up to 24. Statistical
 * queries need about d^max(1, n / 2) samples (Damian, Pillaud-Vivien, Lee and Bruna 2024).
 */
export function generativeExponent(link: ActivationLike): number | null {
  // Smooth filters keep the quadrature exact, where bins of the label would not.
  const waves = range(12).map((j) => (y: number) => Math.cos((j + 1) * (Math.atan(y) + Math.PI / 2)));
  return lowestOrder(link, [(y) => y, ...waves], 32);
}
