/** Negative binomial counts with a log link. */
import type { CountLaw } from "../../model/laws.ts";
import { logGamma } from "../../numeric/special.ts";
import type { Family } from "./family.ts";

/** Small enough to be Poisson, large enough for the normaliser's log gammas to keep their digits. */
export const LEAST_DISPERSION = 1e-6;

const meanAt = ({ logMean }: CountLaw, head: number): number => Math.exp(Math.max(-100, Math.min(100, logMean + head)));

export const count: Family<CountLaw> = {
  priors: () => [{ weights: 1, intercept: 0.03 }],
  factors: () => [{ first: 0, span: 1 }],

  loss(law, { count: rows, y, weights, heads, slopes, factors }) {
    const { dispersion, logMean } = law;
    let loss = 0;
    for (let i = 0; i < rows; i++) {
      const mean = meanAt(law, heads[i]);
      const inflation = 1 + dispersion * mean;
      loss +=
        weights[i] *
        ((y[i] + 1 / dispersion) * Math.log1p(dispersion * mean) - y[i] * Math.min(100, logMean + heads[i]));
      slopes[i] = (weights[i] * (mean - y[i])) / inflation;
      if (factors) factors[i] = Math.sqrt((weights[i] * mean) / inflation);
    }
    return loss;
  },

  normaliser({ dispersion }, { y, weights }) {
    const size = 1 / dispersion;
    const atZero = logGamma(size);
    return y.reduce(
      (total, value, i) =>
        total + weights[i] * (atZero + logGamma(value + 1) - logGamma(value + size) + value * Math.log(size)),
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
      excess += trust * ((y[i] - mean) ** 2 / (1 - Math.min(0.8, spent)) - mean);
      reference += trust * mean * mean;
    }
    return { ...law, dispersion: Math.max(LEAST_DISPERSION, Math.min(1e3, excess / reference)) };
  },

  residuals: (law, { y, heads }) => [
    y.map((value, i) => {
      const mean = meanAt(law, heads.data[i]);
      return (value - mean) / Math.sqrt(mean * (1 + law.dispersion * mean));
    }),
  ],
};
