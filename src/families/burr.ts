/**
 * The logarithm of Burr's law: P(V > v) = (1 + exp(v))^(-1 / shape). Shape 1 is the logistic law, and near 0 it is the
 * logarithm of Weibull's. The loss is convex and grows only linearly, so an outlier has a bounded say.
 */

import { exp, log, log1p } from "../numeric/portable.ts";
import { normalDensity, normalQuantile } from "../numeric/special.ts";

export const SHAPES = [0.02, 0.25, 0.55, 1, 1.8];

/** Minus the log likelihood of one row, and its derivatives in e. */
interface Terms {
  readonly loss: number;
  readonly slope: number;
  readonly curvature: number;
}

/** V as noise e with median 0 and a normal law's quartile range. Where `event` is 0, the noise is only known to exceed e. */
export interface BurrNoise {
  readonly name: string;
  quantile(probability: number): number;
  termsAt(e: number, event: number): Terms;
  /** The row's normal score, or the one expected beyond it. */
  normalScoreAt(e: number, event: number): number;
}

const NORMAL_QUARTILE_RANGE = 1.349;
const LEAST_TAIL = 1e-9;

export function burrNoise(shape: number): BurrNoise {
  const rawQuantile = (probability: number): number => log(exp(-shape * log1p(-probability)) - 1);
  const median = rawQuantile(0.5);
  const width = (rawQuantile(0.75) - rawQuantile(0.25)) / NORMAL_QUARTILE_RANGE;
  const logUnit = log(shape / width);
  const termsAt = (e: number, event: number): Terms => {
    const value = median + width * e;
    const small = exp(-Math.abs(value));
    const power = 1 / shape + event;
    return {
      loss: power * (Math.max(0, value) + log1p(small)) + event * (logUnit - value),
      slope: width * ((power * (value > 0 ? 1 : small)) / (1 + small) - event),
      curvature: (width * width * power * small) / (1 + small) ** 2,
    };
  };
  return {
    name: shape < 0.3 ? "near-Weibull" : "near-logistic",
    quantile: (probability) => (rawQuantile(probability) - median) / width,
    termsAt,
    normalScoreAt(e, event) {
      const survival = Math.max(LEAST_TAIL, Math.min(1 - LEAST_TAIL, exp(-termsAt(e, 0).loss)));
      const score = -normalQuantile(survival);
      return event ? score : normalDensity(score) / survival;
    },
  };
}
