/** A kernel model's scores become means by one more number for each response, which held-out rows set. */

import { classProbabilities } from "../../families/classes.ts";
import { soberExp } from "../../families/exponential.ts";
import { type KernelModel, outputCount } from "../../model/scores.ts";
import { type Matrix, scaledColumns } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { quantiles } from "../../numeric/statistics.ts";
import { dot, range } from "../../numeric/vector.ts";
import type { Response } from "../../table/encode/schema.ts";
import { measuredMean, type Observed } from "./scores.ts";

/** The scores become factor x score + offset. */
export interface ScoreLink {
  readonly factor: number;
  readonly offset: number;
}

const SHARPNESSES = range(17).map((k) => 2 ** (k / 4 + 0.5));

export const linked = (scores: Matrix, { factor, offset }: ScoreLink): Matrix => ({
  ...scores,
  data: scores.data.map((score) => factor * score + offset),
});

/** Regression on indicators gives scores near 0 and 1. Their softmax needs a sharpness. */
function sharpening({ outputs, weights }: Observed, scores: Matrix): ScoreLink {
  const weighted = scaledColumns(outputs, weights).data;
  // The last term keeps a few rows that are all right from asking for certainty.
  const losses = SHARPNESSES.map(
    (factor) =>
      factor / 4 -
      dot(
        weighted,
        classProbabilities(linked(scores, { factor, offset: 0 })).data.map((share) => log(share + 1e-3)),
      ),
  );
  return { factor: SHARPNESSES[losses.indexOf(Math.min(...losses))], offset: 0 };
}

/** The exponential of a mean logarithm is below the mean, by a factor that the residuals show (Duan 1983). */
function smearing({ outputs, weights }: Observed, scores: Matrix, ceiling: number): ScoreLink {
  const ratios = outputs.data.map((y, i) => Math.max(0, y) / (soberExp(scores.data[i], ceiling) || 1));
  const [most] = quantiles(ratios, [0.99], weights);
  const { value, error } = measuredMean(
    ratios.map((ratio) => Math.min(ratio, most)),
    { weights, groups: undefined },
  );
  // Where the excess over 1 could be chance, it is taken for chance.
  const excess = (value - 1) * Math.max(0, 1 - error ** 2 / ((value - 1) ** 2 || 1));
  return { factor: 1, offset: log(1 + Math.max(0, excess)) };
}

export function chooseScoreLink(observed: Observed, scores: Matrix, ceiling: number | null): ScoreLink {
  if (observed.outputs.rows > 1) return sharpening(observed, scores);
  return ceiling === null ? { factor: 1, offset: 0 } : smearing(observed, scores, ceiling);
}

export function withScoreLinks(
  kernel: KernelModel,
  responses: readonly Response[],
  links: readonly ScoreLink[],
): KernelModel {
  const ofOutputs = responses.flatMap((response, r) => range(outputCount(response)).map(() => links[r]));
  const weights = kernel.weights.map((own, k) =>
    own.map((weight, f) => ofOutputs[k].factor * weight + (f === own.length - 1 ? ofOutputs[k].offset : 0)),
  );
  return { ...kernel, weights };
}
