/** Choosing among starts, and among laws, with as little work as will tell them apart. */

import { partsOf } from "../../model/link.ts";
import { fromRows, rowsOf } from "../../numeric/matrix.ts";
import { multiply, multiplyTransposed } from "../../numeric/products.ts";
import { orthonormalise } from "../../numeric/subspace.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import { fitHeads } from "../objective/heads.ts";
import { type Effort, optimise } from "../objective/optimise.ts";
import { withDirections } from "./moves.ts";

export const byEvidence = (a: Candidate, b: Candidate): number => b.evidence - a.evidence;

/** Beyond this, the harder search would take minutes. */
const MOST_SCARCE_WEIGHTS = 400;

/** With few rows for each weight the posterior has many modes, and the search must work harder. */
export function isScarce({ block }: Problem, dimension: number): boolean {
  const weights = dimension * block.x.cols;
  // With several responses it costs three times as much and finds nothing better.
  return block.y.cols === 1 && weights > 0.3 * block.x.rows && weights <= MOST_SCARCE_WEIGHTS;
}

/** Close enough to convergence to compare with another dimension. */
export function converge(problem: Problem, start: Candidate): Promise<Candidate> {
  const { rows } = problem.block.x;
  const effort: Effort = { rounds: 12, tolerance: Math.max(0.3, 0.002 * rows, 0.005 * (rows - 1000)) };
  return optimise(problem, start, effort);
}

/** A problem in fewer coordinates. Evidence there compares only with other evidence there. */
export interface Confined {
  readonly problem: Problem;
  enter(candidate: Candidate): Candidate;
  leave(candidate: Candidate): Candidate;
}

/** Confines a wide problem to the span of these candidates' directions, where a step is far cheaper. */
export function confine(problem: Problem, candidates: readonly Candidate[]): Confined {
  const { block } = problem;
  const directionsOf = ({ link }: Candidate) => partsOf(link).directions;
  const span = orthonormalise(fromRows(candidates.flatMap((candidate) => rowsOf(directionsOf(candidate)))), 1e-3);
  // With few rows for each column, the starts are too rough to be judged where they stand.
  if (block.x.cols < Math.max(16, span.rows + 6) || block.x.rows < 15 * block.x.cols) {
    return { problem, enter: (candidate) => candidate, leave: (candidate) => candidate };
  }
  return {
    problem: {
      ...problem,
      block: { ...block, x: multiplyTransposed(block.x, span) },
      spectrum: new Float64Array(span.rows).fill(1),
    },
    enter: (candidate) => withDirections(candidate, multiplyTransposed(directionsOf(candidate), span)),
    leave: (candidate) => withDirections(candidate, multiply(directionsOf(candidate), span)),
  };
}

const HEATS = {
  usual: {
    first: { rounds: 3, tolerance: 1, settle: 2 },
    finalists: 2,
    second: { rounds: 3, tolerance: 1 },
  },
  scarce: { first: { rounds: 5, tolerance: 1 }, finalists: 4, second: { rounds: 6, tolerance: 1 } },
};

/** Runs all the starts briefly, then the few that are still in reach of the leader and of `goal`. */
export async function race(problem: Problem, starts: readonly Candidate[], goal: number): Promise<Candidate> {
  const heats = isScarce(problem, starts[0].link.dimension) ? HEATS.scarce : HEATS.usual;
  let field: Candidate[] = [];
  for (const start of starts) field.push(await optimise(problem, fitHeads(problem, start), heats.first));
  field.sort(byEvidence);
  const finalists = field.slice(0, heats.finalists).filter(({ evidence }) => evidence > field[0].evidence - 50);
  if (finalists.length < 2 || field[0].evidence < goal) return field[0];
  field = [];
  for (const finalist of finalists) field.push(await optimise(problem, finalist, heats.second));
  return field.sort(byEvidence)[0];
}
