/** Negative binomial counts with a log link. */

import type { CountLaw } from "../model/laws.ts";
import { exp, log, log1p } from "../numeric/portable.ts";
import { logGamma } from "../numeric/special.ts";
import type { Family } from "./family.ts";

/** Small enough to be Poisson, large enough for the normaliser's log gammas to keep their digits. */
export const LEAST_DISPERSION = 1e-6;

const meanAt = ({ logMean }: CountLaw, head: number): number => exp(Math.max(-100, Math.min(100, logMean + head)));

/** The law was chosen on a sample, and a later row need not be a count. */
const countOf = ({ unit }: CountLaw, y: number): number => Math.max(0, Math.round(y / unit));

export const count: Family<CountLaw> = {
  priors: () => [{ weights: 1, intercept: 0.03 }],
  factors: () => [{ first: 0, span: 1 }],

  loss(law, { count: rows, y, weights, heads, slopes, factors }) {
    const { dispersion, logMean } = law;
    let loss = 0;
    for (let i = 0; i < rows; i++) {
      const mean = meanAt(law, heads[i]);
      const seen = countOf(law, y[i]);
      const inflation = 1 + dispersion * mean;
      loss +=
        weights[i] * ((seen + 1 / dispersion) * log1p(dispersion * mean) - seen * Math.min(100, logMean + heads[i]));
      slopes[i] = (weights[i] * (mean - seen)) / inflation;
      if (factors) factors[i] = Math.sqrt((weights[i] * mean) / inflation);
    }
    return loss;
  },

  normaliser(law, { y, weights }) {
    const size = 1 / law.dispersion;
    const atZero = logGamma(size) + log(law.unit);
    return y
      .map((value) => countOf(law, value))
      .reduce(
        (total, value, i) =>
          total + weights[i] * (atZero + logGamma(value + 1) - logGamma(value + size) + value * log(size)),
        0,
      );
  },

  retune(law, { y, weights, heads }, spent) {
    // One step towards the dispersion at which squared residuals match their variance.
    let excess = 0;
    let reference = 0;
    for (let i = 0; i < y.length; i++) {
      const mean = meanAt(law, heads.data[i]);
      const trust = weights[i] / (1 + law.dispersion * mean) ** 2;
      excess += trust * ((countOf(law, y[i]) - mean) ** 2 / (1 - Math.min(0.8, spent)) - mean);
      reference += trust * mean * mean;
    }
    return { ...law, dispersion: Math.max(LEAST_DISPERSION, Math.min(1e3, excess / reference)) };
  },

  residuals: (law, { y, heads }) => [
    y.map((value, i) => {
      const mean = meanAt(law, heads.data[i]);
      return (countOf(law, value) - mean) / Math.sqrt(mean * (1 + law.dispersion * mean));
    }),
  ],
};
