/**
 * The function behind a ridge model: z = B x, features = (tanh(A (z, 1)), z, 1), heads = U features.
 * The heads are the parameters of the response's law, such as its location and log scale.
 */
import { type Workspace, withWorkspace } from "../kernel/workspace.ts";
import { identity, type Matrix, matrix } from "../numeric/matrix.ts";

export interface LinkShape {
  readonly inputs: number;
  readonly dimension: number;
  readonly units: number;
  readonly heads: number;
}

export interface Link extends LinkShape {
  /** B, A and U, each row-major. */
  readonly parameters: Float64Array;
}

export interface LinkParts {
  /** B: dimension x inputs. */
  readonly directions: Matrix;
  /** A: units x (dimension + 1). */
  readonly hidden: Matrix;
  /** U: heads x (units + dimension + 1). */
  readonly output: Matrix;
}

export function parameterCount({ inputs, dimension, units, heads }: LinkShape): number {
  return dimension * inputs + units * (dimension + 1) + heads * (units + dimension + 1);
}

/** Views of the link's parameters. */
export function partsOf({ inputs, dimension, units, heads, parameters }: Link): LinkParts {
  const hiddenStart = dimension * inputs;
  const outputStart = hiddenStart + units * (dimension + 1);
  return {
    directions: matrix(dimension, inputs, parameters.subarray(0, hiddenStart)),
    hidden: matrix(units, dimension + 1, parameters.subarray(hiddenStart, outputStart)),
    output: matrix(heads, units + dimension + 1, parameters.subarray(outputStart)),
  };
}

export function linkOf({ directions, hidden, output }: LinkParts): Link {
  const shape = { inputs: directions.cols, dimension: directions.rows, units: hidden.rows, heads: output.rows };
  const parameters = new Float64Array(parameterCount(shape));
  parameters.set(directions.data);
  parameters.set(hidden.data, directions.data.length);
  parameters.set(output.data, directions.data.length + hidden.data.length);
  return { ...shape, parameters };
}

/** The same link, taking its coordinates as its inputs. */
export const alongCoordinates = (link: Link): Link =>
  linkOf({ ...partsOf(link), directions: identity(link.dimension) });

const MOST_TILE_ROWS = 256;

/** Equal tiles whose vectors are an odd multiple of 32 bytes apart, so that they spread over the cache's sets. */
export function tileStride(rows: number): number {
  return 4 * (Math.ceil(rows / Math.max(1, Math.ceil(rows / MOST_TILE_ROWS)) / 4) | 1);
}

/** A link in the kernel, with the scratch vectors for one tile. */
export interface BoundLink {
  /** Fill this with the tile's inputs, a vector for each. */
  readonly x: Float64Array;
  readonly heads: Float64Array;
  /** The features, then the slopes along the units and the coordinates. */
  readonly work: Float64Array;
}

export function boundLinkSize(link: Link, stride: number): number {
  return link.parameters.length + stride * (link.inputs + link.heads + 2 * (link.units + link.dimension) + 1);
}

export function bindLink(space: Workspace, link: Link, stride: number): BoundLink {
  const { inputs, dimension, units, heads } = link;
  const x = space.doubles(inputs * stride);
  const work = space.uninitialised((2 * (units + dimension) + 1) * stride);
  const parameters = space.copy(link.parameters).byteOffset;
  space.kernel.bindLink(inputs, dimension, units, heads, parameters, x.byteOffset, stride, work.byteOffset);
  return { x, work, heads: space.uninitialised(heads * stride) };
}

/** Returns a function that writes rows of x, less `centre`, to `target` as a vector for each column. */
export function tileLoader(
  space: Workspace,
  x: Matrix,
  stride: number,
  centre?: ArrayLike<number>,
): (target: Float64Array, start: number, count: number) => void {
  const source = space.uninitialised(stride * x.cols);
  const origin = centre ? space.copy(centre) : space.doubles(x.cols);
  return (target, start, count) => {
    source.set(x.data.subarray(start * x.cols, (start + count) * x.cols));
    space.kernel.centreTransposed(target.byteOffset, stride, source.byteOffset, count, x.cols, origin.byteOffset);
  };
}

/** The heads (heads x rows) and the coordinates (rows x dimension) at each row of x, less `centre`. */
export function evaluateLink(
  link: Link,
  x: Matrix,
  centre?: ArrayLike<number>,
): { heads: Matrix; coordinates: Matrix } {
  const { rows } = x;
  const { dimension, units } = link;
  const stride = tileStride(rows);
  const heads = matrix(link.heads, rows);
  const coordinates = matrix(rows, dimension);
  withWorkspace(boundLinkSize(link, stride) + (stride + 1) * x.cols, (space) => {
    const bound = bindLink(space, link, stride);
    const load = tileLoader(space, x, stride, centre);
    for (let start = 0; start < rows; start += stride) {
      const count = Math.min(stride, rows - start);
      load(bound.x, start, count);
      space.kernel.linkForward(bound.heads.byteOffset);
      for (let i = 0; i < count; i++) {
        for (let q = 0; q < link.heads; q++) heads.data[q * rows + start + i] = bound.heads[q * stride + i];
        for (let l = 0; l < dimension; l++)
          coordinates.data[(start + i) * dimension + l] = bound.work[(units + l) * stride + i];
      }
    }
  });
  return { heads, coordinates };
}
