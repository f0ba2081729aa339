/** The choice of each response's law, which is made again at each dimension. */

import { familyOf, headsOf, type Law, withVaryingScale } from "../../families/law.ts";
import { matrix } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import { fitHeads } from "../objective/heads.ts";
import { optimise } from "../objective/optimise.ts";
import { freshCandidate, withLaws } from "./moves.ts";
import { confine, converge } from "./race.ts";

/** The model with no directions, under each choice of laws. */
export async function constantModels(
  problem: Problem,
  choices: readonly (readonly Law[])[],
  random: Random,
): Promise<Candidate[]> {
  // Without inputs, no step spends time on copying them.
  const bare = { ...problem, block: { ...problem.block, x: matrix(problem.block.x.rows, 0) } };
  const models: Candidate[] = [];
  for (const laws of choices) {
    const model = await optimise(bare, freshCandidate(matrix(0, 0), 0, laws, random), {
      rounds: 12,
      tolerance: 1e-2 + 1e-5 * problem.block.x.rows,
      settle: 2,
    });
    models.push({ ...model, link: { ...model.link, inputs: problem.block.x.cols } });
  }
  return models;
}

/** The constant model whose laws are of the same kinds as the candidate's. */
export function constantLike(constants: readonly Candidate[], { laws }: Candidate): Candidate {
  const form = (law: Law): string => headsOf(law)[0].role;
  return constants.find((constant) => constant.laws.every((law, i) => form(law) === form(laws[i]))) ?? constants[0];
}

export const hasScale = ({ laws }: Candidate): boolean => laws.some((law) => familyOf(law).noise);
export const isVarying = ({ laws }: Candidate): boolean => laws.some((law) => familyOf(law).noise?.isVarying(law));
export const rescaled = (candidate: Candidate, varying: boolean): Candidate =>
  withLaws(candidate, withVaryingScale(candidate.laws, varying));

/** A rival this near after a few rounds is run to convergence. */
const WITHIN_REACH = 3;

/** Tries the other laws along the candidate's directions. */
export async function withBestLaws(
  whole: Problem,
  constants: readonly Candidate[],
  candidate: Candidate,
): Promise<Candidate> {
  const others = constants.filter((constant) => constant !== constantLike(constants, candidate));
  if (others.length === 0 && !hasScale(candidate)) return candidate;
  const { problem, enter, leave } = confine(whole, [candidate]);
  const holder = problem === whole ? candidate : await converge(problem, enter(candidate));
  let best = holder;
  const challenge = async (start: Candidate): Promise<void> => {
    let rival = await optimise(problem, start, { rounds: 3, tolerance: 0.5 });
    if (rival.evidence > best.evidence - WITHIN_REACH) rival = await converge(problem, rival);
    if (rival.evidence > best.evidence) best = rival;
  };
  for (const { laws } of others) await challenge(fitHeads(problem, fitHeads(problem, withLaws(best, laws))));
  if (hasScale(best)) await challenge(rescaled(best, !isVarying(best)));
  if (best === holder) return candidate;
  return problem === whole ? best : converge(whole, leave(best));
}
