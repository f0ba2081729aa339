/** The generative exponent: the lowest order at which the mean of a Hermite term of z differs between slices of y. */
import { effectiveRows } from "../../gaussian/normality.ts";
import { diagonal, matrix, selectColumns, selectRows } from "../../numeric/matrix.ts";
import { combineRows, gram } from "../../numeric/products.ts";
import { quantiles, totalWeight } from "../../numeric/statistics.ts";
import { addScaled, dot, pick, range, scale, sum } from "../../numeric/vector.ts";
import { cutAt, sliceLabels } from "../../spectral/slicing.ts";
import { evaluateBasis, hermiteBasis, type Projected, termsOfOrder } from "./basis.ts";
import { SIGNIFICANCE, squaredLengthTail } from "./significance.ts";

const MOST_SLICES = 24;
/** A lower order with a p-value below this leaves an exponent above 2 in doubt. */
const SUSPICION = 0.02;

/** The rows of each slice. A value that many rows share gets a slice of its own. */
function slicesOf({ y, weights }: Projected): number[][] {
  const count = Math.max(2, Math.min(MOST_SLICES, Math.round(Math.sqrt(effectiveRows(y.length, weights)) / 2)));
  const places = quantiles(
    y,
    range(count)
      .slice(1)
      .map((i) => i / count),
    weights,
  );
  const slicing = cutAt(Float64Array.from(new Set(places)));
  const tied = new Set(places.filter((place, i) => place === places[i - 1]));
  const members = range(2 * slicing.count).map((): number[] => []);
  for (const [i, label] of sliceLabels(matrix(y.length, 1, y), slicing).entries()) {
    members[2 * label + (tied.has(y[i]) ? 1 : 0)].push(i);
  }
  return members.filter((rows) => rows.length > 0);
}

/** For each order from 1, the p-value of the hypothesis that no function of y has a term of that order. */
export function labelPValues(projected: Projected): number[] {
  const { z, y, weights } = projected;
  const total = totalWeight(y.length, weights);
  const shares = y.map((_, i) => (weights ? weights[i] : 1) / total);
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

/** It is at most the information exponent. Null if the data cannot tell. */
export function generativeOrder(pValues: readonly number[], information: number | null): number | null {
  const shown = pValues.findIndex((pValue) => pValue < SIGNIFICANCE) + 1 || Infinity;
  const order = Math.min(shown, information ?? Infinity);
  if (order <= 2) return order;
  return order === shown && pValues.slice(0, order - 1).every((pValue) => pValue > SUSPICION) && order < Infinity
    ? order
    : null;
}
