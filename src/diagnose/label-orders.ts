/** The generative exponent: the lowest order at which the mean of a Hermite term of z differs between slices of y. */

import { rowsBySlice } from "../gaussian/label-slices.ts";
import { effectiveRows } from "../gaussian/normality.ts";
import { diagonal, selectColumns, selectRows } from "../numeric/matrix.ts";
import { combineRows, gram } from "../numeric/products.ts";
import { addScaled, dot, pick, range, scale, sum } from "../numeric/vector.ts";
import { evaluateBasis, hermiteBasis, normalisedWeights, type Projected, termsOfOrder } from "./basis.ts";
import type { SpectrumTerm } from "./result.ts";
import { SIGNIFICANCE, squaredLengthTail } from "./significance.ts";
import { leadingOrder } from "./spectrum.ts";

const MOST_SLICES = 24;
/** A lower order with a p-value below this leaves an exponent in doubt. */
const WEAK_EVIDENCE = 0.02;

function slicesOf({ y, weights }: Projected): number[][] {
  const count = Math.max(2, Math.min(MOST_SLICES, Math.round(Math.sqrt(effectiveRows(y.length, weights)) / 2)));
  return rowsBySlice(
    y,
    range(count - 1).map((i) => (i + 1) / count),
    weights,
  );
}

/** For each order from 1, the p-value of the hypothesis that no function of y has a term of that order. */
export function labelPValues(projected: Projected): number[] {
  const { z } = projected;
  const shares = normalisedWeights(projected);
  const slices = slicesOf(projected);
  const basis = hermiteBasis(z.cols);
  const allTerms = evaluateBasis(basis, z);
  return range(basis.ends.length)
    .slice(1)
    .map((order) => {
      const terms = selectColumns(allTerms, termsOfOrder(basis, order));
      // Inputs that are not quite Gaussian give a term a mean of its own, which says nothing about y.
      const centre = combineRows(terms, shares);
      const usual = terms.cols * dot(shares, shares);
      let signal = 0;
      const covariances = slices.map((rows) => {
        const [own, parts] = [selectRows(terms, rows), pick(shares, rows)];
        const share = sum(parts);
        const offset = addScaled(combineRows(own, parts), centre, -share);
        const covariance = gram(own, { centre, weights: parts.map((part) => part * part) });
        // A slice in the tails would drown the others. A quiet slice gets no extra weight, because the error
        // of z's own centre and scale would then pass for signal.
        const weight = 1 / Math.max(share * usual, sum(diagonal(covariance)));
        signal += weight * dot(offset, offset);
        scale(covariance.data, weight);
        return covariance;
      });
      return squaredLengthTail(signal, covariances);
    });
}

/** The information exponent and the orders that y's slices show, rising. The generative exponent is at most the first. */
export function ordersShown(pValues: readonly number[], spectrum: readonly SpectrumTerm[]): number[] {
  const information = leadingOrder(spectrum);
  return pValues.flatMap((pValue, i) => (pValue < SIGNIFICANCE || i + 1 === information ? [i + 1] : []));
}

/** The lowest order shown, or null if the data cannot rule out a lower one. */
export function generativeOrder(
  pValues: readonly number[],
  spectrum: readonly SpectrumTerm[],
  dimension: number,
): number | null {
  const shown = ordersShown(pValues, spectrum);
  if (shown.length === 0) return null;
  const [order] = shown;
  const mayBeLower = pValues.slice(0, order - 1).some((pValue) => pValue <= WEAK_EVIDENCE);
  if (order > 2) return pValues[order - 1] < SIGNIFICANCE && !mayBeLower ? order : null;
  const hasOddTerm = spectrum.some((term) => term.significant && term.order % 2 === 1);
  if (order === 1 || !hasOddTerm) return order;
  // A link of one direction that is not even has E[z | y] = 0 only by coincidence, so noise has hidden order 1.
  // With more directions it is no coincidence: the product of three has the exponents 3 and 2.
  return dimension === 1 || mayBeLower ? null : order;
}
