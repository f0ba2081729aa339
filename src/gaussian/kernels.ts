/** The kernel K(u, v) = E[σ(u·x) σ(v·x)] for standard normal x. It depends on the two lengths and the cosine. */
import { InputError } from "../numeric/errors.ts";
import { dot, norm } from "../numeric/vector.ts";
import { type Activation, type ActivationLike, toActivation } from "./activations.ts";
import { hermiteCoefficients } from "./coefficients.ts";
import { differentiateSeries } from "./hermite.ts";
import { finiteVector } from "./inputs.ts";

/** The gradient of K in u is bendFirst u + slopes v, and in v it is bendSecond v + slopes u (Price's theorem). */
export class KernelTerms {
  /** E[σ(u·x) σ(v·x)]. */
  value = 0;
  /** E[σ'(u·x) σ'(v·x)]. */
  slopes = 0;
  /** E[σ''(u·x) σ(v·x)]. */
  bendFirst = 0;
  /** E[σ(u·x) σ''(v·x)]. */
  bendSecond = 0;
}

/** Writes the terms for vectors of lengths a and b at this cosine. */
export type PairKernel = (terms: KernelTerms, a: number, b: number, cosine: number) => void;

/** The arc-cosine kernel (Cho and Saul 2009), plus the linear part of a leak. */
function leakyKernel(leak: number): PairKernel {
  const share = (1 - leak) ** 2 / (2 * Math.PI);
  return (terms, a, b, cosine) => {
    const sine = share * Math.sqrt((1 - cosine) * (1 + cosine));
    terms.slopes = leak + share * Math.acos(-cosine);
    terms.value = a * b * (sine + terms.slopes * cosine);
    terms.bendFirst = a > 0 ? (sine * b) / a : 0;
    terms.bendSecond = b > 0 ? (sine * a) / b : 0;
  };
}

const squareKernel: PairKernel = (terms, a, b, cosine) => {
  terms.value = (a * b) ** 2 * (1 + 2 * cosine * cosine);
  terms.slopes = 4 * a * b * cosine;
  terms.bendFirst = 2 * b * b;
  terms.bendSecond = 2 * a * a;
};

/** Williams (1997). */
const erfKernel: PairKernel = (terms, a, b, cosine) => {
  const inner = a * b * cosine;
  const first = 1 + 2 * a * a;
  const second = 1 + 2 * b * b;
  const root = Math.sqrt(first + second - 1 + 4 * (a * b) ** 2 * (1 - cosine) * (1 + cosine));
  terms.value = (2 / Math.PI) * Math.atan2(2 * inner, root);
  terms.slopes = 4 / (Math.PI * root);
  terms.bendFirst = (-2 * inner * terms.slopes) / first;
  terms.bendSecond = (-2 * inner * terms.slopes) / second;
};

const SERIES_ORDERS = [100, 400, 1600];

/** The Hermite coefficients of σ, σ' and σ'' at length x Z, to an order beyond which little is left. */
function expansions(sigma: Activation, length: number): Float64Array[] {
  if (length === 0) return [sigma.value, sigma.derivative, sigma.secondDerivative].map((f) => Float64Array.of(f(0)));
  let value: Float64Array = new Float64Array(0);
  for (const order of SERIES_ORDERS) {
    value = hermiteCoefficients(sigma, order + 2, { scale: length });
    if (norm(value.subarray(-10)) < 1e-8 * norm(value)) break;
  }
  const derivative = (series: Float64Array) => differentiateSeries(series).map((c) => c / length);
  // These cuts make the derivatives those of the truncated kernel.
  return [value.subarray(0, -2), derivative(value.subarray(0, -2)), derivative(derivative(value))];
}

function powerSeries(first: Float64Array, second: Float64Array, cosine: number): number {
  let total = 0;
  for (let n = Math.min(first.length, second.length) - 1; n >= 0; n--) total = total * cosine + first[n] * second[n];
  return total;
}

function seriesKernel(sigma: Activation): PairKernel {
  const known = new Map<number, Float64Array[]>();
  const at = (length: number): Float64Array[] => {
    const series = known.get(length) ?? expansions(sigma, length);
    known.set(length, series);
    return series;
  };
  return (terms, a, b, cosine) => {
    const first = at(a);
    const second = at(b);
    terms.value = powerSeries(first[0], second[0], cosine);
    terms.slopes = powerSeries(first[1], second[1], cosine);
    terms.bendFirst = powerSeries(first[2], second[0], cosine);
    terms.bendSecond = powerSeries(first[0], second[2], cosine);
  };
}

/**
 * In closed form for relu, leaky relu, abs, square and erf. Otherwise the Hermite series, which is good to 1e-13 for
 * the built-in activations at lengths up to 2, and to about 1e-6 for a caller's function with a kink.
 */
export function pairKernel(activation: ActivationLike): PairKernel {
  const sigma = toActivation(activation);
  if (sigma.leak !== null) return leakyKernel(sigma.leak);
  if (sigma.builtIn && sigma.name === "square") return squareKernel;
  return sigma.builtIn && sigma.name === "erf" ? erfKernel : seriesKernel(sigma);
}

/** Within [-1, 1] despite rounding, and 0 if a length is 0. */
export function cosineOf(inner: number, a: number, b: number): number {
  return a * b > 0 ? Math.max(-1, Math.min(1, inner / (a * b))) : 0;
}

/** K as a function of the cosine between two unit vectors. */
export function unitKernel(activation: ActivationLike): (cosine: number) => number {
  const evaluate = pairKernel(activation);
  const terms = new KernelTerms();
  return (cosine) => {
    if (!(Math.abs(cosine) <= 1 + 1e-9)) throw new InputError(`a cosine must be from -1 to 1, got ${cosine}`);
    evaluate(terms, 1, 1, cosineOf(cosine, 1, 1));
    return terms.value;
  };
}

/** K(u, v). */
export function activationKernel(activation: ActivationLike, u: ArrayLike<number>, v: ArrayLike<number>): number {
  const a = norm(finiteVector("u", u));
  const b = norm(finiteVector("v", v, u.length));
  const terms = new KernelTerms();
  pairKernel(activation)(terms, a, b, cosineOf(dot(u, v), a, b));
  return terms.value;
}
