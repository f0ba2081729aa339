/** The Student law is only a weighting. For predicting, the noise e gets its residuals' own distribution. */

import * as v from "valibot";
import { finite } from "../numeric/schemas.ts";
import { normalCdf, normalQuantile } from "../numeric/special.ts";
import { mean, quantiles, variance } from "../numeric/statistics.ts";
import { pick, range } from "../numeric/vector.ts";
import { type ContinuousLaw, noiseOf, spreadsOf } from "./continuous-form.ts";
import type { Fitted } from "./family.ts";

/** The distribution of e, from held-out residuals. */
export const noiseSchema = v.object({
  /** Equally likely values that stand for e in a conditional mean. */
  atoms: v.pipe(v.array(finite), v.minLength(1)),
  /** Quantiles at evenly spaced normal scores from -QUANTILE_REACH to QUANTILE_REACH. */
  quantiles: v.pipe(v.array(finite), v.minLength(2)),
});

export type Noise = v.InferOutput<typeof noiseSchema>;

const QUANTILE_REACH = 3.5;
const QUANTILE_COUNT = 29;
const ATOM_COUNT = 40;

/** At evenly spaced normal scores. */
export function noiseQuantiles(values: Float64Array, weights: Float64Array | null): number[] {
  const scores = range(QUANTILE_COUNT).map((i) => QUANTILE_REACH * ((2 * i) / (QUANTILE_COUNT - 1) - 1));
  // Past the most extreme residual, the tails go on as a normal law's would.
  const edge = -normalQuantile(1 / (values.length + 2));
  const held = scores.map((score) => Math.max(-edge, Math.min(edge, score)));
  const found = quantiles(values, held.map(normalCdf), weights);
  const middle = found[QUANTILE_COUNT >> 1];
  return found.map((value, i) => (held[i] === scores[i] ? value : middle + ((value - middle) * scores[i]) / held[i]));
}

export function noiseFrom(law: ContinuousLaw, fitted: Fitted, inflation: number): Noise {
  const noise = noiseOf(law, fitted);
  const used = range(noise.values.length).filter((i) => noise.weights[i] > 0);
  const values = pick(noise.values, used).map((e) => e * inflation);
  const weights = pick(noise.weights, used);
  const unequal = weights.some((weight) => weight !== 1) ? weights : null;
  const grid = noiseQuantiles(values, unequal);
  if (law.logarithmic || law.hurdle !== null) {
    return {
      quantiles: grid,
      atoms: quantiles(
        values,
        range(ATOM_COUNT).map((i) => (i + 0.5) / ATOM_COUNT),
        unequal,
      ),
    };
  }
  // The mean of e matters as far as the spread carries it, and gross outliers have no say in it.
  const [low, high] = [grid[(QUANTILE_COUNT >> 1) - 8], grid[(QUANTILE_COUNT >> 1) + 8]];
  const reach = Math.max(6 * (high - low), law.degrees > 100 ? Number.POSITIVE_INFINITY : 0);
  const spreads = spreadsOf(law, fitted.heads);
  const say = weights.map((weight, i) =>
    values[i] < low - reach || values[i] > high + reach ? 0 : weight * spreads[used[i]],
  );
  const centre = mean(values, say);
  // Where the mean could be chance, the location is the better estimate of it.
  const chance = variance(values, say) / values.length;
  return { quantiles: grid, atoms: [centre * Math.max(0, 1 - chance / (centre * centre + 1e-300))] };
}

/** Between the stored quantiles, and beyond them, e is linear in the normal score. */
export function noiseQuantile({ quantiles }: Pick<Noise, "quantiles">, probability: number): number {
  const last = quantiles.length - 1;
  const position = (last * (normalQuantile(probability) + QUANTILE_REACH)) / (2 * QUANTILE_REACH);
  const index = Math.max(0, Math.min(last - 1, Math.floor(position)));
  return quantiles[index] + (position - index) * (quantiles[index + 1] - quantiles[index]);
}
