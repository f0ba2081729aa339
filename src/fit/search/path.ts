/** The best candidate at each number of directions, and the rule that chooses among them. */

import type { Candidate, Problem } from "../objective/candidate.ts";
import { requiredGain } from "./gain.ts";

/** The best candidate of each dimension tried, from 0 up, and the one chosen. */
export interface Path {
  readonly candidates: readonly Candidate[];
  readonly chosen: number;
}

export const chosenOf = ({ candidates, chosen }: Path): Candidate => candidates[chosen];

export function beats(problem: Problem, next: Candidate, kept: Candidate): boolean {
  return next.evidence > kept.evidence + requiredGain(problem, kept);
}

/** Each dimension is kept if it beats the last one kept. */
export function pathThrough(problem: Problem, candidates: readonly Candidate[]): Path {
  const chosen = candidates.reduce((kept, next) => (beats(problem, next, kept) ? next : kept));
  return { candidates, chosen: chosen.link.dimension };
}

/** The path with each of these in its dimension's place, unless a better one is there. They must leave no gap. */
export function withCandidates(problem: Problem, { candidates }: Path, others: readonly Candidate[]): Path {
  const updated = [...candidates];
  for (const other of others) {
    const { dimension } = other.link;
    if (!(updated[dimension]?.evidence > other.evidence)) updated[dimension] = other;
  }
  return pathThrough(problem, updated);
}
