/** The choice of each response's law, which is made again at each dimension. */

import { familyOf, headsOf, type Law, withVaryingScale } from "../../families/law.ts";
import { partsOf } from "../../model/link.ts";
import { matrix } from "../../numeric/matrix.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import { fitHeads } from "../objective/heads.ts";
import { optimise } from "../objective/optimise.ts";
import { freshCandidate, isVarying, withLaws } from "./moves.ts";
import { byEvidence, converge, race } from "./race.ts";
import { withUnits } from "./units.ts";

/** The model with no directions, under each choice of laws. */
export async function constantModels(problem: Problem, choices: readonly (readonly Law[])[]): Promise<Candidate[]> {
  // Without inputs, no step spends time on copying them.
  const bare = { ...problem, block: { ...problem.block, x: matrix(problem.block.x.rows, 0) } };
  const models: Candidate[] = [];
  for (const laws of choices) {
    const model = await optimise(bare, freshCandidate(matrix(0, 0), laws), {
      rounds: 12,
      tolerance: 1e-2 + 1e-5 * problem.block.x.rows,
      settle: 2,
    });
    models.push({ ...model, link: { ...model.link, inputs: problem.block.x.cols } });
  }
  return models;
}

/** What the laws' first heads stand for, such as a location or its logarithm. */
export const formOf = ({ laws }: Pick<Candidate, "laws">): string => laws.map((law) => headsOf(law)[0].role).join();

export const hasScale = ({ laws }: Candidate): boolean => laws.some((law) => familyOf(law).noise);
export const rescaled = (candidate: Candidate, varying: boolean): Candidate =>
  withLaws(candidate, withVaryingScale(candidate.laws, varying));

/** The better of `holder` and what becomes of `start`, which is converged only if it gets in reach of leading by `lead`. */
export async function withRival(problem: Problem, holder: Candidate, start: Candidate, lead = 0): Promise<Candidate> {
  const { winner, isInReach } = await race(problem, [start], holder.evidence + lead);
  return isInReach ? [holder, await converge(problem, winner)].sort(byEvidence)[0] : holder;
}

/**
 * A new link along the same directions, since units that suit one form of law are a poor start for another. It is run
 * until its noise has about the right size, before which its pace says little.
 */
export function afresh(problem: Problem, { link }: Candidate, laws: readonly Law[]): Promise<Candidate> {
  const start = fitHeads(problem, withUnits(problem, freshCandidate(partsOf(link).directions, laws), link.units));
  return optimise(problem, start, { rounds: 2, tolerance: 1, settle: 2 });
}

/** Tries the other choices of laws along the candidate's directions. */
export async function withBestLaws(
  problem: Problem,
  constants: readonly Candidate[],
  candidate: Candidate,
): Promise<Candidate> {
  let best = candidate;
  for (const { laws } of constants.filter((constant) => formOf(constant) !== formOf(candidate)))
    best = await withRival(problem, best, await afresh(problem, best, withVaryingScale(laws, isVarying(best))));
  return best;
}
