/**
 * The likelihood takes several responses' errors to be independent. Where they are not, it counts the same noise
 * several times over and finds directions in it. Each row's weight is divided by that count, and so is the
 * cost of each response's own parameters: copies of one response then fit as it would alone.
 */

import { familyOf, fittedResponses } from "../families/law.ts";
import { evaluateLink } from "../model/link.ts";
import { fromRows, rowsOf, transpose } from "../numeric/matrix.ts";
import { gram } from "../numeric/products.ts";
import { mean } from "../numeric/statistics.ts";
import { orthonormalise } from "../numeric/subspace.ts";
import { topEigen } from "../numeric/top-eigen.ts";
import type { Block } from "../table/encode/block.ts";
import type { Candidate } from "./objective/candidate.ts";

/** In deviations. An outlier in every response says little about the other rows. */
const CLIP = 4;

/** The most times over that the responses count one error: the top eigenvalue of their residuals' correlation. */
export function responseOverlap(block: Block, { link, laws }: Candidate): number {
  if (laws.length === 1) return 1;
  const { x } = block;
  const fitted = fittedResponses(laws, block, evaluateLink(link, x).heads);
  const units = fitted.flatMap((own, q) => {
    const residuals = familyOf(laws[q])
      .residuals(laws[q], own)
      .map((values) => {
        const level = mean(values, own.weights);
        return values.map((value, i) => Math.max(-CLIP, Math.min(CLIP, value - level)) * Math.sqrt(own.weights[i]));
      });
    // The classes of one response depend on each other, but its law knows that.
    return rowsOf(orthonormalise(fromRows(residuals), 1e-6));
  });
  if (units.length === 0) return 1;
  const [top] = topEigen(gram(transpose(fromRows(units))), 1, { tolerance: 1e-6 }).values;
  return Math.max(1, Math.min(laws.length, top - 2 * Math.sqrt((units.length - 1) / x.rows)));
}
