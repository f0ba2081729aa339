/**
 * A number that some rows only bound from below, such as a survival time: noise about a median, on its own scale or
 * the log scale. On the log scale this is an accelerated failure time model.
 */

import * as v from "valibot";
import { type Matrix, matrix } from "../numeric/matrix.ts";
import { log } from "../numeric/portable.ts";
import { finite, nonNegative, positive } from "../numeric/schemas.ts";
import { quantiles, variance } from "../numeric/statistics.ts";
import { dot, sum } from "../numeric/vector.ts";
import { burrNoise, SHAPES } from "./burr.ts";
import { distinctValues } from "./distinct-values.ts";
import { ceilingAbove, ceilingSchema, graphSoberExp, soberExp } from "./exponential.ts";
import type { Family, Fitted } from "./family.ts";

/** y, or log(y + origin), is shift + unit (head + spread e), where e is Burr's noise of this shape. */
const formSchema = v.object({
  kind: v.literal("censored"),
  /** Null on y's own scale. Above 0 only where some y is 0. */
  origin: v.nullable(nonNegative),
  isNonNegative: v.boolean(),
  shift: finite,
  unit: positive,
  spread: positive,
  shape: positive,
});
type CensoredLaw = v.InferOutput<typeof formSchema> & { readonly leastSpread: number };

const schema = v.object({ ...formSchema.entries, ceiling: ceilingSchema });
type SavedCensored = v.InferOutput<typeof schema>;

/** The law was chosen on a sample, and a later row need not be positive. */
const transformed = (origin: number | null, y: number): number =>
  origin === null ? y : log(Math.max(1e-300, y + origin));

const noiseAt = ({ origin, shift, unit, spread }: CensoredLaw, y: number, head: number): number =>
  ((transformed(origin, y) - shift) / unit - head) / spread;

const noiseOf = (law: CensoredLaw, { y, heads }: Fitted): Float64Array =>
  y.map((value, i) => noiseAt(law, value, heads.data[i]));

const eventsOf = ({ extras }: Pick<Fitted, "extras">): Float64Array => extras?.event as Float64Array;

function lawOn(origin: number | null, y: Float64Array, weights: Float64Array): CensoredLaw {
  const t = y.map((value) => transformed(origin, value));
  const unit = Math.sqrt(variance(t, weights)) || 1;
  const { values } = distinctValues(t, weights);
  // A likelihood can grow without bound on tied values, so the spread stays above their spacing.
  const spacing = values.reduce((least, value, i) => (i > 0 ? Math.min(least, value - values[i - 1]) : least), unit);
  return {
    kind: "censored",
    origin,
    isNonNegative: y.every((value) => value >= 0),
    shift: quantiles(t, [0.5], weights)[0],
    unit,
    spread: 1,
    leastSpread: Math.max(1e-7, (0.25 * spacing) / unit),
    shape: 1,
  };
}

/**
 * Newton's step on e -> (1 + stretch) e + move, in which the loss is convex, and roughly the loss after it.
 * `events` is what they count for in the scale.
 */
function profile(shape: number, noise: Float64Array, fitted: Fitted, events: number) {
  const { termsAt } = burrNoise(shape);
  const event = eventsOf(fitted);
  let [loss, byMove, byStretch, moves, mixed, stretches] = [0, 0, -events, 1e-9, 0, events];
  noise.forEach((e, i) => {
    const terms = termsAt(e, event[i]);
    const weight = fitted.weights[i];
    loss += weight * terms.loss;
    byMove += weight * terms.slope;
    byStretch += weight * terms.slope * e;
    moves += weight * terms.curvature;
    mixed += weight * terms.curvature * e;
    stretches += weight * terms.curvature * e * e;
  });
  const determinant = moves * stretches - mixed * mixed;
  const move = (mixed * byStretch - stretches * byMove) / determinant;
  const stretch = (mixed * byMove - moves * byStretch) / determinant;
  const length = Math.min(1, 1 / Math.abs(move), (stretch < 0 ? 0.6 : 2) / Math.abs(stretch));
  const gain = -(move * byMove + stretch * byStretch) * length * (1 - length / 2);
  return { shape, move: length * move, stretch: length * stretch, loss: loss - gain };
}

function retune(law: CensoredLaw, fitted: Fitted, spent: number): CensoredLaw {
  const observed = Math.max(1, dot(eventsOf(fitted), fitted.weights));
  const events = Math.max(0.1 * observed, observed - spent * sum(fitted.weights));
  const noise = noiseOf(law, fitted);
  const own = profile(law.shape, noise, fitted, events);
  const at = SHAPES.indexOf(law.shape);
  // The shape can be judged only once the scale is about right.
  const neighbours = Math.abs(own.stretch) < 0.2 ? SHAPES.filter((_, k) => Math.abs(k - at) === 1) : [];
  const { shape, move, stretch } = neighbours
    .map((other) => profile(other, noise, fitted, events))
    .reduce((best, other) => (other.loss < best.loss ? other : best), own);
  const spread = Math.max(law.leastSpread, law.spread / (1 + stretch));
  return { ...law, shape, spread, shift: law.shift - law.unit * spread * move };
}

const support = ({ isNonNegative }: SavedCensored): [number, number] => [
  isNonNegative ? 0 : Number.NEGATIVE_INFINITY,
  Number.POSITIVE_INFINITY,
];

/** y at this value of the noise. */
function valuesAt(law: SavedCensored, heads: Matrix, e: number): Float64Array {
  const { origin, shift, unit, spread, ceiling } = law;
  const [least] = support(law);
  return heads.data.map((head) => {
    const t = shift + unit * (head + spread * e);
    return Math.max(least, origin === null ? t : soberExp(t, ceiling) - origin);
  });
}

export const censored: Family<CensoredLaw, SavedCensored> = {
  offer(_, y, weights) {
    const plain = lawOn(null, y, weights);
    const { values } = distinctValues(y, weights);
    if (!plain.isNonNegative) return [plain];
    return [plain, lawOn(values[0] > 0 ? 0 : (values[1] ?? 1) / 2, y, weights)];
  },
  describe: ({ origin, shape }) =>
    `censored, with ${burrNoise(shape).name} noise${origin === null ? "" : " on the log scale"}; predictions are medians`,
  heads: ({ origin }) => [{ role: origin === null ? "median" : "median of log y", weights: 0.1, intercept: 1e-3 }],
  factors: () => [{ first: 0, span: 1 }],

  loss(law, tile) {
    const { count, start, y, weights, heads, slopes, factors } = tile;
    const { termsAt } = burrNoise(law.shape);
    const event = eventsOf(tile);
    let total = 0;
    for (let i = 0; i < count; i++) {
      const { loss, slope, curvature } = termsAt(noiseAt(law, y[i], heads[i]), event[start + i]);
      total += weights[i] * loss;
      slopes[i] = (-weights[i] * slope) / law.spread;
      if (factors) factors[i] = Math.sqrt(weights[i] * curvature) / law.spread;
    }
    return total;
  },

  normaliser({ origin, unit, spread }, fitted) {
    const event = eventsOf(fitted);
    const logWidth = log(unit * spread);
    return dot(
      fitted.y.map((value, i) => event[i] * (logWidth + (origin === null ? 0 : transformed(origin, value)))),
      fitted.weights,
    );
  },

  retune,
  residuals(law, fitted) {
    const { normalScoreAt } = burrNoise(law.shape);
    const event = eventsOf(fitted);
    return [noiseOf(law, fitted).map((e, i) => normalScoreAt(e, event[i]))];
  },
  completed(law, fitted) {
    const [scores] = censored.residuals(law, fitted);
    return scores.map((score, i) => fitted.heads.data[i] + law.spread * score);
  },
  sharpness: ({ spread }) => 1 / spread ** 2,
  saved(law, fitted, inflation) {
    const { origin, shift, unit, shape } = law;
    const spread = law.spread * Math.sqrt(inflation);
    // Under heavy censoring, most of the law lies beyond every y that was seen.
    const highs = fitted.heads.data.map((head) => shift + unit * (head + spread * burrNoise(shape).quantile(0.999)));
    return { ...v.parse(formSchema, law), spread, ceiling: origin === null ? null : ceilingAbove(highs) };
  },

  schema,
  headCount: () => 1,
  means: (law, heads) => matrix(1, heads.cols, valuesAt(law, heads, 0)),
  graphMeans(graph, law, heads) {
    const { origin, shift, unit, ceiling } = law;
    const t = graph.apply("Add", graph.apply("Mul", heads(0), unit), shift);
    return graph.clamp(
      origin === null ? t : graph.apply("Sub", graphSoberExp(graph, t, ceiling), origin),
      ...support(law),
    );
  },
  support,
  quantiles: (law, heads, probability) => Array.from(valuesAt(law, heads, burrNoise(law.shape).quantile(probability))),
};
