/** What the folds say of the directions themselves: whether they predict at all, and how far they move. */

import { CONSTANT, DIRECTIONS } from "../../model/blend.ts";
import { lawWidths } from "../../model/intervals.ts";
import { fromRows, type Matrix, rowsOf } from "../../numeric/matrix.ts";
import { midRanks, variance } from "../../numeric/statistics.ts";
import { addScaled, dot, sum, times } from "../../numeric/vector.ts";
import { weightsOf } from "../../table/encode/block.ts";
import type { Response } from "../../table/encode/schema.ts";
import type { Refit } from "../inference/fold-agreement.ts";
import type { FoldOutcome } from "./fold.ts";
import type { HeldOut } from "./held-out.ts";
import { gainOver, isCensored, observedIn } from "./scores.ts";

const centredRanks = (values: Float64Array, weights: Float64Array): Float64Array =>
  midRanks(values, weights).map((rank) => rank - 0.5);

/** In deviations, how strongly each fold's `first` and `second` (outputs x rows) rise together. */
function association(
  folds: readonly FoldOutcome[],
  pairOf: (fold: FoldOutcome) => [Matrix, Matrix],
  countsEachRowOnce = true,
): number {
  let [total, chance] = [0, 0];
  for (const fold of folds) {
    const weights = weightsOf(fold.rows);
    const [first, second] = pairOf(fold).map((own) => rowsOf(own).map((values) => centredRanks(values, weights)));
    for (const [c, ranks] of first.entries()) {
      total += dot(times(ranks, second[c]), weights);
      // The indicators of a few classes repeat each other.
      chance +=
        (Math.max(sum(weights), countsEachRowOnce ? dot(weights, weights) : 0) *
          variance(ranks, weights) *
          variance(second[c], weights) *
          first.length) /
        Math.max(1, first.length - 1);
    }
  }
  return total / Math.sqrt(chance || 1);
}

/** In deviations. The directions have already won on evidence, so rows that they predict need only lean their way. */
const LEAST_ASSOCIATION = { ifPredicted: 1, otherwise: 2.5 };

/** False if the directions tell nothing of any response's mean or spread on held-out rows. */
export function directionsPredict({ folds, observed, members }: HeldOut, responses: readonly Response[]): boolean {
  return responses.some(({ classes }, r) => {
    const outputsIn = ({ rows }: FoldOutcome): Matrix => observedIn(rows, responses)[r].outputs;
    const isPredicted = gainOver([observed[r]], [members[DIRECTIONS][r]], [members[CONSTANT][r]]).value > 0;
    if (isCensored(observed[r])) return isPredicted;
    const least = isPredicted ? LEAST_ASSOCIATION.ifPredicted : LEAST_ASSOCIATION.otherwise;
    // An exposure or an adjusting column would make any model's means rise with the response.
    const beyondConstant = (fold: FoldOutcome): [Matrix, Matrix] => {
      const less = (own: Matrix): Matrix => ({
        ...own,
        data: addScaled(own.data.slice(), fold.means[CONSTANT][r].data, -1),
      });
      return [less(fold.means[DIRECTIONS][r]), less(outputsIn(fold))];
    };
    if (association(folds, beyondConstant, !isPredicted) > least) return true;
    const spreads = (fold: FoldOutcome): [Matrix, Matrix] => {
      const [means, y] = [fold.means[DIRECTIONS][r], outputsIn(fold)];
      return [
        { ...y, data: lawWidths(fold.model.laws[r], fold.heads[r]) },
        { ...y, data: y.data.map((value, i) => Math.abs(value - means.data[i])) },
      ];
    };
    return !classes && association(folds, spreads) > LEAST_ASSOCIATION.otherwise;
  });
}

/** Each fold's directions, in the table's own units, and the share of the weight that found them. */
export function foldDirections({ folds }: HeldOut): Refit[] {
  return folds.map(({ model, share }) => ({ directions: fromRows(model.directions, model.centre.length), share }));
}
