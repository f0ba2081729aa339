/** The rows that a result keeps for plots, as named variables. */

import type { FitResult } from "../../fit/result.ts";
import { DEFAULT_LEVEL } from "../../model/options.ts";
import type { ResponsePredictions } from "../../model/predictions.ts";
import { counted } from "../../numeric/format.ts";
import { column, type Matrix, matrix } from "../../numeric/matrix.ts";
import { mean } from "../../numeric/statistics.ts";
import { dot, range } from "../../numeric/vector.ts";
import type { RecoverResult } from "../../recover/result.ts";
import { type Block, thinBlock } from "../../table/encode/block.ts";
import type { Variable } from "../plots/frame.ts";
import { coordinateName } from "../stories/wording.ts";

export interface PlottedRows {
  readonly block: Block;
  /** rows x directions. */
  readonly z: Matrix;
  readonly coordinates: Variable[];
  readonly responses: Variable[];
  /** For each response; empty without a model. */
  readonly predictions: readonly ResponsePredictions[];
}

function projected({ x }: Block, directions: readonly number[][]): Matrix {
  const centre = range(x.cols).map((j) => mean(column(x, j)));
  const centred = (i: number): number[] => centre.map((middle, j) => x.data[i * x.cols + j] - middle);
  const values = range(x.rows).flatMap((i) => directions.map((weights) => dot(weights, centred(i))));
  return matrix(x.rows, directions.length, Float64Array.from(values));
}

export function plottedRows(result: FitResult | RecoverResult, most = Number.POSITIVE_INFINITY): PlottedRows {
  const block = thinBlock(result.sample, most);
  const evaluated = result.model?.predictor.evaluate(block.x, DEFAULT_LEVEL);
  const z = evaluated?.coordinates ?? projected(block, "directions" in result ? result.directions : []);
  return {
    block,
    z,
    coordinates: range(z.cols).map((l) => ({ name: coordinateName(l), values: column(z, l) })),
    responses: result.responses.map((response, r) => ({ ...response, values: column(block.y, r) })),
    predictions: evaluated?.responses ?? [],
  };
}

/** A sentence for the notes, if the plots show only some rows. */
export function thinningNote(plotted: number, all: number): string[] {
  return plotted < all ? [`The plots show ${counted(plotted, "row")}, spread evenly over the table.`] : [];
}
