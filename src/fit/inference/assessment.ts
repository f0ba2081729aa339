/** From a fitted law to one that predicts: the Student law is only a weighting, so e gets its residuals' own distribution. */

import { type ContinuousLaw, noiseOf } from "../../families/continuous.ts";
import type { Fitted } from "../../families/family.ts";
import { fittedResponses, type Law } from "../../families/law.ts";
import { conditionalMeans, type Noise, type PredictiveLaw, QUANTILE_REACH, spreadsOf } from "../../model/laws.ts";
import { type Matrix, row } from "../../numeric/matrix.ts";
import { normalCdf, normalQuantile } from "../../numeric/special.ts";
import { mean, quantiles, totalWeight, variance } from "../../numeric/statistics.ts";
import { pick, range } from "../../numeric/vector.ts";
import type { Block } from "../../table/encode/block.ts";

const QUANTILE_COUNT = 29;
const ATOM_COUNT = 40;

function noiseQuantiles(values: Float64Array, weights: Float64Array | null): number[] {
  const scores = range(QUANTILE_COUNT).map((i) => QUANTILE_REACH * ((2 * i) / (QUANTILE_COUNT - 1) - 1));
  // Past the most extreme residual, the tails go on as a normal law's would.
  const edge = -normalQuantile(1 / (values.length + 2));
  const held = scores.map((score) => Math.max(-edge, Math.min(edge, score)));
  const found = quantiles(values, held.map(normalCdf), weights);
  const middle = found[QUANTILE_COUNT >> 1];
  return found.map((value, i) => (held[i] === scores[i] ? value : middle + ((value - middle) * scores[i]) / held[i]));
}

function noiseFrom(law: ContinuousLaw, fitted: Fitted, inflation: number): Noise {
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

export interface Assessment {
  readonly laws: PredictiveLaw[];
  /** The mean over responses. */
  readonly r2: number;
  /** The mean over responses that are classes, if any are. */
  readonly accuracy: number | undefined;
}

function explained(law: PredictiveLaw, { y, weights }: Fitted, means: Matrix, optimism: number): number {
  let error = 0;
  let total = 0;
  for (let c = 0; c < means.rows; c++) {
    const target = law.kind === "classes" ? y.map((label) => Number(label === c)) : y;
    error += mean(
      row(means, c).map((value, i) => (value - target[i]) ** 2),
      weights,
    );
    total += variance(target, weights);
  }
  return Math.max(-1e6, 1 - (optimism * error) / total);
}

function accuracyOf({ y, weights }: Fitted, means: Matrix): number {
  const isRight = (label: number, i: number): boolean =>
    range(means.rows).every((c) => c === label || means.data[c * y.length + i] < means.data[label * y.length + i]);
  return mean(
    y.map((label, i) => Number(isRight(label, i))),
    weights,
  );
}

/** Scores these heads. If they were fitted on the same rows, `freedom` parameters' worth of optimism is taken out. */
export function assess(block: Block, laws: readonly Law[], heads: Matrix, freedom: number): Assessment {
  const spent = Math.min(0.9, freedom / laws.length / totalWeight(block.x.rows, block.weights));
  const optimism = 1 / (1 - spent) ** 2;
  const scores = fittedResponses(laws, block, heads).map((fitted, i) => {
    const { overlap: _overlap, ...own } = laws[i];
    const law: PredictiveLaw =
      own.kind === "continuous" ? predictiveLaw(own, noiseFrom(own, fitted, Math.sqrt(optimism))) : own;
    const means = conditionalMeans(law, fitted.heads);
    const accuracy = law.kind === "classes" ? accuracyOf(fitted, means) : undefined;
    return { laws: [law], r2: explained(law, fitted, means, optimism), accuracy };
  });
  return pooled(scores);
}

/** One assessment from that of each response. */
export function pooled(scores: readonly Assessment[]): Assessment {
  const accuracies = scores.flatMap(({ accuracy }) => accuracy ?? []);
  return {
    laws: scores.flatMap(({ laws }) => laws),
    r2: mean(scores.map(({ r2 }) => r2)),
    accuracy: accuracies.length > 0 ? mean(accuracies) : undefined,
  };
}

function predictiveLaw(
  { degrees: _degrees, degreeChoices: _choices, relief: _relief, ...form }: ContinuousLaw,
  noise: Noise,
): PredictiveLaw {
  return { ...form, noise };
}
