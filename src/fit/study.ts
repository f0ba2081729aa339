/** What a fit does differently with censoring, exposure or adjustment. */

import { adjusterWeights } from "../families/adjustment.ts";
import { ceilingAbove } from "../families/exponential.ts";
import { bareFamilyOf, hasOffsets, headCount } from "../families/law.ts";
import { evaluateLink } from "../model/link.ts";
import type { SavedOffsets } from "../model/offsets.ts";
import { matrix, rowsOf, toRows } from "../numeric/matrix.ts";
import { perDeviation } from "../sample/sample.ts";
import type { Schema, Study } from "../table/encode/schema.ts";
import type { Fit } from "./objective/posterior.ts";

/** The columns that play a part of their own, by the names that they have in a result's `columns`. */
export interface StudyRoles {
  readonly event: string | null;
  readonly exposure: string | null;
  readonly adjust: readonly string[];
}

export function studyRoles({ columns, study }: Schema): StudyRoles | null {
  if (!study) return null;
  const { event, exposure, adjusters } = study;
  return { event, exposure: exposure === null ? null : columns[exposure], adjust: adjusters.map((j) => columns[j]) };
}

/** The laws' offsets, in the table's own units. */
export function savedOffsets(study: Study | undefined, { design, candidate }: Fit): SavedOffsets | null {
  const laws = candidate.laws.filter(hasOffsets);
  if (!study || laws.length === 0) return null;
  const { logExposure, adjusters } = laws[0].offsets;
  const deviations = Float64Array.from(adjusters, ({ deviation }) => deviation);
  const weights = laws.flatMap((law) => {
    const standardised = matrix(headCount(law), adjusters.length, adjusterWeights(bareFamilyOf(law), law));
    return toRows(perDeviation(standardised, deviations));
  });
  const ceilings = (): number[] => rowsOf(evaluateLink(candidate.link, design.block.x).heads).map(ceilingAbove);
  return {
    exposure:
      study.exposure === null || logExposure === null
        ? null
        : { column: study.exposure, centre: logExposure, ceilings: ceilings() },
    adjusters: adjusters.map(({ column, centre }) => ({ column, centre })),
    weights,
  };
}
