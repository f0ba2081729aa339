import erf from "@stdlib/math-base-special-erf";
import erfc from "@stdlib/math-base-special-erfc";
import erfcinv from "@stdlib/math-base-special-erfcinv";
import erfinv from "@stdlib/math-base-special-erfinv";
import gammainc from "@stdlib/math-base-special-gammainc";
import gammaln from "@stdlib/math-base-special-gammaln";

export { erf, erfinv, gammaln as logGamma };

export function normalDensity(x: number): number {
  return Math.exp(-0.5 * x * x) / Math.sqrt(2 * Math.PI);
}

export function normalCdf(x: number): number {
  return 0.5 * erfc(-x / Math.SQRT2);
}

export function normalQuantile(probability: number): number {
  return -Math.SQRT2 * erfcinv(2 * probability);
}

/** P(X > statistic) for a chi-square X. */
export function chiSquareTail(statistic: number, degrees: number): number {
  return statistic > 0 ? gammainc(statistic / 2, degrees / 2, true, true) : 1;
}
