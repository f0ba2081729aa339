/** Whether standardised coordinates look Gaussian enough for Hermite analysis. */
import { significant } from "../numeric/format.ts";
import { column, type Matrix } from "../numeric/matrix.ts";
import { normalCdf } from "../numeric/special.ts";
import { mean, totalWeight, type Weights } from "../numeric/statistics.ts";

/** A smaller skewness or excess kurtosis is harmless, however sure. A uniform variable has 0 and -1.2. */
const TOLERATED = { skewness: 0.25, "excess kurtosis": 0.5 };
/** These sample moments have heavy tails, and many columns may be tested. */
const STANDARD_ERRORS = 5;

/** The number of unweighted rows that would give a mean of the same precision. */
export function effectiveRows(rows: number, weights: Weights): number {
  return weights ? totalWeight(rows, weights) / mean(weights, weights) : rows;
}

/** A sum of a few signs has nearly normal moments, but its distribution function has steps. */
function isLumpy(values: Float64Array, weights: Weights, centre: number, deviation: number, rows: number): boolean {
  return [-1, -0.5, -0.1, 0.1, 0.5, 1].some((score) => {
    const cut = centre + score * deviation;
    let below = 0;
    for (let i = 0; i < values.length; i++) if (values[i] < cut) below += weights ? weights[i] : 1;
    return Math.abs(below / totalWeight(values.length, weights) - normalCdf(score)) > 0.05 + 2 / Math.sqrt(rows);
  });
}

/** For each column of z, a phrase such as "skewness 1.9" if it is clearly far from normal, or else null. */
export function departuresFromNormal(z: Matrix, weights: Weights): (string | null)[] {
  const rows = effectiveRows(z.rows, weights);
  return Array.from({ length: z.cols }, (_, j) => {
    const values = column(z, j);
    const centre = mean(values, weights);
    let [second, third, fourth] = [0, 0, 0];
    for (let i = 0; i < values.length; i++) {
      const offset = values[i] - centre;
      const square = (weights ? weights[i] : 1) * offset * offset;
      second += square;
      third += square * offset;
      fourth += square * offset * offset;
    }
    const total = totalWeight(z.rows, weights);
    const moments = [
      ["skewness", (third * Math.sqrt(total)) / second ** 1.5, 6],
      ["excess kurtosis", (fourth * total) / second ** 2 - 3, 24],
    ] as const;
    // The sample kurtosis strays upward much more often than downward.
    const limit = (value: number, spread: number): number =>
      STANDARD_ERRORS * Math.sqrt(spread / rows) + (value > 0 ? (5 * spread) / rows : 0);
    const worst = moments.find(
      ([name, value, spread]) => Math.abs(value) > Math.max(TOLERATED[name], limit(value, spread)),
    );
    if (worst) return `${worst[0]} ${significant(worst[1], 2)}`;
    return isLumpy(values, weights, centre, Math.sqrt(second / total), rows) ? "a lumpy distribution" : null;
  });
}
