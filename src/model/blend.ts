/** The saved predictor where the directions do not suffice: a weighted mean of several models' predictions. */

import * as v from "valibot";
import type { SavedLaw } from "../families/law.ts";
import { fromRows, type Matrix, matrix } from "../numeric/matrix.ts";
import { hasWidth, nonNegative, numbers } from "../numeric/schemas.ts";
import { addScaled, sum } from "../numeric/vector.ts";
import type { Response } from "../table/encode/schema.ts";
import { inputsAndCoordinates, type Projection } from "./directions.ts";
import { basisFits, featureCount } from "./kernel/features.ts";
import {
  kernelSchema,
  kernelScorer,
  linearSchema,
  linearScorer,
  meansFromScores,
  outputCount,
  splitOutputs,
} from "./scores.ts";

export const blendSchema = v.object({
  /** The mean of each output. */
  constant: numbers,
  linear: linearSchema,
  kernels: v.array(kernelSchema),
  /** For each response, the shares of the directions' model, the constant, the linear model and each kernel model. */
  shares: v.array(v.array(nonNegative)),
});
export type Blend = v.InferOutput<typeof blendSchema>;

/** Places among the shares. */
export const DIRECTIONS = 0;
export const CONSTANT = 1;
export const LINEAR = 2;
export const FIRST_KERNEL = 3;

export function blendFits(
  { constant, linear, kernels, shares }: Blend,
  columns: number,
  dimension: number,
  responses: readonly Response[],
): boolean {
  const outputs = sum(responses.map(outputCount));
  return (
    [constant, linear.weights, ...kernels.map(({ weights }) => weights)].every(({ length }) => length === outputs) &&
    [shares, ...kernels.map(({ ceilings }) => ceilings)].every(({ length }) => length === responses.length) &&
    linear.centre.length === columns &&
    hasWidth(linear.weights, columns + 1) &&
    hasWidth(shares, FIRST_KERNEL + kernels.length) &&
    kernels.every(
      ({ basis, weights }) => basisFits(basis, columns + dimension) && hasWidth(weights, featureCount(basis)),
    )
  );
}

/** The same means for each of `rows` rows. */
export function constantMeans(constant: readonly number[], rows: number): Matrix {
  return fromRows(
    constant.map((value) => new Float64Array(rows).fill(value)),
    rows,
  );
}

export function mixed(members: readonly Matrix[], shares: ArrayLike<number>): Matrix {
  const result = matrix(members[0].rows, members[0].cols);
  for (const [k, { data }] of members.entries()) if (shares[k] > 0) addScaled(result.data, data, shares[k]);
  return result;
}

/** Returns a function from rows, and the directions' model's view of them and means, to each response's blended means. */
export function blender(
  { constant, linear, kernels, shares }: Blend,
  responses: readonly Response[],
  laws: readonly SavedLaw[],
): (x: Matrix, projection: Projection, means: readonly Matrix[]) => Matrix[] {
  const linearScores = linearScorer(linear);
  const scorers = kernels.map(kernelScorer);
  return (x, projection, means) => {
    const columns = inputsAndCoordinates(projection);
    const [levels, lines, ...scores] = [
      constantMeans(constant, x.rows),
      linearScores(x),
      ...scorers.map((score) => score(columns)),
    ].map((all) => splitOutputs(responses, all));
    return laws.map((law, r) => {
      const flexible = scores.map((own, k) => meansFromScores(law, own[r], kernels[k].ceilings[r]));
      return mixed([means[r], levels[r], meansFromScores(law, lines[r]), ...flexible], shares[r]);
    });
  };
}
