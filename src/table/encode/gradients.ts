/** The columns that hold the response's derivative in each input. */

import { mention, optionError, worded } from "../../numeric/errors.ts";
import { fromRows, type Matrix, transpose } from "../../numeric/matrix.ts";
import { range } from "../../numeric/vector.ts";
import { type Grid, quoted } from "../cells/grid.ts";
import { checkedNumbers } from "../cells/numbers.ts";
import type { Block, RowExtras } from "./block.ts";
import type { Input } from "./encode.ts";
import type { Response } from "./schema.ts";

/** The positions of the columns whose name is the prefix and then another column's. */
export function gradientColumns(names: readonly string[], prefix: string | undefined): number[] {
  if (prefix === undefined) return [];
  const all = new Set(names);
  const found = range(names.length).filter(
    (j) => names[j].startsWith(prefix) && all.has(names[j].slice(prefix.length)),
  );
  if (prefix !== "" && found.length > 0) return found;
  throw optionError(
    "gradients",
    `is ${quoted(prefix)}, but no column is named by that prefix and then an input's name`,
  );
}

/** The position of each input's derivative. */
export function matchGradients(
  names: readonly string[],
  prefix: string | undefined,
  responses: readonly Response[],
  inputs: readonly Input[],
): number[] {
  if (prefix === undefined) return [];
  if (responses.length > 1 || responses[0].classes) {
    throw optionError("gradients", "needs one response, and that a number");
  }
  return inputs.map(({ name, kind }) => {
    const position = names.indexOf(prefix + name);
    if (kind === "number" && position >= 0) return position;
    const fault = kind === "number" ? `there is no column ${quoted(prefix + name)}` : `${quoted(name)} is a ${kind}`;
    throw optionError(
      "gradients",
      worded`needs a derivative in every input, but ${fault}; leave ${quoted(name)} out with ${mention("ignore")}`,
    );
  });
}

export function encodeGradients(grid: Grid, positions: readonly number[]): RowExtras {
  return Object.fromEntries(
    positions.map((position, j) => [`gradient${j}`, checkedNumbers(grid, grid.columns[position])]),
  );
}

/** Shaped like the block's x, in the table's own units, with NaN for a gap. */
export function gradientsOf({ x, extras }: Block): Matrix {
  return transpose(fromRows(range(x.cols).map((j) => extras?.[`gradient${j}`] as Float64Array)));
}
