/** A candidate's residuals, in the form in which their dependence is measured. */

import { conditionalMeans, familyOf, fittedResponses } from "../../families/law.ts";
import { evaluateLink } from "../../model/link.ts";
import type { Unexplained } from "../../sample/dependence/dependence.ts";
import { outcomeOf, outcomesOf } from "../../sample/dependence/residuals.ts";
import type { Block } from "../../table/encode/block.ts";
import type { Response } from "../../table/encode/schema.ts";
import type { Candidate } from "../objective/candidate.ts";

export function unexplainedBy(
  responses: readonly Response[],
  block: Block,
  { link, laws, freedom }: Candidate,
): Unexplained {
  const fits = fittedResponses(laws, block, evaluateLink(link, block.x).heads);
  // Bounds drift with the date of entry even where the response does not.
  const completed = familyOf(laws[0]).completed?.(laws[0], fits[0]);
  if (completed) return { outcomes: [[outcomeOf(completed, fits[0].heads.data)]], freedom };
  const means = fits.map((fitted, q) => conditionalMeans(familyOf(laws[q]).saved(laws[q], fitted, 1), fitted.heads));
  return { outcomes: outcomesOf(block.y, responses, means), freedom };
}
