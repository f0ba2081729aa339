/** The covariance of two points a distance r apart: exp(-r) (1 + smoothness (r + r² / 3)). */

import { type Workspace, withWorkspace } from "../../kernel/workspace.ts";
import { copyOf, type Matrix, matrix, squaredLengths } from "../../numeric/matrix.ts";
import { residentCopy, residentDots } from "../../numeric/resident.ts";

export interface Covariances {
  readonly values: Matrix;
  /** The derivative in r, over r. */
  readonly slopes: Matrix;
  readonly bySmoothness: Matrix;
}

function covariances(
  space: Workspace,
  a: Matrix,
  b: Matrix,
  smoothness: number,
  derivatives: readonly Matrix[],
): Matrix {
  const [own, other] = [a, b].map((points) => space.copy(squaredLengths(points)).byteOffset);
  const values = residentDots(space, a, residentCopy(space, b));
  const [slopes = 0, bySmoothness = 0] = derivatives.map(({ data }) => data.byteOffset);
  space.kernel.maternInPlace(values.data.byteOffset, a.rows, b.rows, own, other, smoothness, slopes, bySmoothness);
  return values;
}

/** Of every row of a with every row of b. */
export function matern(a: Matrix, b: Matrix, smoothness: number): Matrix {
  return withWorkspace(a.rows * b.rows + (a.rows + b.rows) * (a.cols + 1), (space) =>
    copyOf(covariances(space, a, b, smoothness, [])),
  );
}

/** Of these points with each other, in a workspace with room for the three matrices and two copies of the points. */
export function maternAmong(space: Workspace, points: Matrix, smoothness: number): Covariances {
  const [slopes, bySmoothness] = [0, 1].map(() =>
    matrix(points.rows, points.rows, space.uninitialised(points.rows ** 2)),
  );
  const values = covariances(space, points, points, smoothness, [slopes, bySmoothness]);
  // A point's distance from itself comes out as the root of a rounding error.
  for (let at = 0; at < values.data.length; at += points.rows + 1) {
    values.data[at] = 1;
    slopes.data[at] = bySmoothness.data[at] = 0;
  }
  return { values, slopes, bySmoothness };
}
