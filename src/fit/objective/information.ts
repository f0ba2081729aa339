/**
 * Summing the Fisher matrix over tiles of rows. With few heads it is kept whole. With many, the whole would take time
 * cubic in their number, so each head's weights get a block of their own, and what lies between the blocks is left out.
 */

import type { Factor } from "../../families/family.ts";
import type { Workspace } from "../../kernel/workspace.ts";
import type { LinkShape } from "../../model/link.ts";
import { type Matrix, matrix } from "../../numeric/matrix.ts";
import { Random } from "../../numeric/random.ts";
import { range, scale } from "../../numeric/vector.ts";

export interface CurvatureRequest {
  /** The information comes from about this many of the first rows, scaled up to stand for all. */
  readonly rows: number;
  readonly single: boolean;
  /** By default the whole matrix. Otherwise a block for each head, with or without one for the directions and the units. */
  readonly form?: "blocks" | "heads";
}

/** Lower triangles along the diagonal of the Fisher matrix. */
export interface Information {
  /** For every parameter, or if there are `headBlocks`, for the directions and the units. */
  readonly fisher: Matrix;
  readonly headBlocks: readonly Matrix[];
}

export interface InformationSum {
  /** The `factors` of one response, whose heads begin at `first`, on the tile that the kernel holds. */
  addResponse(factors: readonly Factor[], first: number, vectors: Float64Array): void;
  endTile(): void;
  total(multiplier: number): Information;
}

const headWidth = ({ units, dimension }: LinkShape): number => units + dimension + 1;

/** The side of `Information.fisher`. */
export function fisherSize(link: LinkShape, { form }: Pick<CurvatureRequest, "form">): number {
  const shared = link.dimension * link.inputs + link.units * (link.dimension + 1);
  return form === "heads" ? 0 : shared + (form === "blocks" ? 0 : link.heads * headWidth(link));
}

/** The most of a workspace that a sum takes. */
export function informationDoubles(link: LinkShape, stride: number, request: CurvatureRequest): number {
  const side = fisherSize(link, request) + headWidth(link);
  return side * (side + stride) + link.heads * (headWidth(link) ** 2 + (link.heads + 1) * stride);
}

function wholeSum(space: Workspace, link: LinkShape, stride: number, request: CurvatureRequest): InformationSum {
  const { single } = request;
  const size = fisherSize(link, request);
  const fisher = space.doubles(size * size);
  const jacobian = space.uninitialised(size * stride).byteOffset;
  return {
    addResponse(factors, first, vectors) {
      let address = vectors.byteOffset;
      for (const factor of factors) {
        space.kernel.addLinkCurvature(fisher.byteOffset, address, first + factor.first, factor.span, jacobian, single);
        address += 8 * factor.span * stride;
      }
    },
    endTile() {},
    total: (multiplier) => ({ fisher: matrix(size, size, scale(fisher.slice(), multiplier)), headBlocks: [] }),
  };
}

/**
 * The shared block has a term for each row and factor, which is more than it needs. So each row's factors are added up
 * with random signs into a few `sketches`, whose squares have the same expectation (a count sketch).
 */
function blockSum(
  space: Workspace,
  link: LinkShape,
  stride: number,
  request: CurvatureRequest,
  sketches: number,
): InformationSum {
  const { kernel } = space;
  const { single } = request;
  const [size, width] = [fisherSize(link, request), headWidth(link)];
  const fisher = space.doubles(size * size);
  const blocks = range(link.heads).map(() => space.doubles(width * width));
  const jacobian = space.uninitialised(Math.max(size, width) * stride).byteOffset;
  const squares = space.doubles(link.heads * stride);
  const sketched = range(sketches).map(() => space.doubles(link.heads * stride));
  const random = new Random();
  const signs = new Float64Array(stride + link.heads).map(() => random.sign());
  let added = 0;
  return {
    addResponse(factors, first, vectors) {
      let from = 0;
      for (const factor of factors) {
        const sketch = sketched[added % sketches];
        for (let head = first + factor.first, end = head + factor.span; head < end; head++, from += stride) {
          const to = head * stride;
          for (let i = 0; i < stride; i++) squares[to + i] += vectors[from + i] * vectors[from + i];
          if (sketch) for (let i = 0; i < stride; i++) sketch[to + i] += signs[added + i] * vectors[from + i];
        }
        added++;
      }
    },
    endTile() {
      for (const sketch of sketched.slice(0, added)) {
        kernel.addSharedCurvature(fisher.byteOffset, sketch.byteOffset, jacobian, single);
        sketch.fill(0);
      }
      for (let i = 0; i < squares.length; i++) squares[i] = Math.sqrt(squares[i]);
      for (const [head, block] of blocks.entries())
        kernel.addHeadCurvature(block.byteOffset, squares.byteOffset + 8 * head * stride, jacobian, single);
      squares.fill(0);
      added = 0;
    },
    total: (multiplier) => ({
      fisher: matrix(size, size, scale(fisher.slice(), multiplier)),
      headBlocks: blocks.map((block) => matrix(width, width, scale(block.slice(), multiplier))),
    }),
  };
}

/** Where more rows are asked for than the table has, further sketches of each row stand in for them. */
export function informationSum(
  space: Workspace,
  link: LinkShape,
  { rows, stride }: { readonly rows: number; readonly stride: number },
  request: CurvatureRequest,
): InformationSum {
  if (!request.form) return wholeSum(space, link, stride, request);
  const sketches = request.form === "heads" ? 0 : Math.min(link.heads, Math.ceil(request.rows / rows));
  return blockSum(space, link, stride, request, sketches);
}
