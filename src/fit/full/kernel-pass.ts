/** The sums from which the full model's weights follow: one Gram matrix of its features. */
import { type Basis, featureMap } from "../../model/kernel/features.ts";
import { type Matrix, scaledColumns, sideBySide, transpose } from "../../numeric/matrix.ts";
import { gram, multiplyTransposed, transposeMultiply } from "../../numeric/products.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { addScaled, dot } from "../../numeric/vector.ts";
import { coordinates } from "../../numeric/whitening.ts";
import type { Pass } from "../../passes/pass.ts";
import { type Fences, withinFences } from "../../sample/fences.ts";
import { blockRange, weightsOf } from "../../table/encode/block.ts";
import { scaledTargets, type TargetScale } from "./targets.ts";

export interface KernelParameters {
  readonly basis: Basis;
  readonly scales: readonly TargetScale[];
  /** Turns the features into ones with unit prior variance. It doubles the work, and saves half the digits. */
  readonly whitener: Matrix | null;
  /** The coordinates are directions (x - centre). */
  readonly centre: Float64Array;
  readonly directions: Matrix;
  readonly fences: Fences | null;
}

export interface KernelSums {
  rows: number;
  weight: number;
  /** Of the targets. */
  squares: number;
  readonly gram: Matrix;
  /** outputs x features. */
  readonly moments: Matrix;
}

const ROWS_AT_ONCE = 1024;

function mergeKernelSums(earlier: KernelSums, later: KernelSums): KernelSums {
  earlier.rows += later.rows;
  earlier.weight += later.weight;
  earlier.squares += later.squares;
  addScaled(earlier.gram.data, later.gram.data);
  addScaled(earlier.moments.data, later.moments.data);
  return earlier;
}

export const kernelPass: Pass<KernelParameters, KernelSums> = {
  name: "kernel-features",
  sumBlock(block, { basis, scales, whitener, centre, directions, fences }) {
    const inside = fences ? withinFences(block, fences) : block;
    const featuresOf = featureMap(basis);
    const sumRows = (start: number): KernelSums => {
      const part = blockRange(inside, start, Math.min(inside.x.rows, start + ROWS_AT_ONCE));
      const plain = featuresOf(sideBySide([part.x, coordinates(part.x, centre, directions)]));
      const features = whitener ? multiplyTransposed(plain, whitener) : plain;
      const targets = transpose(scaledTargets(part.y, scales));
      const weighted = scaledColumns(targets, weightsOf(part));
      return {
        rows: part.x.rows,
        weight: totalWeight(part.x.rows, part.weights),
        squares: dot(weighted.data, targets.data),
        gram: gram(features, { weights: part.weights }),
        moments: transposeMultiply(transpose(weighted), features),
      };
    };
    const total = sumRows(0);
    for (let start = ROWS_AT_ONCE; start < inside.x.rows; start += ROWS_AT_ONCE) mergeKernelSums(total, sumRows(start));
    return total;
  },
  merge: mergeKernelSums,
};
