/** The weak-recovery threshold of a link of several directions (Troiani et al. 2025). */

import { symmetricEigen } from "../numeric/eigen.ts";
import { InputError, requireInteger } from "../numeric/errors.ts";
import { matrix, rowsOf, selectRows } from "../numeric/matrix.ts";
import { normalCdf } from "../numeric/special.ts";
import { dot, range } from "../numeric/vector.ts";
import { haltonNormals } from "./halton.ts";
import { requireFunction } from "./inputs.ts";
import { rowsBySlice } from "./label-slices.ts";
import { firstMoment, secondMomentMatrix } from "./stein.ts";

const POINTS = 2 ** 18;
const MOST_DIRECTIONS = 4;
/** Slices of equal width in normal scores follow the tails, where the signal is strongest. */
const EDGE_PROBABILITIES = range(81).map((i) => normalCdf((i - 40) / 10.5));
/** The integration error is well below this. */
const LEAST_SIGNAL = 2e-3;

/**
 * The n/d above which an efficient method can find some of the span of y = link(z_1, ..., z_dimension), to about 1%.
 * It is 0 if E[z | y] is not always 0, and infinite (or at least 500) if E[z z' | y] is always the identity.
 */
export function sampleThreshold(link: (...z: number[]) => number, dimension: number = link?.length): number {
  requireFunction("the link", link);
  const k = requireInteger("the link's number of arguments", dimension, 1, MOST_DIRECTIONS);
  const z = haltonNormals(POINTS, k);
  const y = Float64Array.from(rowsOf(z), (point) => link(...point));
  if (!y.every(Number.isFinite)) throw new InputError("the link function must be finite");
  // The map X -> E[J X J], with J = E[z z' - I | y], on all matrices. Its top eigenvector is symmetric.
  const operator = matrix(k * k, k * k);
  let linearSignal = 0;
  for (const slice of rowsBySlice(y, EDGE_PROBABILITIES)) {
    const mass = slice.length / POINTS;
    // Products of estimates from two halves are free of the squared error of either.
    const halves = [slice.slice(0, slice.length >> 1), slice.slice(slice.length >> 1)].map((half) => {
      const [rows, ones] = [selectRows(z, half), new Float64Array(half.length).fill(1)];
      return { mean: firstMoment(rows, ones), moment: secondMomentMatrix(rows, ones).data };
    });
    linearSignal += mass * dot(halves[0].mean, halves[1].mean);
    const [first, second] = halves.map(({ moment }) => moment);
    operator.data.forEach((_, index) => {
      const [a, b, c, d] = [3, 2, 1, 0].map((power) => Math.floor(index / k ** power) % k);
      operator.data[index] +=
        (mass * (first[a * k + c] * second[b * k + d] + second[a * k + c] * first[b * k + d])) / 2;
    });
  }
  if (linearSignal > LEAST_SIGNAL) return 0;
  const signal = symmetricEigen(operator).values[0];
  return signal > LEAST_SIGNAL ? 1 / signal : Number.POSITIVE_INFINITY;
}
