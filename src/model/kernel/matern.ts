/** The covariance of two points a distance r apart: exp(-r) (1 + smoothness (r + r² / 3)). */

import { withWorkspace } from "../../kernel/workspace.ts";
import { type Matrix, matrix, squaredLengths } from "../../numeric/matrix.ts";
import { range } from "../../numeric/vector.ts";

export interface Covariances {
  readonly values: Matrix;
  /** The derivative in r, over r. */
  readonly slopes: Matrix;
  readonly bySmoothness: Matrix;
}

function covariances(a: Matrix, b: Matrix, smoothness: number, count: 1 | 3): Matrix[] {
  const cells = a.rows * b.rows;
  return withWorkspace(count * cells + (a.rows + b.rows) * (a.cols + 1), (space) => {
    const [left, right] = [a, b].map(({ data }) => space.reach(data).byteOffset);
    const [own, other] = [a, b].map((points) => space.copy(squaredLengths(points)).byteOffset);
    const results = [space.doubles(cells), ...range(count - 1).map(() => space.uninitialised(cells))];
    const [values, slopes = 0, bySmoothness = 0] = results.map(({ byteOffset }) => byteOffset);
    space.kernel.addDots64(values, b.rows, left, a.cols, right, a.cols, a.rows, b.rows, a.cols, 1, false);
    space.kernel.maternInPlace(values, a.rows, b.rows, own, other, smoothness, slopes, bySmoothness);
    return results.map((result) => matrix(a.rows, b.rows, result.slice()));
  });
}

/** Of every row of a with every row of b. */
export function matern(a: Matrix, b: Matrix, smoothness: number): Matrix {
  return covariances(a, b, smoothness, 1)[0];
}

/** Of these points with each other. */
export function maternAmong(points: Matrix, smoothness: number): Covariances {
  const [values, slopes, bySmoothness] = covariances(points, points, smoothness, 3);
  // A point's distance from itself comes out as the root of a rounding error.
  for (let at = 0; at < values.data.length; at += points.rows + 1) {
    values.data[at] = 1;
    slopes.data[at] = bySmoothness.data[at] = 0;
  }
  return { values, slopes, bySmoothness };
}
