/** How much a direction must add to the evidence to be kept. */

import { isForClasses } from "../../families/law.ts";
import { diagonal } from "../../numeric/matrix.ts";
import { exp } from "../../numeric/portable.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { sum } from "../../numeric/vector.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import { likelihood } from "../objective/likelihood.ts";
import { weakestShare } from "./moves.ts";

/** The log evidence by which a direction must win. */
export const MARGIN = 3;
/** For each row, the gain in log likelihood from removing 2% of the error variance. */
const NEGLIGIBLE_GAIN = 0.01;
/** Two dimensions whose log evidence differs by less than this are both plausible. */
export const CLOSE_CALL = 5;

/** The log evidence that one more direction must add to this candidate's. */
export function requiredGain({ block }: Problem, { link, laws, evidence, freedom }: Candidate): number {
  if (link.dimension === 0) return MARGIN;
  const weight = totalWeight(block.x.rows, block.weights);
  if (!laws.every(isForClasses)) return Math.max(MARGIN, NEGLIGIBLE_GAIN * weight);
  // Once ample rows are all labelled rightly, another direction could only make the link simpler.
  if (weight > 20 * freedom && likelihood(block, link, laws).loss < freedom) return Number.POSITIVE_INFINITY;
  // Labels that are already well predicted have little left to explain, so a small gain is a large share.
  return Math.max(MARGIN, NEGLIGIBLE_GAIN * Math.min(weight, -2 * evidence));
}

/** One less the likelihood's R² (Cox and Snell), from the gain in evidence over the constant model. */
export function unexplainedShare({ block }: Problem, candidate: Candidate, constant: Candidate): number {
  const gain = Math.max(0, candidate.evidence - constant.evidence);
  return exp((-2 * gain) / totalWeight(block.x.rows, block.weights));
}

/** A smaller share of the information could show only on data with next to no noise. */
const VANISHING_SHARE = 1e-6;

/**
 * Without noise, a fit can gain evidence by its luck with the link alone. A direction itself gains at most half its
 * information, since a function of a normal coordinate varies no more than its slope does (Poincaré's inequality).
 * True if the weakest one thus accounts for under half of the lead over the candidate with `fewer`.
 */
export function leadsByLuck(candidate: Candidate, fewer: Candidate): boolean {
  const share = weakestShare(candidate);
  return share < VANISHING_SHARE && share * sum(diagonal(candidate.information)) < candidate.evidence - fewer.evidence;
}
