import { filteredMoment, noiseEdge, offKnown } from "../../gaussian/filtered-pca.ts";
import { addToDiagonal, type Matrix, rowRange, rowsOf } from "../../numeric/matrix.ts";
import { combineRows, multiplyTransposed } from "../../numeric/products.ts";
import { quantiles, totalWeight, variance } from "../../numeric/statistics.ts";
import { projectOff } from "../../numeric/subspace.ts";
import { topEigen } from "../../numeric/top-eigen.ts";
import { norm, normalise, scale, sum } from "../../numeric/vector.ts";
import { inflation, kurtosisOf } from "../moments/noise.ts";
import type { LinkRows } from "./link.ts";

/** Whitened inputs and standardised targets. */
export interface Rows extends LinkRows {
  /** The effective number of rows. */
  readonly count: number;
}

/** A candidate's score is in units of the noise edge, and this much is needed. */
export const LEAST_SCORE = 2;

interface Candidate {
  readonly direction: Float64Array;
  readonly score: number;
  /** In units of the noise edge. */
  readonly eigenvalues: Float64Array;
}

/** One from the residual's first-order term, and one from each threshold on its size. */
export function candidates({ z, weights, count }: Rows, residual: Float64Array, found: Matrix): Candidate[] {
  const total = totalWeight(z.rows, weights);
  const free = z.cols - found.rows;
  const sizes = residual.map(Math.abs);
  const thresholds = quantiles(sizes, [0.5, 0.8, 0.95], weights);
  const seconds = thresholds.flatMap((threshold) => {
    // The allowance keeps rounding from splitting tied residuals.
    const filter = sizes.map((size) => +(size > threshold + 1e-9));
    const edge = Math.sqrt(variance(filter, weights)) * noiseEdge(free + 1, count);
    if (!(edge > 0)) return [];
    const shares = filter.map((kept, i) => (kept * (weights?.[i] ?? 1)) / total);
    const moment = filteredMoment(z, shares);
    // The inputs are whitened, so this centres the filter and leaves most of its shares at zero.
    addToDiagonal(moment, -sum(shares));
    const { values, vectors } = topEigen(offKnown(moment, found), Math.min(free, 10), {
      order: "magnitude",
      steps: 20,
    });
    const first = rowRange(vectors, 0, 1);
    const tails = inflation(kurtosisOf(multiplyTransposed(z, first).data, weights));
    return [
      {
        direction: first.data,
        score: Math.abs(values[0]) / edge / Math.sqrt(tails),
        eigenvalues: scale(values, 1 / edge),
      },
    ];
  });
  const slope = projectOff(
    combineRows(z, weights ? residual.map((value, i) => value * weights[i]) : residual),
    rowsOf(found),
  );
  const spread = Math.max(1e-6, Math.sqrt(variance(residual, weights)));
  const score = (LEAST_SCORE * Math.sqrt(count) * norm(slope)) / (total * spread * (Math.sqrt(free) + 2.3));
  return [...seconds, { direction: normalise(slope), score, eigenvalues: new Float64Array() }];
}
