/**
 * Any family, with offsets on its heads. The adjusters' weights belong to the law, not the link. They are profiled
 * out of the likelihood, under the same weak prior as a head's other weights.
 */

import { withWorkspace } from "../kernel/workspace.ts";
import { cholesky, choleskySolve, logDeterminant } from "../numeric/cholesky.ts";
import { type Matrix, matrix, row, scaledColumns } from "../numeric/matrix.ts";
import { log } from "../numeric/portable.ts";
import { apply, multiplyTransposed } from "../numeric/products.ts";
import { addScaled, dot, range, sum, times } from "../numeric/vector.ts";
import type { Family, Fitted } from "./family.ts";
import { type Offsets, valuesOf, withOffsets } from "./offsets.ts";

export interface Shifted {
  readonly offsets: Offsets;
}

/** The loss near the law's present weights, which are listed head by head. */
export interface AdjusterTerms {
  readonly loss: number;
  readonly gradient: Float64Array;
  /** Its lower triangle. */
  readonly fisher: Matrix;
  /** Standardised: adjusters x rows. */
  readonly adjusters: Matrix;
  /** For each pair of heads, each row's information. */
  readonly information: readonly (readonly Float64Array[])[];
}

/** `fitted` has the link's own heads; the result has the law's. */
export function shiftedRows<Law extends Shifted, Saved>(family: Family<Law, Saved>, law: Law, fitted: Fitted): Fitted {
  const { heads, extras } = fitted;
  const rows = { extras, start: 0, count: heads.cols, stride: heads.cols };
  return { ...fitted, heads: { ...heads, data: withOffsets(law.offsets, family.heads(law), heads.data, rows) } };
}

/** The loss, and each row's slope and information along the heads. */
function rowTerms<Law, Saved>(family: Family<Law, Saved>, law: Law, { y, weights, heads, extras }: Fitted) {
  const { rows: size, cols: count } = heads;
  // The kernel's maps may run on to the end of a SIMD vector.
  const stride = 4 * Math.ceil(count / 4);
  const padded = matrix(size, stride);
  for (let h = 0; h < size; h++) row(padded, h).set(row(heads, h));
  const [slopes, factors] = [size, (size * (size + 1)) / 2].map((vectors) => matrix(vectors, stride));
  const tile = { count, stride, start: 0, y, weights, extras, heads: padded.data, slopes: slopes.data };
  const loss = withWorkspace(4 * stride, (space) =>
    family.loss(law, { ...tile, factors: factors.data, kernel: space.kernel, scratch: space.doubles(4 * stride) }),
  );
  const information = range(size).map(() => range(size).map(() => new Float64Array(count)));
  let vector = 0;
  for (const { first, span } of family.factors(law)) {
    const roots = range(span).map(() => row(factors, vector++).subarray(0, count));
    for (let a = 0; a < span; a++) {
      for (let b = 0; b < span; b++) {
        const pair = information[first + a][first + b];
        for (let i = 0; i < count; i++) pair[i] += roots[a][i] * roots[b][i];
      }
    }
  }
  return { loss, slopes: range(size).map((h) => row(slopes, h).subarray(0, count)), information };
}

/** `family` knows nothing of offsets, and `fitted` has them in its heads. */
export function adjusterTerms<Law extends Shifted, Saved>(
  family: Family<Law, Saved>,
  law: Law,
  fitted: Fitted,
): AdjusterTerms {
  const adjusters = matrix(law.offsets.adjusters.length, fitted.y.length);
  for (const [k, own] of law.offsets.adjusters.entries()) {
    const [values, target] = [valuesOf(own, fitted.extras), row(adjusters, k)];
    for (let i = 0; i < target.length; i++) target[i] = (values[i] - own.centre) / own.deviation;
  }
  const { loss, slopes, information } = rowTerms(family, law, fitted);
  const size = adjusters.rows;
  const gradient = new Float64Array(slopes.length * size);
  const fisher = matrix(gradient.length, gradient.length);
  for (const [a, own] of slopes.entries()) {
    gradient.set(apply(adjusters, own), a * size);
    for (let b = 0; b <= a; b++) {
      const block = multiplyTransposed(scaledColumns(adjusters, information[a][b]), adjusters);
      for (let k = 0; k < size; k++) row(fisher, a * size + k).set(row(block, k), b * size);
    }
  }
  return { loss, gradient, fisher, adjusters, information };
}

export function adjusterPrecisions<Law extends Shifted, Saved>(family: Family<Law, Saved>, law: Law): Float64Array {
  return Float64Array.from(family.heads(law).flatMap(({ weights }) => law.offsets.adjusters.map(() => weights)));
}

/** Head by head. */
export function adjusterWeights<Law extends Shifted, Saved>(family: Family<Law, Saved>, law: Law): Float64Array {
  const { adjusters, weights } = law.offsets;
  return Float64Array.from(family.heads(law).flatMap(({ role }) => adjusters.map((_, k) => weights[role]?.[k] ?? 0)));
}

/** The negative log posterior of the weights, its gradient, and the factor of its curvature if that is finite. */
function posteriorAt<Law extends Shifted, Saved>(family: Family<Law, Saved>, law: Law, fitted: Fitted) {
  const { loss, gradient, fisher } = adjusterTerms(family, law, fitted);
  const [weights, precisions] = [adjusterWeights(family, law), adjusterPrecisions(family, law)];
  const pulls = times(weights, precisions);
  const penalty = 0.5 * dot(pulls, weights);
  // The slack lets adjusters repeat each other where the noise has vanished.
  const ridge = precisions.map((precision, i) => precision + 1e-12 * row(fisher, i)[i]);
  return { value: loss + penalty, penalty, gradient: addScaled(gradient, pulls), factor: cholesky(fisher, ridge) };
}

const MOST_STEPS = 8;
/** A step that promises less log posterior is within the quadratic's reach, and is taken unchecked. */
const SHORT_STEP = 2;

/** The law with the best weights, given the link's own heads in `fitted`. */
export function readjusted<Law extends Shifted, Saved>(family: Family<Law, Saved>, start: Law, fitted: Fitted): Law {
  const size = start.offsets.adjusters.length;
  const moved = (law: Law, step: Float64Array, length: number): Law => {
    const all = addScaled(adjusterWeights(family, law), step, -length);
    const weights = family.heads(law).map(({ role }, h) => [role, all.slice(h * size, (h + 1) * size)]);
    return { ...law, offsets: { ...law.offsets, weights: Object.fromEntries(weights) } };
  };
  const pointAt = (law: Law) => ({ law, ...posteriorAt(family, law, shiftedRows(family, law, fitted)) });
  let point = pointAt(start);
  for (let steps = 0, length = 1; steps < MOST_STEPS && point.factor; steps++) {
    const step = choleskySolve(point.factor, point.gradient);
    if (0.5 * dot(step, point.gradient) < SHORT_STEP) return moved(point.law, step, length);
    const next = pointAt(moved(point.law, step, length));
    if (next.value < point.value) [point, length] = [next, 1];
    else length /= 3;
  }
  return point.law;
}

export function withOffsetHeads<Law extends Shifted, Saved>(family: Family<Law, Saved>): Family<Law, Saved> {
  const spentOn = ({ offsets }: Law, { weights }: Fitted): number => offsets.adjusters.length / sum(weights);
  return {
    ...family,
    loss: (law, tile) =>
      family.loss(law, { ...tile, heads: withOffsets(law.offsets, family.heads(law), tile.heads, tile) }),
    normaliser(law, fitted) {
      const own = family.normaliser(law, fitted);
      if (law.offsets.adjusters.length === 0) return own;
      // Laplace's integral over the weights, so that a law with more heads pays for theirs.
      const { penalty, factor } = posteriorAt(family, law, fitted);
      if (!factor) return Number.POSITIVE_INFINITY;
      return own + penalty + 0.5 * (logDeterminant(factor) - sum(adjusterPrecisions(family, law).map(log)));
    },
    retune: (law, fitted, spent) => family.retune(law, fitted, spent + spentOn(law, fitted)),
    saved: (law, fitted, inflation) =>
      family.saved(law, fitted, 1 / Math.max(0.1, 1 / inflation - spentOn(law, fitted))),
  };
}
