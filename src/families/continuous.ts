/** The law of a measured number: Student-t noise about a location, on its own scale or the log scale. */

import { exp, log } from "../numeric/portable.ts";
import { mean, quantiles, variance } from "../numeric/statistics.ts";
import { pick, range, sum } from "../numeric/vector.ts";
import type { Response } from "../table/encode/schema.ts";
import { type ContinuousLaw, clearanceAt, continuousHeadCount, noiseOf, spreadsOf } from "./continuous-form.ts";
import { continuousLoss, continuousNormaliser, retuneContinuous } from "./continuous-loss.ts";
import { continuousPrediction, type SavedContinuous, savedContinuous } from "./continuous-prediction.ts";
import { distinctValues } from "./distinct-values.ts";
import type { Family } from "./family.ts";

const DEGREES = [3, 5, 8, 15, 50];
/** A Student law this close to the normal one gives least squares. */
const NORMAL_DEGREES = 1e6;
/** Rounding keeps a relative spread below this from being resolved in a squared-error fit. */
const LEAST_SPREAD = 1e-7;
const HURDLE_SHARE = 0.15;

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
  const unit = largestShare < 0.4 && high > low ? (high - low) / 2 : Math.sqrt(variance(t, weights));
  // A likelihood can grow without bound on tied values, so the spread stays above their spacing.
  const isTied = largestShare >= 0.1;
  const gaps = values.subarray(1).map((value, i) => value - values[i]);
  const spacing = values.length < y.length / 4 || isTied ? quantiles(gaps, [0.5])[0] / unit : 0;
  const floor = Math.max(LEAST_SPREAD, 0.25 * Math.min(1, spacing), isTied ? 0.15 * largestShare : 0);
  // Heavy tails would write off every row that is not on the commonest value.
  const degreeChoices = largestShare >= 0.4 ? [NORMAL_DEGREES] : DEGREES;
  const degrees = degreeChoices[degreeChoices.length >> 1];
  return { ...UNTUNED, hurdle, logarithmic, shift, unit, floor, degrees, degreeChoices };
}

/** True if logs would make the values much more symmetric. */
function isSkewedPositive(y: Float64Array, weights: Float64Array): boolean {
  const [least, low, middle, high] = quantiles(y, [0, 0.05, 0.5, 0.95], weights);
  return least > 0 && high > 2 * low && high - middle > 1.3 * (middle - low);
}

function offer({ classes }: Response, y: Float64Array, weights: Float64Array): ContinuousLaw[] {
  if (classes) return [];
  const least = y.reduce((a, b) => Math.min(a, b));
  const above = range(y.length).filter((i) => y[i] > least);
  const excess = pick(y, above).map((value) => value - least);
  const excessWeights = pick(weights, above);
  const hasHurdle =
    sum(excessWeights) <= (1 - HURDLE_SHARE) * sum(weights) &&
    y.length - above.length > 2 &&
    new Set(excess).size >= 10;
  const [values, counts, hurdle] = hasHurdle ? [excess, excessWeights, least] : [y, weights, null];
  const scales = isSkewedPositive(values, counts) ? [false, true] : [false];
  return scales.map((logarithmic) => continuousLaw(values, counts, hurdle, logarithmic));
}

/** The law of ordinary least squares. */
export function normalLaw(y: Float64Array, weights: Float64Array): ContinuousLaw {
  const scales = { shift: mean(y, weights), unit: Math.sqrt(variance(y, weights)), floor: LEAST_SPREAD };
  return {
    ...UNTUNED,
    ...scales,
    hurdle: null,
    logarithmic: false,
    degrees: NORMAL_DEGREES,
    degreeChoices: [NORMAL_DEGREES],
  };
}

export const continuous: Family<ContinuousLaw, SavedContinuous> = {
  offer,
  describe({ degrees, varying, logarithmic, hurdle }) {
    const tails = degrees >= 15 ? "near-normal" : "heavy-tailed";
    const noise = `${tails} noise of ${varying ? "varying" : "constant"} size${logarithmic ? ", on the log scale" : ""}`;
    return hurdle === null ? noise : `often exactly ${hurdle}; above that, ${noise}`;
  },
  heads: ({ varying, hurdle, logarithmic }) => [
    { role: logarithmic ? "location of log y" : "location", weights: 0.1, intercept: 1e-3 },
    // The log scale has a level of its own, so its head's intercept stays small.
    ...(varying ? [{ role: logarithmic ? "scale of log y" : "scale", weights: 10, intercept: 1 }] : []),
    ...(hurdle === null ? [] : [{ role: "hurdle", weights: 0.3, intercept: 0.03 }]),
  ],
  factors: (law) => range(continuousHeadCount(law)).map((first) => ({ first, span: 1 })),
  loss: continuousLoss,
  normaliser: continuousNormaliser,
  retune: retuneContinuous,
  residuals(law, fitted) {
    const { values } = noiseOf(law, fitted);
    const { hurdle } = law;
    if (hurdle === null) return [values];
    return [values, fitted.y.map((y, i) => Number(y > hurdle) - clearanceAt(law, fitted.heads, i))];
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
