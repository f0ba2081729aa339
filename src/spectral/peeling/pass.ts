/** What one Gauss-Newton step on the directions needs from a table that peeling has seen only a sample of. */
import { copyOf, type Matrix, matrix, row } from "../../numeric/matrix.ts";
import { combineRows, transposeMultiply } from "../../numeric/products.ts";
import { addScaled } from "../../numeric/vector.ts";
import { coordinates } from "../../numeric/whitening.ts";
import { type MomentSums, mergeMoments, sumMoments } from "../../passes/moments.ts";
import type { Pass } from "../../passes/pass.ts";
import { type Fences, withinFences, withinResponseFences } from "../../sample/fences.ts";
import { targetsOf } from "../moments/targets.ts";
import { type Link, linkErrors } from "./link.ts";

export interface Standardiser {
  readonly classes: readonly number[];
  readonly means: readonly number[];
  readonly deviations: readonly number[];
}

export function standardTargets(y: Matrix, { classes, means, deviations }: Standardiser): Matrix {
  const { rows, cols, data } = targetsOf(y, classes);
  return matrix(
    rows,
    cols,
    data.map((value, at) => (value - means[at % cols]) / (deviations[at % cols] || 1)),
  );
}

export interface PolishParameters {
  /** Of x and y, for the moments. */
  readonly centre: Float64Array;
  readonly fences: Fences;
  readonly responseFences: Fences;
  readonly standardiser: Standardiser;
  /** The link's coordinates are axes (x - origin). */
  readonly origin: Float64Array;
  readonly axes: Matrix;
  readonly link: Link;
}

export interface PolishSums {
  readonly moments: MomentSums;
  /** Of score (x - centre)', and of the scores alone. */
  readonly crossed: Matrix;
  readonly scores: Float64Array;
  readonly curvature: Matrix;
  wild: number;
}

export const polishPass: Pass<PolishParameters, PolishSums> = {
  name: "peeling-polish",
  sumBlock(all, { centre, fences, responseFences, standardiser, origin, axes, link }) {
    const tame = withinResponseFences(all, responseFences);
    const moments = sumMoments(tame, { centre, fences });
    const { x, y, weights } = moments.leftOut > 0 ? withinFences(tame, fences) : tame;
    const rows = { z: coordinates(x, origin, axes), targets: standardTargets(y, standardiser), weights };
    const { scores, curvature } = linkErrors(rows, link);
    const centred = copyOf(x);
    for (let i = 0; i < x.rows; i++) addScaled(row(centred, i), centre, -1);
    return {
      moments,
      crossed: transposeMultiply(scores, centred),
      scores: combineRows(scores, new Float64Array(x.rows).fill(1)),
      curvature,
      wild: all.x.rows - tame.x.rows,
    };
  },
  merge(earlier, later) {
    mergeMoments(earlier.moments, later.moments);
    addScaled(earlier.crossed.data, later.crossed.data);
    addScaled(earlier.scores, later.scores);
    addScaled(earlier.curvature.data, later.curvature.data);
    earlier.wild += later.wild;
    return earlier;
  },
};
