/** Responses as numbers to regress on, for the methods that do not slice. */

import { column, type Matrix, matrix } from "../../numeric/matrix.ts";
import { range, sum } from "../../numeric/vector.ts";

/** A number stays as it is, two classes are 0 and 1, and more get an indicator each. */
export function targetsOf(y: Matrix, classes: readonly number[]): Matrix {
  const widths = classes.map((count) => (count > 2 ? count : 1));
  if (sum(widths) === y.cols) return y;
  const targets = matrix(y.rows, sum(widths));
  for (let i = 0, at = 0; i < y.rows; i++) {
    for (let j = 0; j < y.cols; at += widths[j++]) {
      const value = y.data[i * y.cols + j];
      if (widths[j] > 1) targets.data[at + value] = 1;
      else targets.data[at] = value;
    }
  }
  return targets;
}

export function columnsOf(a: Matrix): Float64Array[] {
  return range(a.cols).map((j) => column(a, j));
}
