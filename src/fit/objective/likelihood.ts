/** The ridge model's loss, gradient and Fisher information, summed over a block of rows. */

import { familyOf, headCount, type Law } from "../../families/law.ts";
import { withWorkspace } from "../../kernel/workspace.ts";
import {
  alongCoordinates,
  bindLink,
  boundLinkSize,
  type Link,
  linkOf,
  partsOf,
  tileLoader,
  tileStride,
} from "../../model/link.ts";
import { type Matrix, matrix } from "../../numeric/matrix.ts";
import { sum } from "../../numeric/vector.ts";
import type { Block } from "../../table/encode/block.ts";
import { type CurvatureRequest, type Information, informationDoubles, informationSum } from "./information.ts";
import { MOST_NARROW_INPUTS, projection, WIDE_TILE_ROWS } from "./wide-tiles.ts";

export interface LikelihoodRequest {
  readonly centre?: Float64Array;
  readonly curvature?: CurvatureRequest;
  /** Keeps each row's slope of the loss along each coordinate. */
  readonly slopes?: boolean;
}

/** The information is empty unless asked for. */
export interface Likelihood extends Information {
  readonly loss: number;
  readonly gradient: Float64Array;
  /** heads x rows. */
  readonly heads: Matrix;
  /** dimension x rows. Empty unless asked for. */
  readonly slopes: Matrix;
}

export function likelihood(
  block: Block,
  link: Link,
  laws: readonly Law[],
  request: LikelihoodRequest = {},
): Likelihood {
  const { curvature, centre } = request;
  const isProjected = link.inputs > MOST_NARROW_INPUTS && !centre && (!curvature || curvature.form === "heads");
  if (!isProjected) return sumOverTiles(block, link, laws, request);
  return sumOverTiles(block, alongCoordinates(link), laws, request, partsOf(link).directions);
}

/** If `directions` are given, the link takes the coordinates along them, and the gradient in them replaces that in its own. */
function sumOverTiles(
  block: Block,
  link: Link,
  laws: readonly Law[],
  request: LikelihoodRequest,
  directions?: Matrix,
): Likelihood {
  const { curvature } = request;
  const { rows, cols } = block.x;
  const stride = tileStride(directions ? Math.min(rows, WIDE_TILE_ROWS) : rows);
  const size = link.parameters.length;
  const factorVectors = curvature ? Math.max(...laws.map((law) => (headCount(law) * (headCount(law) + 1)) / 2)) : 0;
  const heads = matrix(link.heads, rows);
  const coordinateSlopes = matrix(request.slopes ? link.dimension : 0, rows);
  const need =
    boundLinkSize(link, stride) +
    size +
    (curvature ? informationDoubles(link, stride, curvature) : 0) +
    stride * (cols + link.heads + factorVectors + 6) +
    cols +
    2 * (directions?.data.length ?? 0);

  return withWorkspace(need, (space) => {
    const { kernel } = space;
    const bound = bindLink(space, link, stride);
    const wide = directions && projection(space, block.x, stride, directions);
    const load = wide?.load ?? tileLoader(space, block.x, stride, request.centre);
    const tileSlopes = bound.work.subarray(bound.work.length - link.dimension * stride);
    const gradient = space.doubles(size);
    const information = curvature && informationSum(space, link, { rows, stride }, curvature);
    const factors = space.uninitialised(factorVectors * stride);
    const slopes = space.uninitialised(link.heads * stride);
    const scratch = space.uninitialised(4 * stride);
    const y = space.uninitialised(stride);
    const weights = space.uninitialised(stride).fill(1);
    let loss = 0;
    let totalWeight = 0;
    let curvedWeight = 0;

    for (let start = 0; start < rows; start += stride) {
      const count = Math.min(stride, rows - start);
      const curved = curvature !== undefined && start < curvature.rows;
      if (block.weights) weights.set(block.weights.subarray(start, start + count));
      const weight = block.weights ? sum(weights.subarray(0, count)) : count;
      totalWeight += weight;
      if (curved) curvedWeight += weight;
      load(bound.x, start, count);
      kernel.linkForward(bound.heads.byteOffset);
      // The rows that pad the last tile must add nothing.
      if (count < stride) slopes.fill(0);

      for (let response = 0, first = 0; response < laws.length; first += headCount(laws[response++])) {
        const law = laws[response];
        const family = familyOf(law);
        for (let i = 0; i < count; i++) y[i] = block.y.data[(start + i) * laws.length + response];
        if (count < stride) factors.fill(0);
        const own = { heads: bound.heads.subarray(first * stride), slopes: slopes.subarray(first * stride) };
        loss += family.loss(law, {
          kernel,
          count,
          stride,
          y,
          weights,
          scratch,
          extras: block.extras,
          start,
          factors: curved ? factors : null,
          heads: own.heads,
          slopes: own.slopes,
        });
        if (curved) information?.addResponse(family.factors(law), first, factors);
      }
      if (curved) information?.endTile();

      kernel.addLinkGradient(gradient.byteOffset, slopes.byteOffset);
      keepVectors(heads, start, count, bound.heads, stride);
      keepVectors(coordinateSlopes, start, count, tileSlopes, stride);
      wide?.addRows(tileSlopes);
    }
    return {
      loss,
      heads,
      gradient: wide
        ? linkOf({ ...partsOf({ ...link, parameters: gradient }), directions: wide.sums }).parameters
        : gradient.slice(),
      ...(information?.total(totalWeight / curvedWeight) ?? { fisher: matrix(0, 0), headBlocks: [] }),
      slopes: coordinateSlopes,
    };
  });
}

function keepVectors(target: Matrix, start: number, count: number, vectors: Float64Array, stride: number): void {
  for (let i = 0; i < target.rows; i++)
    target.data.set(vectors.subarray(i * stride, i * stride + count), i * target.cols + start);
}
