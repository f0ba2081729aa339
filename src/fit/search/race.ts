/** Choosing among starts by successive halving, with as little work as will tell them apart. */
import type { Candidate, Problem } from "../objective/candidate.ts";
import { fitHeads } from "../objective/heads.ts";
import { optimise } from "../objective/optimise.ts";

export const byEvidence = (a: Candidate, b: Candidate): number => b.evidence - a.evidence;

/** Close enough to convergence to compare with another dimension. */
export function converge(problem: Problem, start: Candidate): Promise<Candidate> {
  const { rows } = problem.block.x;
  return optimise(problem, start, { rounds: 12, tolerance: Math.max(0.6, 0.004 * rows, 0.01 * (rows - 1000)) });
}

/** The log evidence that a start may yet gain as its prior adapts, even when its steps have stopped gaining. */
export const REACH = 10;
/** Its steps may yet gain this many times what its last round did. After as many heats, it has had its chance. */
const PATIENCE = 3;

export const outlookOf = ({ evidence, pace }: Candidate): number => evidence + PATIENCE * pace;

export interface Outcome {
  readonly winner: Candidate;
  /** False if converging it could not bring it to the goal. */
  readonly isInReach: boolean;
}

/** Each heat runs every start a little, then drops the worse half, and any that cannot catch the leader or reach `goal`. */
export async function race(
  problem: Problem,
  starts: readonly Candidate[],
  goal = Number.NEGATIVE_INFINITY,
): Promise<Outcome> {
  let field = starts.map((start) => fitHeads(problem, start));
  for (let rounds = 1; ; rounds++) {
    for (const [i, start] of field.entries()) field[i] = await optimise(problem, start, { rounds, tolerance: 1 });
    const [leader] = field.sort(byEvidence);
    const bar = Math.max(goal, leader.evidence) - REACH;
    field = field.filter((start) => outlookOf(start) > bar).slice(0, Math.ceil(field.length / 2));
    if (field.length === 0) return { winner: leader, isInReach: false };
    const isInReach = field[0].evidence > bar;
    if (field.length === 1 && (isInReach || rounds >= PATIENCE)) return { winner: field[0], isInReach };
  }
}
