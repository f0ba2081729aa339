/** Known derivatives as rows of a regression. */

import { type Matrix, row, selectRows } from "../../numeric/matrix.ts";
import { addScaled, range, scale } from "../../numeric/vector.ts";

export interface Slope {
  readonly run: number;
  readonly input: number;
  readonly value: number;
}

const MOST_SLOPES = 2000;
/** In deviations. */
const STEP = 1e-3;

/** The derivatives of the first runs, less the gaps. */
export function knownSlopes(gradients: Matrix): Slope[] {
  return range(gradients.data.length)
    .filter((at) => Number.isFinite(gradients.data[at]))
    .slice(0, MOST_SLOPES)
    .map((at) => ({ run: Math.floor(at / gradients.cols), input: at % gradients.cols, value: gradients.data[at] }));
}

/** For each slope, the derivative of every feature for each deviation of its input, by central differences. */
export function featureSlopes(
  featuresOf: (x: Matrix) => Matrix,
  x: Matrix,
  slopes: readonly Slope[],
  deviations: ArrayLike<number>,
): Matrix {
  const [ahead, behind] = [STEP, -STEP].map((step) => {
    const moved = selectRows(
      x,
      slopes.map(({ run }) => run),
    );
    for (const [k, { input }] of slopes.entries()) row(moved, k)[input] += step * deviations[input];
    return featuresOf(moved);
  });
  scale(addScaled(ahead.data, behind.data, -1), 1 / (2 * STEP));
  return ahead;
}
