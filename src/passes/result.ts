import { deepFreeze } from "../numeric/freeze.ts";

/** An immutable result whose `attachments` (a model, rows to plot) stay out of its JSON. */
export function finishedResult<Summary extends object, Attachments extends object>(
  summary: Summary,
  attachments: Attachments,
): Summary & Attachments {
  const result = { ...deepFreeze(summary) };
  for (const [name, value] of Object.entries(attachments)) Object.defineProperty(result, name, { value });
  return Object.freeze(result) as Summary & Attachments;
}
