import { normalQuantile } from "../numeric/special.ts";

const LARGEST_EXACT_MEAN = 200;
const MOST_TERMS = 100_000;

/** The least count whose cumulative negative binomial probability reaches `probability`. */
export function countQuantile(mean: number, dispersion: number, probability: number): number {
  if (mean > LARGEST_EXACT_MEAN) {
    // Wilson and Hilferty's cube root of the gamma law with the same mean and variance.
    const ninth = (1 / mean + dispersion) / 9;
    return Math.round(mean * Math.max(0, 1 - ninth + normalQuantile(probability) * Math.sqrt(ninth)) ** 3);
  }
  const ratio = mean / (1 + dispersion * mean);
  let term = Math.exp(-Math.log1p(dispersion * mean) / dispersion);
  let cumulative = term;
  let count = 0;
  while (cumulative < probability && count < MOST_TERMS) {
    term *= (ratio * (1 + dispersion * count)) / (count + 1);
    cumulative += term;
    count++;
  }
  return count;
}
