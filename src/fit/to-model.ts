import type { SavedLaw } from "../families/law.ts";
import { partsOf } from "../model/link.ts";
import { createModel, type ModelFile } from "../model/model.ts";
import type { Model } from "../model/predictions.ts";
import { type Matrix, toRows } from "../numeric/matrix.ts";
import { type Sample, standardisedWeights } from "../sample/sample.ts";
import type { Schema } from "../table/encode/schema.ts";
import { mixingBetween } from "./inference/mixing.ts";
import { shrunkenLink } from "./inference/shrinkage.ts";
import { toColumns } from "./objective/design.ts";
import type { Fit } from "./objective/posterior.ts";
import { rebased } from "./search/moves.ts";

/** The fit as a model whose coordinates lie along `directions`, which span the fit's subspace in the table's own units. */
export function toModel(
  schema: Schema,
  sample: Sample,
  fit: Fit,
  laws: SavedLaw[],
  directions: Matrix,
): Model<ModelFile> {
  const link = shrunkenLink(fit);
  const own = toColumns(fit.design, partsOf(link).directions);
  const mixing = mixingBetween(standardisedWeights(directions, sample.deviations), own);
  const { hidden, output } = partsOf(rebased(link, directions, mixing));
  const ridge = {
    centre: Array.from(sample.centre),
    directions: toRows(directions),
    hidden: toRows(hidden),
    output: toRows(output),
    laws,
  };
  return createModel(schema, { kind: "ridge", ridge });
}
