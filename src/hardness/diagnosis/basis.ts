/** Products of Hermite polynomials in several coordinates: an orthonormal basis for standard normal z. */
import { fillHermite } from "../../gaussian/hermite.ts";
import { type Matrix, matrix } from "../../numeric/matrix.ts";
import type { Weights } from "../../numeric/statistics.ts";
import { range } from "../../numeric/vector.ts";

/** Independent rows: coordinates with sample mean 0 and unit sample covariance, and a response. */
export interface Projected {
  readonly z: Matrix;
  readonly y: Float64Array;
  readonly weights: Weights;
}

export interface Basis {
  /** Each term's degree in each coordinate, by rising order. The first is the constant. */
  readonly degrees: readonly (readonly number[])[];
  /** The number of terms of each order or lower. */
  readonly ends: readonly number[];
}

const HIGHEST_ORDER = 6;
const MOST_TERMS = 210;
/** The most coordinates whose terms up to order 4 stay within that number. */
export const MOST_DIRECTIONS = 6;

function degreesOfOrder(order: number, dimension: number): number[][] {
  if (dimension === 1) return [[order]];
  return range(order + 1).flatMap((first) =>
    degreesOfOrder(order - first, dimension - 1).map((rest) => [first, ...rest]),
  );
}

export function hermiteBasis(dimension: number): Basis {
  const degrees: number[][] = [];
  const ends: number[] = [];
  for (let order = 0; order <= HIGHEST_ORDER; order++) {
    const terms = degreesOfOrder(order, dimension);
    if (degrees.length + terms.length > MOST_TERMS) break;
    ends.push(degrees.push(...terms));
  }
  return { degrees, ends };
}

/** The indices of the terms of one order, which is at least 1. */
export function termsOfOrder({ ends }: Basis, order: number): number[] {
  return range(ends[order]).slice(ends[order - 1]);
}

/** Every term at every row. */
export function evaluateBasis({ degrees, ends }: Basis, z: Matrix): Matrix {
  const result = matrix(z.rows, degrees.length);
  const single = range(z.cols).map(() => new Float64Array(ends.length));
  for (let i = 0, at = 0; i < z.rows; i++) {
    for (let a = 0; a < z.cols; a++) fillHermite(single[a], z.data[i * z.cols + a]);
    for (const term of degrees) {
      let product = 1;
      for (let a = 0; a < z.cols; a++) product *= single[a][term[a]];
      result.data[at++] = product;
    }
  }
  return result;
}

/** The map from a series' coefficients to those of its derivative in one coordinate. */
export function derivativeAlong({ degrees }: Basis, axis: number): (series: Float64Array) => Float64Array {
  const index = new Map(degrees.map((term, i) => [term.join(), i]));
  const above = degrees.map((term) => index.get(term.map((degree, a) => degree + (a === axis ? 1 : 0)).join()));
  return (series) =>
    series.map((_, i) => {
      const source = above[i];
      return source === undefined ? 0 : Math.sqrt(degrees[i][axis] + 1) * series[source];
    });
}
