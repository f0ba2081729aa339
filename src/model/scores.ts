/** The linear and kernel models give scores: a row for each number and for each class, and a column for each row of the table. */

import * as v from "valibot";
import { classProbabilities } from "../families/classes.ts";
import { ceilingSchema, soberExp } from "../families/exponential.ts";
import { familyOf, isForClasses, type SavedLaw } from "../families/law.ts";
import { fromRows, type Matrix, matrix, rowRange, transpose } from "../numeric/matrix.ts";
import { multiplyTransposed } from "../numeric/products.ts";
import { numberRows, numbers } from "../numeric/schemas.ts";
import { coordinates } from "../numeric/whitening.ts";
import type { Response } from "../table/encode/schema.ts";
import { basisSchema, featureMap } from "./kernel/features.ts";

export const outputCount = ({ classes }: Response): number => classes?.length ?? 1;

/** Each response's own rows. */
export function splitOutputs(responses: readonly Response[], scores: Matrix): Matrix[] {
  let end = 0;
  return responses.map((response) => {
    const start = end;
    end += outputCount(response);
    return rowRange(scores, start, end);
  });
}

/** Least squares and logistic regression, on the table's columns without logarithms. */
export const linearSchema = v.object({
  centre: numbers,
  /** For each output, its weights on x - centre and then its intercept. */
  weights: numberRows,
});
export type LinearModel = v.InferOutput<typeof linearSchema>;

export function linearScorer({ centre, weights }: LinearModel): (x: Matrix) => Matrix {
  const slopes = fromRows(weights.map((own) => own.slice(0, -1)));
  return (x) => {
    const scores = transpose(coordinates(x, centre, slopes));
    for (let at = 0; at < scores.data.length; at++) scores.data[at] += weights[Math.floor(at / x.rows)][centre.length];
    return scores;
  };
}

export const kernelSchema = v.object({
  basis: basisSchema,
  /** For each output, its weight on each feature. */
  weights: numberRows,
  /** For each response whose score is a logarithm, the ceiling of its exponential; otherwise null. */
  ceilings: v.array(ceilingSchema),
});
export type KernelModel = v.InferOutput<typeof kernelSchema>;

/** So many rows' features stay in cache. */
const ROWS_AT_ONCE = 64;

/** The scorer takes the inputs and the coordinates. */
export function kernelScorer({ basis, weights }: KernelModel): (columns: Matrix) => Matrix {
  const featuresOf = featureMap(basis);
  const output = fromRows(weights);
  return (columns) => {
    const scores = matrix(columns.rows, output.rows);
    for (let start = 0; start < columns.rows; start += ROWS_AT_ONCE) {
      const rows = rowRange(columns, start, Math.min(columns.rows, start + ROWS_AT_ONCE));
      scores.data.set(multiplyTransposed(featuresOf(rows), output).data, start * output.rows);
    }
    return transpose(scores);
  };
}

/** One response's scores as its means, within the range that its law allows. */
export function meansFromScores(law: SavedLaw, scores: Matrix, ceiling: number | null = null): Matrix {
  if (isForClasses(law)) return classProbabilities(scores);
  const [low, high] = familyOf(law).support(law);
  const meanAt = (score: number): number =>
    Math.max(low, Math.min(high, ceiling === null ? score : soberExp(score, ceiling)));
  return matrix(1, scores.cols, scores.data.map(meanAt));
}
