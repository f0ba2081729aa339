/** How well means predict held-out rows, and how sure that is. */

import { constantMeans } from "../../model/blend.ts";
import { concordance, concordanceAsR2 } from "../../numeric/concordance.ts";
import { column, type Matrix, rowsOf, squaredLengths, transpose } from "../../numeric/matrix.ts";
import { mean } from "../../numeric/statistics.ts";
import { addScaled, dot, norm, range, sum } from "../../numeric/vector.ts";
import { clusterLabels } from "../../sample/dependence/clusters.ts";
import { type Block, weightsOf } from "../../table/encode/block.ts";
import type { Response } from "../../table/encode/schema.ts";
import { outputsOf } from "../full/targets.ts";

/** Held-out rows of one response. */
export interface Observed {
  /** A number, or each class's indicator: outputs x rows. */
  readonly outputs: Matrix;
  readonly weights: Float64Array;
  readonly groups: Float64Array | undefined;
  /** Under censoring, 0 for a row whose output is only a lower bound. */
  readonly event?: Float64Array;
  /** Rows are ranked only within a fold: a model's level runs against that of the rows left out of it. */
  readonly foldSizes?: readonly number[];
}

/** A figure and its standard error. */
export interface Measured {
  readonly value: number;
  readonly error: number;
}

export function observedIn(rows: Block, responses: readonly Response[]): Observed[] {
  const shared = { weights: weightsOf(rows), groups: clusterLabels(rows), event: rows.extras?.event };
  return responses.map(({ classes }, r) => ({
    ...shared,
    outputs: outputsOf(column(rows.y, r), classes?.length ?? null),
  }));
}

/** The weighted mean of a value for each row. Groups count as units, and a whole-number weight as that many rows. */
export function measuredMean(values: Float64Array, { weights, groups }: Omit<Observed, "outputs">): Measured {
  const value = mean(values, weights);
  const areCounts = !groups && weights.every(Number.isInteger);
  const totals = new Map<number, number>();
  values.forEach((own, i) => {
    const unit = groups?.[i] ?? i;
    totals.set(unit, (totals.get(unit) ?? 0) + (own - value) * (areCounts ? Math.sqrt(weights[i]) : weights[i]));
  });
  return {
    value,
    error: (norm([...totals.values()]) * Math.sqrt(totals.size / Math.max(1, totals.size - 1))) / sum(weights),
  };
}

/** Of each row, summed over the outputs. */
export function squaredErrors({ outputs }: Observed, means: Matrix): Float64Array {
  return squaredLengths(transpose({ ...outputs, data: addScaled(outputs.data.slice(), means.data, -1) }));
}

function squaredDeviations(observed: Observed): Float64Array {
  const levels = rowsOf(observed.outputs).map((values) => mean(values, observed.weights));
  return squaredErrors(observed, constantMeans(levels, observed.outputs.cols));
}

/** The mean over the responses of each one's `amounts` over its variance. */
function overVariance(observed: readonly Observed[], amounts: readonly Float64Array[]): Measured {
  const linearised = new Float64Array(amounts[0].length);
  const ratios = observed.map((own, r) => {
    const deviations = squaredDeviations(own);
    const total = mean(deviations, own.weights) || 1;
    const ratio = mean(amounts[r], own.weights) / total;
    addScaled(linearised, addScaled(amounts[r].slice(), deviations, -ratio), 1 / (total * observed.length));
    return ratio;
  });
  return { value: mean(ratios), error: measuredMean(linearised, observed[0]).error };
}

type Censored = Observed & { readonly event: Float64Array };

/** A censored response is the only one. */
export const isCensored = (observed: Observed): observed is Censored => observed.event !== undefined;

const ranking = ({ outputs, event, weights, foldSizes }: Censored, medians: Matrix) =>
  concordance({ y: outputs.data, event, weights }, medians.data, foldSizes);

export function concordanceOn(observed: Censored, medians: Matrix): Measured {
  const { value, influences } = ranking(observed, medians);
  return { value, error: measuredMean(influences, observed).error };
}

/** Squared errors are unknown for censored rows, so concordances stand in, as R². The gain keeps its ratio to its error. */
function censoredGain(observed: Censored, medians: Matrix, rival: Matrix): Measured {
  const [own, other] = [medians, rival].map((one) => ranking(observed, one));
  const value = concordanceAsR2(own.value) - concordanceAsR2(other.value);
  const { error } = measuredMean(addScaled(own.influences, other.influences, -1), observed);
  return { value, error: error * (value / (own.value - other.value) || 1) };
}

/** `means` has an entry for each response. */
export function explainedBy(observed: readonly Observed[], means: readonly Matrix[]): Measured {
  if (isCensored(observed[0])) {
    const { value, error } = concordanceOn(observed[0], means[0]);
    const [low, high] = [value - error, value + error].map(concordanceAsR2);
    return { value: concordanceAsR2(value), error: Math.abs(high - low) / 2 };
  }
  const { value, error } = overVariance(
    observed,
    observed.map((own, r) => squaredErrors(own, means[r])),
  );
  return { value: 1 - value, error };
}

/** The R² of `means` less that of `rival`. Both meet the same rows, so this is far surer than either. */
export function gainOver(observed: readonly Observed[], means: readonly Matrix[], rival: readonly Matrix[]): Measured {
  if (isCensored(observed[0])) return censoredGain(observed[0], means[0], rival[0]);
  return overVariance(
    observed,
    observed.map((own, r) => addScaled(squaredErrors(own, rival[r]), squaredErrors(own, means[r]), -1)),
  );
}

/** The mean over the responses that are classes, if any are. Where classes tie for the lead, each gets its share. */
export function accuracyOn(observed: readonly Observed[], means: readonly Matrix[]): Measured | undefined {
  const labelled = range(observed.length).filter((r) => observed[r].outputs.rows > 1);
  if (labelled.length === 0) return undefined;
  const hits = new Float64Array(means[0].cols);
  for (const r of labelled) {
    const truths = rowsOf(transpose(observed[r].outputs));
    for (const [i, shares] of rowsOf(transpose(means[r])).entries()) {
      const most = Math.max(...shares);
      const leaders = shares.map((share) => Number(share > most - 1e-9));
      hits[i] += dot(leaders, truths[i]) / (sum(leaders) * labelled.length);
    }
  }
  return measuredMean(hits, observed[0]);
}
