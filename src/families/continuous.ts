/** The law of a measured number: Student-t noise about a location, on its own scale or the log scale. */

import { exp, log } from "../numeric/portable.ts";
import { mean, quantiles, variance } from "../numeric/statistics.ts";
import { pick, range } from "../numeric/vector.ts";
import type { Response } from "../table/encode/schema.ts";
import {
  type ContinuousLaw,
  cappingAt,
  clearanceAt,
  continuousHeadCount,
  noiseOf,
  spreadsOf,
} from "./continuous-form.ts";
import { continuousLoss, continuousNormaliser, retuneContinuous } from "./continuous-loss.ts";
import { continuousPrediction, type SavedContinuous, savedContinuous } from "./continuous-prediction.ts";
import { distinctValues } from "./distinct-values.ts";
import { type Ends, endsOf, mirrorOf } from "./ends.ts";
import type { Family } from "./family.ts";
import { negated, withMirror } from "./mirror.ts";

const DEGREES = [3, 5, 8, 15, 50];
/** A Student law this close to the normal one gives least squares. */
const NORMAL_DEGREES = 1e6;
/** Rounding keeps a relative spread below this from being resolved in a squared-error fit. */
const LEAST_SPREAD = 1e-7;
/** With fewer values between the piles, those are just the ends of a scale. */
const LEAST_MEASURED_VALUES = { usual: 10, underCeiling: 3 };
const DOMINANT_SHARE = 0.4;

const LOG_ODDS = { weights: 0.3, intercept: 0.03 };
const UNTUNED = { kind: "continuous", varying: false, logScale: 0, scaleLimit: 8, spentShare: 0 } as const;

function continuousLaw(
  y: Float64Array,
  weights: Float64Array,
  hurdle: number | null,
  logarithmic: boolean,
): ContinuousLaw {
  const t = logarithmic ? y.map(log) : y;
  const [low, shift, high] = quantiles(t, [0.16, 0.5, 0.84], weights);
  const { values, largestShare } = distinctValues(t, weights);
  const unit = largestShare < DOMINANT_SHARE && high > low ? (high - low) / 2 : Math.sqrt(variance(t, weights));
  // A likelihood can grow without bound on tied values, so the spread stays above their spacing.
  const isTied = largestShare >= 0.1;
  const gaps = values.subarray(1).map((value, i) => value - values[i]);
  const spacing = values.length < y.length / 4 || isTied ? quantiles(gaps, [0.5])[0] / unit : 0;
  const floor = Math.max(LEAST_SPREAD, 0.25 * Math.min(1, spacing), isTied ? 0.15 * largestShare : 0);
  // Heavy tails would write off every row that is not on the commonest value.
  const degreeChoices = largestShare >= DOMINANT_SHARE ? [NORMAL_DEGREES] : DEGREES;
  const degrees = degreeChoices[degreeChoices.length >> 1];
  return { ...UNTUNED, hurdle, logarithmic, shift, unit, floor, degrees, degreeChoices };
}

/** True if logs would make the values much more symmetric. */
function isSkewedPositive(y: Float64Array, weights: Float64Array): boolean {
  const [least, low, middle, high] = quantiles(y, [0, 0.05, 0.5, 0.95], weights);
  return least > 0 && high > 2 * low && high - middle > 1.3 * (middle - low);
}

/** With a hurdle where the least value is a pile, and then with a cap where the greatest is one too. */
function lawsFor(y: Float64Array, weights: Float64Array, { low, high }: Ends, leastValues: number): ContinuousLaw[] {
  const inside = range(y.length).filter((i) => y[i] > low.value && (high.pile === 0 || y[i] < high.value));
  const excess = pick(y, inside).map((value) => value - low.value);
  const hasHurdle = low.pile > 0 && new Set(excess).size >= leastValues;
  const [values, counts, hurdle] = hasHurdle ? [excess, pick(weights, inside), low.value] : [y, weights, null];
  const limits = {
    ...(hasHurdle && high.pile > 0 ? { cap: high.value } : high.bound !== undefined && { most: high.bound }),
    ...(!hasHurdle && low.bound !== undefined && { least: low.bound }),
  };
  const scales = isSkewedPositive(values, counts) ? [false, true] : [false];
  return scales.map((logarithmic) => ({ ...continuousLaw(values, counts, hurdle, logarithmic), ...limits }));
}

/** The larger pile is the hurdle, and logarithms need positive values. Either may call for -y. */
function offer({ classes }: Response, y: Float64Array, weights: Float64Array): ContinuousLaw[] {
  if (classes) return [];
  const ends = endsOf(y, weights);
  const { low, high } = ends;
  // A short scale that piles up at its bottom can be fitted as counts. One that piles up at its top needs the hurdle.
  const leastValues = LEAST_MEASURED_VALUES[high.pile >= DOMINANT_SHARE ? "underCeiling" : "usual"];
  const laws = lawsFor(y, weights, ends, leastValues);
  if (high.pile <= low.pile && (low.pile > 0 || high.value >= 0)) return laws;
  const mirrored = lawsFor(negated(y), weights, mirrorOf(ends), leastValues);
  const gains = mirrored.some(({ hurdle, logarithmic }) => hurdle !== null || logarithmic);
  return gains ? mirrored.map((law) => ({ ...law, mirrored: true })) : laws;
}

/** The law of ordinary least squares. */
export function normalLaw(y: Float64Array, weights: Float64Array): ContinuousLaw {
  const scales = { shift: mean(y, weights), unit: Math.sqrt(variance(y, weights)) || 1, floor: LEAST_SPREAD };
  return {
    ...UNTUNED,
    ...scales,
    hurdle: null,
    logarithmic: false,
    degrees: NORMAL_DEGREES,
    degreeChoices: [NORMAL_DEGREES],
  };
}

const upright: Family<ContinuousLaw, SavedContinuous> = {
  offer,
  describe({ degrees, varying, logarithmic, hurdle, cap, mirrored }) {
    const tails = degrees >= 15 ? "near-normal" : "heavy-tailed";
    const noise = `${tails} noise of ${varying ? "varying" : "constant"} size${logarithmic ? ", on the log scale" : ""}`;
    if (hurdle === null) return noise;
    const piles = [hurdle, cap].flatMap((pile) => (pile === undefined ? [] : mirrored ? 0 - pile : pile));
    const where = piles.length > 1 ? "between those" : `${mirrored ? "below" : "above"} that`;
    return `often exactly ${piles.sort((a, b) => a - b).join(" or ")}; ${where}, ${noise}`;
  },
  heads: ({ varying, cap, hurdle, logarithmic }) => [
    { role: logarithmic ? "location of log y" : "location", weights: 0.1, intercept: 1e-3 },
    // The log scale has a level of its own, so its head's intercept stays small.
    ...(varying ? [{ role: logarithmic ? "scale of log y" : "scale", weights: 10, intercept: 1 }] : []),
    ...(cap === undefined ? [] : [{ role: "cap", ...LOG_ODDS }]),
    ...(hurdle === null ? [] : [{ role: "hurdle", ...LOG_ODDS }]),
  ],
  factors: (law) => range(continuousHeadCount(law)).map((first) => ({ first, span: 1 })),
  loss: continuousLoss,
  normaliser: continuousNormaliser,
  retune: retuneContinuous,
  residuals(law, fitted) {
    const { values } = noiseOf(law, fitted);
    const { hurdle, cap } = law;
    if (hurdle === null) return [values];
    const { y, heads } = fitted;
    const cleared = y.map((value, i) => Number(value > hurdle) - clearanceAt(law, heads, i));
    if (cap === undefined) return [values, cleared];
    return [
      values,
      cleared,
      y.map((value, i) => (value > hurdle ? Number(value >= cap) - cappingAt(law, heads, i) : 0)),
    ];
  },
  sharpness: ({ floor, logScale }) => 1 / (floor + exp(logScale)) ** 2,
  noise: {
    spreads: spreadsOf,
    isVarying: ({ varying }) => varying,
    withVarying: (law, varying) => ({ ...law, varying }),
    hasVanished: ({ logScale, floor }) => exp(logScale) < floor,
  },
  saved: savedContinuous,
  ...continuousPrediction,
};

export const continuous = withMirror(upright);
