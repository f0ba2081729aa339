/** A fit in the form that is saved. */

import { beyondOf } from "../model/beyond.ts";
import type { DirectionsModel } from "../model/directions.ts";
import { linkOf, partsOf } from "../model/link.ts";
import type { Logs } from "../model/logs.ts";
import { type Matrix, rowsOf, scaledColumns, toRows } from "../numeric/matrix.ts";
import { exp } from "../numeric/portable.ts";
import { addScaled } from "../numeric/vector.ts";
import { perDeviation, type Sample, standardisedWeights } from "../sample/sample.ts";
import type { Block } from "../table/encode/block.ts";
import { assessInSample } from "./inference/assessment.ts";
import { mixingBetween } from "./inference/mixing.ts";
import { shrunkenLink } from "./inference/shrinkage.ts";
import { toColumns } from "./objective/design.ts";
import type { Fit } from "./objective/posterior.ts";
import { rebased } from "./search/moves.ts";
import { savedOffsets } from "./study.ts";

/** Without `directions`, which span the fit's subspace in the table's own units, its own axes serve. */
export function toModel(sample: Sample, logs: Logs, fit: Fit, directions?: Matrix): DirectionsModel {
  const link = shrunkenLink(fit);
  const own = toColumns(fit.design, partsOf(link).directions);
  const axes = directions ?? perDeviation(own, sample.deviations);
  const { hidden, output } = partsOf(
    directions
      ? rebased(link, directions, mixingBetween(standardisedWeights(directions, sample.deviations), own))
      : link,
  );
  const { laws } = assessInSample(fit.design, fit.candidate);
  const standardised = linkOf({ directions: standardisedWeights(axes, sample.deviations), hidden, output });
  return {
    logs,
    centre: Array.from(sample.centre),
    directions: toRows(axes),
    hidden: toRows(hidden),
    output: toRows(output),
    beyond: link.dimension > 0 ? beyondOf(standardised, sample.block.x) : null,
    offsets: savedOffsets(sample.study, fit),
    laws,
  };
}

/** Standardised rows as the table has them, to rounding. */
export function inTableRows({ centre, deviations }: Sample, logs: Logs, rows: Block): Block {
  const x = scaledColumns(rows.x, deviations);
  for (const values of rowsOf(x)) {
    addScaled(values, centre);
    for (const own of logs) values[own.column] = exp(values[own.column]);
  }
  return { ...rows, x };
}
