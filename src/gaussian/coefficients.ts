/** Hermite coefficients of activations. */

import { InputError } from "../numeric/errors.ts";
import { normalCdf, normalDensity } from "../numeric/special.ts";
import { type Activation, type ActivationLike, toActivation } from "./activations.ts";
import { expandInHermite, fillHermite, requireOrder } from "./hermite.ts";
import { requireOptions } from "./inputs.ts";
import { gaussianMean, type RuleOptions } from "./quadrature.ts";

/** The function t -> σ(scale t + bias). */
export interface Placement {
  readonly scale?: number;
  readonly bias?: number;
}

function ruleFor({ kinks, builtIn }: Activation, scale: number, bias: number): RuleOptions {
  if (!Number.isFinite(scale + bias)) throw new InputError(`scale and bias must be finite, got ${scale} and ${bias}`);
  const known = builtIn || kinks.length > 0;
  return { kinks: known ? kinks.map((kink) => (kink - bias) / scale) : undefined, sharpness: Math.abs(scale) };
}

/** The second derivative is a point mass at the kink, so c_n follows from h_(n-2) there. */
function leakyCoefficients(leak: number, order: number, scale: number, bias: number): Float64Array {
  const kink = -bias / scale;
  const meanSlope = leak + (1 - leak) * normalCdf(bias / Math.abs(scale));
  const mass = (1 - leak) * Math.abs(scale) * normalDensity(kink);
  const atKink = fillHermite(new Float64Array(order + 1), kink, mass);
  return atKink.map((_, n) => {
    if (n < 2) return n === 0 ? mass + bias * meanSlope : scale * meanSlope;
    return atKink[n - 2] / Math.sqrt(n * (n - 1)) + 0;
  });
}

/**
 * c_n = E[σ(scale Z + bias) h_n(Z)] for n = 0 to `order`, to about 1e-15.
 * Coefficients that vanish by symmetry are exactly 0.
 */
export function hermiteCoefficients(activation: ActivationLike, order: number, options: Placement = {}): Float64Array {
  const { scale = 1, bias = 0 } = requireOptions(options);
  const sigma = toActivation(activation);
  const { leak, symmetry } = sigma;
  const rule = ruleFor(sigma, scale, bias);
  const zeros = new Float64Array(requireOrder(order) + 1);
  if (scale === 0) return zeros.fill(sigma.value(bias), 0, 1);
  if (leak !== null) return leakyCoefficients(leak, order, scale, bias);
  if (sigma.builtIn && sigma.name === "square") {
    return zeros.map((_, n) => [scale * scale + bias * bias, 2 * scale * bias, Math.SQRT2 * scale * scale][n] ?? 0);
  }
  const coefficients = expandInHermite((t) => sigma.value(scale * t + bias), order, rule);
  if (!symmetry || bias !== 0) return coefficients;
  const fixed = [symmetry.offset / 2, (scale * symmetry.slope) / 2];
  return coefficients.map((value, n) => ((-1) ** n === symmetry.parity ? value : (fixed[n] ?? 0)));
}

/** E[σ(scale Z + bias)²], the sum of all the squared coefficients. */
export function secondMoment(activation: ActivationLike, options: Placement = {}): number {
  const { scale = 1, bias = 0 } = requireOptions(options);
  const sigma = toActivation(activation);
  return gaussianMean((t) => sigma.value(scale * t + bias) ** 2, ruleFor(sigma, scale, bias));
}
