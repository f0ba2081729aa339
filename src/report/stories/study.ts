/** The words for a fit with censoring, exposure or adjustment. */
import type { FitResult } from "../../fit/result.ts";
import { when } from "./story.ts";
import { listed } from "./wording.ts";

/** The columns that act beside the directions. */
export function besideNames({ roles }: FitResult): string[] {
  return roles ? [roles.exposure ?? [], roles.adjust].flat() : [];
}

/** The same by the table's own names, so that a category is named once. */
function inputNames({ model }: FitResult, columns: readonly string[]): string[] {
  const inputs = model?.encoding.inputs ?? [];
  const sources = inputs.flatMap((input) =>
    input.kind === "category" ? input.shares.map(() => input.name) : input.name,
  );
  return [...new Set(columns.map((name) => sources[model?.columns.indexOf(name) as number]))];
}

export const besideList = (result: FitResult): string => listed(inputNames(result, besideNames(result)));

export function studyNotes(result: FitResult): string[] {
  const { roles } = result;
  if (!roles) return [];
  const { exposure, adjust } = roles;
  return [
    ...when(exposure !== null, () => `Counts are proportional to ${exposure}.`),
    ...when(
      adjust.length > 0,
      () => `Adjusted for ${listed(inputNames(result, adjust))}, with no weight in the directions.`,
    ),
  ];
}
