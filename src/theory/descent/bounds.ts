import { requireOptions } from "../../gaussian/inputs.ts";
import { requireBetween, requirePositive, requireProbability } from "../../numeric/ranges.ts";
import { erf, erfinv } from "../../numeric/special.ts";
import { checkSchedule, type Schedule } from "./noisy-descent.ts";

export interface DescentBound extends Schedule {
  /** B: at least sqrt(E|∇h|²) at every step. */
  readonly gradientNorm: number;
}

/** η B / s: how far an error in the answers moves a step, in units of its noise. */
function leverage(setting: DescentBound): number {
  checkSchedule(setting);
  const { stepSize, gradientNorm, noise } = setting;
  return (stepSize * requirePositive("gradientNorm", gradientNorm)) / requirePositive("noise", noise);
}

/** The most that the chance can be of descent and its simulation parting, with answers this accurate. */
export function partingBound(setting: DescentBound & { readonly tolerance: number }): number {
  const eachStep = erf((leverage(setting) * requireBetween("tolerance", setting.tolerance, 0)) / Math.SQRT2);
  return -Math.expm1(setting.steps * Math.log1p(-eachStep));
}

/** The largest tolerance at which `partingBound` is at most `failure`. */
export function simulationTolerance(setting: DescentBound & { readonly failure: number }): number {
  const eachStep = -Math.expm1(
    Math.log1p(-requireProbability("failure", requireOptions(setting).failure)) / setting.steps,
  );
  return (Math.SQRT2 * erfinv(eachStep)) / leverage(setting);
}

/**
 * The most accuracy that sign(h) can have after noisy descent, averaged over `size` parities. Here B need only
 * bound the root mean square of the gradient norms in the run whose labels are all 0.
 */
export function parityAccuracyBound(setting: DescentBound & { readonly size: number }): number {
  const size = requireBetween("size", requireOptions(setting).size, 1);
  return Math.min(1, 0.5 + (0.5 + leverage(setting) * Math.sqrt(setting.steps)) / Math.sqrt(size));
}
