/** Responses as numbers to regress on, for the methods that do not slice. */

import { counted } from "../../numeric/format.ts";
import { column, type Matrix, matrix } from "../../numeric/matrix.ts";
import { range, sum } from "../../numeric/vector.ts";
import { realResponseReach } from "../../sample/far-rows.ts";
import { type Fences, fencesOf, withinFences } from "../../sample/fences.ts";
import type { Block } from "../../table/encode/block.ts";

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

export function isConstantResponse({ cols, data }: Matrix): boolean {
  return data.every((value, at) => value === data[at % cols]);
}

const swapped = ({ x, y, weights }: Block): Block => ({ x: y, y: x, weights });

/**
 * Least squares would follow a gross error in y, so such rows are left out.
 * Far responses that their inputs show to be real are kept, up to `furthest` ranges out.
 */
export function responseFences(
  sample: Block,
  classes: readonly number[] = [],
  furthest = Number.POSITIVE_INFINITY,
): Fences {
  const { low, high } = fencesOf(swapped(sample), furthest, realResponseReach);
  return {
    low: low.map((value, j) => (classes[j] ? -1 : value)),
    high: high.map((value, j) => classes[j] || value),
  };
}

export function withinResponseFences(block: Block, fences: Fences): Block {
  return swapped(withinFences(swapped(block), fences));
}

export function wildResponseWarnings(rows: number): string[] {
  return rows > 0
    ? [
        `Left out ${counted(rows, "row")} whose response is far beyond all the others. If such values are real, take logarithms of the response.`,
      ]
    : [];
}
