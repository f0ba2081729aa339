import { copyOf, type Matrix, rowsOf } from "./matrix.ts";
import { normalise, scale } from "./vector.ts";

/**
 * Directions as they are reported: unit length, and positive on the column that matters most,
 * that is with the largest |weight| x standard deviation. So neither units nor order change a sign.
 */
export function conventionalDirections(directions: Matrix, deviations: ArrayLike<number>): Matrix {
  const result = copyOf(directions);
  for (const weights of rowsOf(result)) {
    let leading = 0;
    for (let j = 0; j < weights.length; j++) {
      if (Math.abs(weights[j] * deviations[j]) > Math.abs(leading)) leading = weights[j] * deviations[j];
    }
    scale(normalise(weights), leading < 0 ? -1 : 1);
    // Adding zero turns -0 into 0.
    for (let j = 0; j < weights.length; j++) weights[j] += 0;
  }
  return result;
}
