/** Links with no units. */

import type { Law } from "../../families/law.ts";
import { partsOf } from "../../model/link.ts";
import { fromRows, identity, rowRange } from "../../numeric/matrix.ts";
import { orthonormalise } from "../../numeric/subspace.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import { fitHeads } from "../objective/heads.ts";
import { optimise } from "../objective/optimise.ts";
import { constantModels, withRival } from "./law-search.ts";
import { freshCandidate, withoutWeakest } from "./moves.ts";
import { type Path, pathThrough, withCandidates } from "./path.ts";
import { converge } from "./race.ts";
import { residualsOf, ridgeSlopes } from "./residuals.ts";
import { type Search, unitCount } from "./starts.ts";
import { withUnits } from "./units.ts";

/** A link with no units and a direction for each head: with `baselineLaws`, ridge or logistic regression. */
export async function linearModel(problem: Problem, laws: readonly Law[]): Promise<Candidate> {
  const { block } = problem;
  const [constant] = await constantModels(problem, [laws]);
  const slopes = ridgeSlopes(problem, residualsOf(block, constant));
  const spanned = orthonormalise(fromRows(slopes), 1e-6);
  const start = freshCandidate(spanned.rows > 0 ? spanned : rowRange(identity(block.x.cols), 0, 1), constant.laws);
  return optimise(problem, fitHeads(problem, { ...start, prior: { ...start.prior, power: 1 } }), {
    rounds: 8,
    steps: 3,
    tolerance: 0.1 + 1e-4 * block.x.rows,
  });
}

/** A bend that gains less log evidence than this is as likely to be chance. */
const TIE = 1;

/** Where one direction is the most that is needed, a straight link may do. It has fewer parameters to pay for. */
export async function withStraightLink({ problem, constants, dims }: Search, path: Path): Promise<Path> {
  if (path.chosen > 1 || path.candidates.length < 2 || (dims ?? 1) !== 1) return path;
  const { directions } = partsOf(path.candidates[1].link);
  let best = path;
  for (const { laws } of constants) {
    const straight = await converge(problem, fitHeads(problem, freshCandidate(directions, laws)));
    best = withCandidates(problem, best, [straight]);
    // A fold is given its dimension, and should not lose a bend for want of the other rows.
    if (dims !== undefined) continue;
    const [, rival] = best.candidates;
    const tied = pathThrough(problem, best.candidates.with(1, straight));
    if (rival.link.units > 0 && straight.evidence > rival.evidence - TIE && tied.chosen === best.chosen) best = tied;
  }
  return best;
}

/**
 * Many responses or classes may each follow a trend of their own. One direction at a time, units would be spent on
 * making up for those still missing. So the linear model is tried whole, and then at each lower rank.
 */
export async function withReducedRanks({ problem, dims, most }: Search, path: Path): Promise<Path> {
  const [constant] = path.candidates;
  if (constant.link.heads < 2 || most < 2) return path;
  const whole = await linearModel(problem, constant.laws);
  const top = whole.link.dimension > most ? await converge(problem, withoutWeakest(whole, most)) : whole;
  if (!(top.evidence > path.candidates[dims ?? path.chosen].evidence)) return path;
  const ranks = [top];
  while (ranks[0].link.dimension > 1) ranks.unshift(await converge(problem, withoutWeakest(ranks[0])));
  const next = withCandidates(problem, path, ranks);
  const straight = next.candidates[dims ?? next.chosen];
  if (straight.link.units > 0 || straight.link.dimension === 0) return next;
  const bent = withUnits(problem, straight, unitCount(problem, straight.link.dimension));
  return withCandidates(problem, next, [await withRival(problem, straight, bent)]);
}
