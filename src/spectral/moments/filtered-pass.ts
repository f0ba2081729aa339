/** Moments of x weighted by a given filter of y. */

import { InputError } from "../../numeric/errors.ts";
import { type Matrix, matrix, row } from "../../numeric/matrix.ts";
import { multiplyTransposed } from "../../numeric/products.ts";
import { addScaled, dot } from "../../numeric/vector.ts";
import { type MomentParameters, type MomentSums, mergeMoments, sumMoments } from "../../passes/moments.ts";
import type { Pass } from "../../passes/pass.ts";
import type { Fences } from "../../sample/fences.ts";
import { withinResponseFences } from "../../sample/fences.ts";
import type { Block } from "../../table/encode/block.ts";
import { columnsOf, targetsOf } from "./targets.ts";

/** 1 where |y| reaches the threshold and 0 elsewhere, or any function of y. */
export type FixedFilter = { readonly threshold: number } | ((y: number) => number);

/** The filter of pHd: what a line leaves of each target. */
export interface Residual {
  readonly classes: readonly number[];
  readonly slopes: Matrix;
  readonly meanInputs: Float64Array;
  readonly meanTargets: Float64Array;
}

/** Each filter's value at each row. */
export function filterValues({ x, y }: Block, filter: FixedFilter | Residual): Float64Array[] {
  if ("threshold" in filter) {
    return columnsOf(y).map((values) => values.map((value) => +(Math.abs(value) >= filter.threshold)));
  }
  if ("slopes" in filter) {
    const fitted = columnsOf(multiplyTransposed(x, filter.slopes));
    return columnsOf(targetsOf(y, filter.classes)).map((values, j) => {
      const offset = dot(row(filter.slopes, j), filter.meanInputs);
      return values.map((value, i) => value - filter.meanTargets[j] - (fitted[j][i] - offset));
    });
  }
  const checked = (value: number): number => {
    const result = Number(filter(value));
    if (Math.abs(result) < 1e100) return result;
    throw new InputError(`The filter must give a finite number, but gave ${result} for y = ${value}.`);
  };
  return columnsOf(y).map((values) => values.map(checked));
}

export interface FilterParameters extends MomentParameters {
  readonly filter: FixedFilter | Residual;
  readonly responseFences: Fences | null;
  /** False if the plain moments are known already. */
  readonly plain: boolean;
}

export interface FilterSums {
  /** For each filter, two slices: its positive and its negative part. Then the plain moments, if asked for. */
  readonly moments: MomentSums[];
  /** Rows outside the response's fences. */
  farResponses: number;
}

export function signedMoments(block: Block, values: Float64Array, parameters: MomentParameters): MomentSums {
  const labels = new Int32Array(values.length);
  const weights = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) {
    labels[i] = values[i] === 0 ? -1 : +(values[i] < 0);
    weights[i] = Math.abs(values[i]) * (block.weights ? block.weights[i] : 1);
  }
  return sumMoments({ ...block, weights }, parameters, { labels, count: 2, pooled: false });
}

/** The sum of filter ((x - mean)(x - mean)'), and of the filter, over `weight`. `offset` is the mean less the centre. */
export function aboutMean(
  moments: MomentSums,
  offset: Float64Array,
  weight: number,
): { square: Matrix; level: number } {
  const size = offset.length;
  const width = moments.sums.cols;
  const level = (moments.weights[0] - moments.weights[1]) / weight;
  const first = addScaled(row(moments.sums, 0).slice(), row(moments.sums, 1), -1);
  const [positive, negative] = [row(moments.squares, 0), row(moments.squares, 1)];
  const square = matrix(size, size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const sum = positive[i * width + j] - negative[i * width + j] - first[i] * offset[j] - offset[i] * first[j];
      square.data[i * size + j] = square.data[j * size + i] = sum / weight + level * offset[i] * offset[j];
    }
  }
  return { square, level };
}

export const filteredMomentsPass: Pass<FilterParameters, FilterSums> = {
  name: "filtered-moments",
  sumBlock(all, { filter, responseFences, plain, centre, fences }) {
    const block = responseFences ? withinResponseFences(all, responseFences) : all;
    const inputs = { centre: centre.subarray(0, block.x.cols), fences };
    const moments = filterValues(block, filter).map((values) => signedMoments(block, values, inputs));
    if (plain) moments.push(sumMoments(block, { centre, fences }));
    return { moments, farResponses: all.x.rows - block.x.rows };
  },
  merge(earlier, later) {
    for (const [index, sums] of earlier.moments.entries()) mergeMoments(sums, later.moments[index]);
    earlier.farResponses += later.farResponses;
    return earlier;
  },
};
