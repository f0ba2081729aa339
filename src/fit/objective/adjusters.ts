/** The adjusting columns' weights beside the link's: kept at their best as it moves, and counted in its errors. */

import { adjusterPrecisions, adjusterTerms, readjusted, type Shifted } from "../../families/adjustment.ts";
import { bareFamilyOf, bareResponses, fittedResponses, hasOffsets, headCount, type Law } from "../../families/law.ts";
import { withWorkspace } from "../../kernel/workspace.ts";
import { bindLink, boundLinkSize, evaluateLink, type Link, tileLoader, tileStride } from "../../model/link.ts";
import { fromRows, type Matrix, mirrorLower, row, rowsOf, selectSquare } from "../../numeric/matrix.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { addScaled, range, scale, times } from "../../numeric/vector.ts";
import { type Block, blockRange } from "../../table/encode/block.ts";
import type { Information } from "./information.ts";
import { type Likelihood, type LikelihoodRequest, likelihood } from "./likelihood.ts";

/** Either all of a fit's laws have adjusters, or none has. */
export function areAdjusted(laws: readonly Law[]): laws is readonly (Law & Shifted)[] {
  return hasOffsets(laws[0]) && laws[0].offsets.adjusters.length > 0;
}

/** The laws with the adjusters' best weights beside this link. */
export function readjustedLaws(block: Block, link: Link, laws: readonly Law[]): readonly Law[] {
  if (!areAdjusted(laws)) return laws;
  const responses = bareResponses(laws, block, evaluateLink(link, block.x).heads);
  return laws.map((law, r) => readjusted(bareFamilyOf(law), law, responses[r]));
}

/** The gradient in the link's parameters of a sum with these slopes along its heads from `first` on. */
function pulledBack(link: Link, x: Matrix, first: number, slopes: readonly Float64Array[]): Float64Array {
  const stride = tileStride(x.rows);
  const need = boundLinkSize(link, stride) + link.parameters.length + stride * (x.cols + link.heads) + x.cols;
  return withWorkspace(need, (space) => {
    const bound = bindLink(space, link, stride);
    const load = tileLoader(space, x, stride);
    const [gradient, tile] = [space.doubles(link.parameters.length), space.doubles(link.heads * stride)];
    for (let start = 0; start < x.rows; start += stride) {
      const count = Math.min(stride, x.rows - start);
      load(bound.x, start, count);
      space.kernel.linkForward(bound.heads.byteOffset);
      tile.fill(0);
      for (const [h, own] of slopes.entries()) tile.set(own.subarray(start, start + count), (first + h) * stride);
      space.kernel.addLinkGradient(gradient.byteOffset, tile.byteOffset);
    }
    return gradient.slice();
  });
}

/**
 * The gradient and the information of the link's parameters, and then of the adjusters' weights. Without those, a
 * direction that goes with a batch would seem better known than it is.
 */
export function jointLikelihood(
  block: Block,
  link: Link,
  laws: readonly Law[],
  request: LikelihoodRequest,
): Pick<Likelihood, "fisher" | "gradient"> {
  if (!areAdjusted(laws)) return likelihood(block, link, laws, request);
  // The parts must come from the same rows, or together they need not be positive definite.
  const own = likelihood(block, link, laws, { curvature: { rows: block.x.rows, single: false } });
  const lower: ArrayLike<number>[] = rowsOf(own.fisher);
  const gradient = [...own.gradient];
  let first = 0;
  for (const [r, fitted] of fittedResponses(laws, block, own.heads).entries()) {
    const terms = adjusterTerms(bareFamilyOf(laws[r]), laws[r], fitted);
    const ofEarlier = new Float64Array(gradient.length - own.gradient.length);
    const crossed = terms.information.flatMap((pairs) =>
      rowsOf(terms.adjusters).map((values) =>
        pulledBack(
          link,
          block.x,
          first,
          pairs.map((pair) => times(pair, values)),
        ),
      ),
    );
    lower.push(...crossed.map((values, k) => [...values, ...ofEarlier, ...row(terms.fisher, k)]));
    gradient.push(...terms.gradient);
    first += headCount(laws[r]);
  }
  return { fisher: fromRows(lower, gradient.length), gradient: Float64Array.from(gradient) };
}

/** The link's prior `precisions`, and then the adjusters'. */
export function jointPrecisions(precisions: Float64Array, laws: readonly Law[]): Float64Array {
  if (!areAdjusted(laws)) return precisions;
  return Float64Array.from([...precisions, ...laws.flatMap((law) => [...adjusterPrecisions(bareFamilyOf(law), law)])]);
}

/**
 * The link's Fisher matrix when the adjusters follow it, from the first `rows`. Steps that took them as fixed would only
 * creep along a column that goes with a batch.
 */
export function profiledInformation(block: Block, link: Link, laws: readonly Law[], rows: number): Information {
  const first = blockRange(block, 0, Math.min(block.x.rows, rows));
  const joint = mirrorLower(jointLikelihood(first, link, laws, {}).fisher);
  scale(joint.data, totalWeight(block.x.rows, block.weights) / totalWeight(first.x.rows, first.weights));
  const precisions = jointPrecisions(new Float64Array(link.parameters.length), laws);
  for (let last = joint.rows - 1; last >= link.parameters.length; last--) {
    const along = row(joint, last);
    for (let i = 0; i < last; i++) addScaled(row(joint, i), along, -along[i] / (along[last] + precisions[last]));
  }
  return { fisher: selectSquare(joint, range(link.parameters.length)), headBlocks: [] };
}
