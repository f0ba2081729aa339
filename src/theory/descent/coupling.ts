/** Total variation, and couplings that make two draws equal as often as it allows. */
import { finiteVector, requireMethods, requireRandom } from "../../gaussian/inputs.ts";
import { InputError, requireInteger } from "../../numeric/errors.ts";
import type { Random } from "../../numeric/random.ts";
import { requireBetween, requirePositive } from "../../numeric/ranges.ts";
import { erf } from "../../numeric/special.ts";
import { addScaled, dot, sum } from "../../numeric/vector.ts";

export interface Distribution<T> {
  sample(random: Random): T;
  /** A normalised density or probability. Two distributions that are compared must use the same base measure. */
  density(value: T): number;
}

export interface Coupled<T> {
  readonly first: T;
  readonly second: T;
  readonly equal: boolean;
}

/** A call needs more draws than this with probability below 4e-8. */
const MOST_DRAWS = 1e7;

function requireProbabilities(probabilities: ArrayLike<number>): void {
  for (const value of finiteVector("the probabilities", probabilities)) requireBetween("a probability", value, 0, 1);
  const total = sum(probabilities);
  if (Math.abs(total - 1) > 1e-9) throw new InputError(`probabilities must sum to 1, got ${total}`);
}

function requireDistributions<T>(first: Distribution<T>, second: Distribution<T>, random: Random): void {
  for (const given of [first, second])
    requireMethods("a distribution", given, ["sample", "density"], "{ sample, density }");
  requireRandom(random);
}

/** The distribution on 0, 1, 2, ... with these probabilities. */
export function discreteDistribution(probabilities: ArrayLike<number>): Distribution<number> {
  requireProbabilities(probabilities);
  const masses = Array.from(probabilities);
  const last = masses.findLastIndex((mass) => mass > 0);
  return {
    density: (value) => masses[value] ?? 0,
    sample(random) {
      let value = 0;
      for (let rest = random.uniform(); value < last && rest >= masses[value]; value++) rest -= masses[value];
      return value;
    },
  };
}

/** Between two lists of probabilities. */
export function totalVariation(first: ArrayLike<number>, second: ArrayLike<number>): number {
  requireProbabilities(first);
  requireProbabilities(second);
  let total = 0;
  for (let i = 0; i < Math.max(first.length, second.length); i++) total += Math.abs((first[i] ?? 0) - (second[i] ?? 0));
  return total / 2;
}

/** Between any two distributions, by sampling. The standard error is at most 1 / (2 sqrt(draws)). */
export function estimateTotalVariation<T>(
  first: Distribution<T>,
  second: Distribution<T>,
  draws: number,
  random: Random,
): number {
  requireDistributions(first, second, random);
  let total = 0;
  for (let left = requireInteger("draws", draws, 1); left > 0; left--) {
    const value = first.sample(random);
    total += Math.max(0, 1 - second.density(value) / first.density(value));
  }
  return total / draws;
}

/** Between two Gaussians of covariance deviation² I whose means are `distance` apart. */
export function gaussianTotalVariation(distance: number, deviation: number): number {
  return erf(requireBetween("distance", distance, 0) / (2 * Math.SQRT2 * requirePositive("deviation", deviation)));
}

/** A draw from each distribution, unequal with probability exactly their total variation. */
export function maximalCoupling<T>(first: Distribution<T>, second: Distribution<T>, random: Random): Coupled<T> {
  requireDistributions(first, second, random);
  const isShared = (value: T, own: Distribution<T>, other: Distribution<T>): boolean =>
    random.uniform() * own.density(value) <= other.density(value);
  const value = first.sample(random);
  if (isShared(value, first, second)) return { first: value, second: value, equal: true };
  for (let draw = 0; draw < MOST_DRAWS; draw++) {
    const other = second.sample(random);
    if (!isShared(other, second, first)) return { first: value, second: other, equal: false };
  }
  throw new InputError("the second density never exceeds the first; check that each integrates to 1");
}

/** The maximal coupling of two Gaussians of covariance deviation² I: the second noise mirrors the first, or they meet. */
export function gaussianCoupling(
  firstMean: ArrayLike<number>,
  secondMean: ArrayLike<number>,
  deviation: number,
  random: Random,
): Coupled<Float64Array> {
  requirePositive("deviation", deviation);
  const first = finiteVector("the first mean", firstMean).slice();
  const second = finiteVector("the second mean", secondMean, first.length).slice();
  const noise = requireRandom(random).normals(first.length);
  const gap = noise.map((_, j) => (first[j] - second[j]) / deviation);
  const along = dot(noise, gap);
  const squaredGap = dot(gap, gap);
  addScaled(first, noise, deviation);
  if (Math.log(random.uniform()) <= -along - squaredGap / 2) return { first, second: first.slice(), equal: true };
  const mirrored = addScaled(noise, gap, (-2 * along) / squaredGap);
  return { first, second: addScaled(second, mirrored, deviation), equal: false };
}
