/** Class labels, by a softmax over a head for each class. */

import * as v from "valibot";
import { type Matrix, matrix, rowsOf } from "../numeric/matrix.ts";
import { exp, log } from "../numeric/portable.ts";
import { range } from "../numeric/vector.ts";
import type { Family } from "./family.ts";

const TINY = 1e-300;

const schema = v.object({ kind: v.literal("classes"), count: v.pipe(v.number(), v.integer(), v.minValue(2)) });
export type ClassesLaw = v.InferOutput<typeof schema>;

/** The softmax of each column of `heads`. */
export function classProbabilities({ rows, cols, data }: Matrix): Matrix {
  const result = new Float64Array(data.length);
  for (let i = 0; i < cols; i++) {
    let largest = Number.NEGATIVE_INFINITY;
    let total = 0;
    for (let c = 0; c < rows; c++) largest = Math.max(largest, data[c * cols + i]);
    for (let c = 0; c < rows; c++) {
      result[c * cols + i] = exp(data[c * cols + i] - largest);
      total += result[c * cols + i];
    }
    for (let c = 0; c < rows; c++) result[c * cols + i] /= total;
  }
  return matrix(rows, cols, result);
}

export const classes: Family<ClassesLaw, ClassesLaw> = {
  offer: ({ classes: labels }) => (labels ? [{ kind: "classes", count: labels.length }] : []),
  describe: ({ count }) => `${count} classes`,
  heads: ({ count }) => range(count).map((c) => ({ role: `class ${c}`, weights: 0.5, intercept: 0.1 })),
  // Factor c is the choice between class c and the classes after it.
  factors: ({ count }) => range(count - 1).map((first) => ({ first, span: count - first })),

  loss({ count: size }, { count: rows, stride, y, weights, heads, slopes, factors }) {
    const shares = classProbabilities(matrix(size, stride, heads.subarray(0, size * stride))).data;
    let loss = 0;
    for (let i = 0; i < rows; i++) {
      loss -= weights[i] * log(shares[y[i] * stride + i] + TINY);
      for (let c = 0; c < size; c++)
        slopes[c * stride + i] = weights[i] * (shares[c * stride + i] - Number(y[i] === c));
      if (!factors) continue;
      let later = shares[(size - 1) * stride + i] + TINY;
      for (let c = size - 2, vector = (size * (size + 1)) / 2 - 3; c >= 0; c--, vector -= size - c) {
        const own = shares[c * stride + i];
        const root = Math.sqrt((weights[i] * own * later) / (own + later));
        factors[vector * stride + i] = root;
        for (let j = c + 1; j < size; j++)
          factors[(vector + j - c) * stride + i] = -root * (shares[j * stride + i] / later);
        later += own;
      }
    }
    return loss;
  },

  normaliser: () => 0,
  retune: (law) => law,
  residuals: (law, { y, heads }) =>
    rowsOf(classProbabilities(heads))
      .slice(law.count === 2 ? 1 : 0)
      .map((shares, c) => shares.map((share, i) => Number(y[i] === (law.count === 2 ? 1 : c)) - share)),
  sharpness: () => 1,
  saved: ({ kind, count }) => ({ kind, count }),

  schema,
  headCount: ({ count }) => count,
  means: (_, heads) => classProbabilities(heads),
  support: () => [0, 1],
  graphMeans: (graph, { count }, heads) => graph.apply("Softmax", heads(0, count)),
};
