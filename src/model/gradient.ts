/** The derivative of a model's prediction in each numeric input, by central differences. */

import { optionError } from "../numeric/errors.ts";
import { column, copyOf, type Matrix } from "../numeric/matrix.ts";
import { widthOf } from "../table/encode/encode.ts";
import type { Schema } from "../table/encode/schema.ts";
import type { Predictor } from "./predictions.ts";
import type { RidgeParameters } from "./ridge.ts";

/** In deviations. The error of the difference, and that of rounding, are then both near 1e-8. */
const STEP = 1e-4;

/** `ridge` tells each column's deviation, which outliers do not stretch as they do its range. */
export function gradientAt(
  x: Matrix,
  { means }: Predictor,
  { encoding, responses }: Pick<Schema, "encoding" | "responses">,
  ridge: RidgeParameters | null,
): Record<string, number[]> {
  if (responses.length > 1 || responses[0].classes) {
    throw optionError("gradients", "needs a model of one response, and that a number");
  }
  const moved = copyOf(x);
  let end = 0;
  const entries = encoding.inputs.flatMap((input) => {
    const j = end;
    end += widthOf(input);
    if (input.kind === "category") return [];
    const values = column(x, j);
    const width = ridge?.novelty?.warps.find((warp) => warp.column === j)?.width ?? (input.high - input.low || 1);
    const logged = ridge?.logs.find((own) => own.column === j);
    const steps = values.map((value) => STEP * (logged ? Math.max(logged.floor, value) : width));
    const place = (side: number): Matrix => {
      for (let i = 0; i < x.rows; i++) moved.data[i * x.cols + j] = values[i] + side * steps[i];
      return moved;
    };
    const [above, below] = [1, -1].map((side) => means(place(side))[0].data);
    place(0);
    return [[input.name, Array.from(steps, (step, i) => (above[i] - below[i]) / (2 * step))] as const];
  });
  return Object.fromEntries(entries);
}
