/**
 * The search's one policy. Take the best model so far, and try the moves on it in order of cost. A move offers starts,
 * which race by successive halving. If the winner gains enough evidence it is kept, less any direction that it can do
 * without, and the moves begin again. The search ends when no move pays.
 */

import { counted } from "../../numeric/format.ts";
import type { Matrix } from "../../numeric/matrix.ts";
import type { Candidate } from "../objective/candidate.ts";
import { leadsByLuck, requiredGain, unexplainedShare } from "./gain.ts";
import { hasScale, rescaled, withBestLaws, withRival } from "./law-search.ts";
import { isVarying, weakestShare, withoutWeakest } from "./moves.ts";
import { type Proposal, type Proposals, proposeDirections } from "./next-directions.ts";
import { beats, chosenOf, type Path, pathThrough, withCandidates } from "./path.ts";
import { converge, outlookOf, REACH, race } from "./race.ts";
import { type Remainder, remainderOf } from "./remainder.ts";
import { sizeDirections } from "./size-moments.ts";
import { type Search, startBeyond, startsAlong } from "./starts.ts";
import { thirdMomentDirections } from "./third-moments.ts";
import { followsRealTurns } from "./turn-checks.ts";
import { startAtTurns } from "./turns.ts";
import { noiseSeemsUneven } from "./uneven-noise.ts";
import { networkDirections } from "./wide-network.ts";

export const MOST_DIMENSIONS = 8;
/** A direction with more than this share of the information clearly matters. */
const FAINT_SHARE = 0.03;

/** `proposals` are for the candidate that was chosen when the moves began. */
type Move = (search: Search, path: Path, proposals: Proposals) => Promise<Path>;

/**
 * The path with a winner, and what is left of that as it loses its weakest directions. A further direction comes with
 * more units and more steps, and it may be only those that helped.
 */
export async function withWinner({ problem, dims }: Search, path: Path, winner: Candidate): Promise<Path> {
  const descent = [winner];
  const goesOn = (last: Candidate): boolean => {
    const { dimension } = last.link;
    if (dimension > path.chosen + 1) return true;
    const isKept = withCandidates(problem, path, descent).chosen === dimension;
    return isKept && dims === undefined && dimension > 1 && !(weakestShare(last) > FAINT_SHARE);
  };
  while (goesOn(descent[0])) descent.unshift(await converge(problem, withoutWeakest(descent[0])));
  const next = withCandidates(problem, path, descent);
  const isHollow =
    dims === undefined && next.chosen > 1 && leadsByLuck(chosenOf(next), next.candidates[next.chosen - 1]);
  return isHollow ? pathThrough(problem, next.candidates.slice(0, next.chosen)) : next;
}

/** Races `previous` with each proposed direction. */
async function withStep(
  search: Search,
  path: Path,
  previous: Candidate,
  proposals: readonly Proposal[],
): Promise<Path> {
  if (proposals.length === 0) return path;
  const { problem, constants, dims } = search;
  const holder = chosenOf(path);
  const dimension = previous.link.dimension + 1;
  problem.task.begin(`Trying ${counted(dimension, "direction")}`);
  const share = unexplainedShare(problem, previous, path.candidates[0]);
  const starts = proposals.map(({ direction }) => startBeyond(problem, previous, direction, share));
  const goal = dimension === dims ? undefined : holder.evidence + requiredGain(problem, holder) / 2;
  const { winner, isInReach } = await race(problem, starts, goal);
  const best = isInReach ? await withBestLaws(problem, constants, await converge(problem, winner)) : winner;
  if (!beats(problem, best, holder)) return withCandidates(problem, path, [best]);
  // The holder may only have stopped too soon.
  const isNarrow = dims === undefined && !beats(problem, best, { ...holder, evidence: outlookOf(holder) });
  const rerun = isNarrow && path.chosen > 0 ? [await converge(problem, holder)] : [];
  return withWinner(search, withCandidates(problem, path, rerun), best);
}

/** A dimension that has lost before is raced again only on new grounds. */
const stepInLocation: Move = (search, path, { location }) => {
  const hasLost = path.candidates.length > path.chosen + 1;
  return withStep(search, path, chosenOf(path), hasLost ? location.filter(({ standsOut }) => standsOut) : location);
};

/** Along the chosen directions. If that pays, what lost under noise of one size is forgotten. */
const varyNoise: Move = async (search, path) => {
  const { problem } = search;
  const holder = chosenOf(path);
  if (path.chosen === 0 || !hasScale(holder) || isVarying(holder) || !noiseSeemsUneven(problem, holder)) return path;
  // It starts from a converged fit, so it has little left to gain by adapting.
  const varied = await withRival(problem, holder, rescaled(holder, true), REACH);
  if (!isVarying(varied)) return path;
  return withWinner(search, pathThrough(problem, path.candidates.slice(0, path.chosen)), varied);
};

const stepInScale: Move = (search, path, { scale }) => withStep(search, path, rescaled(chosenOf(path), true), scale);

/** It may add units alone, so it is tried even when there are directions enough. If it pays, what lost without them is forgotten. */
const stepAtTurns: Move = async (search, path) => {
  const { problem } = search;
  const holder = chosenOf(path);
  const offer = startAtTurns(search, path);
  if (!offer) return path;
  problem.task.begin("Trying sharp turns");
  const { winner, isInReach } = await race(problem, [offer.start], holder.evidence + requiredGain(problem, holder));
  const best = isInReach ? await converge(problem, winner) : winner;
  if (!beats(problem, best, holder) || !followsRealTurns(search, offer.line, holder, best)) return path;
  return withWinner(search, { ...path, candidates: path.candidates.slice(0, path.chosen + 1) }, best);
};

const lacksAsked = ({ dims, most }: Search, { candidates }: Path): boolean =>
  dims !== undefined && candidates.length <= most;

/** Goes on past the dimensions that lost, until one wins or the one asked for is reached. */
async function stepToAsked(search: Search, path: Path): Promise<Path> {
  if (!lacksAsked(search, path)) return path;
  const last = path.candidates[path.candidates.length - 1];
  const next = await withStep(search, path, last, proposeDirections(search.problem, last).location);
  return next.chosen > path.chosen ? next : stepToAsked(search, next);
}

/** All the directions that `source` finds, at once, since none of them may show alone. */
function leapBy(source: (remainder: Remainder) => Matrix | null): Move {
  return async (search, path) => {
    const { problem } = search;
    const further = path.chosen < search.most && source(remainderOf(search, path));
    if (!further) return path;
    problem.task.begin("Trying directions that low moments miss");
    const holder = chosenOf(path);
    // Such a link starts on a plateau, so its early pace says little, and no goal ends the race.
    const { winner } = await race(problem, startsAlong(search, holder, further));
    const best = await converge(problem, winner);
    return beats(problem, best, holder) ? withWinner(search, path, best) : path;
  };
}

/** The moves that few rows will do for. */
export const STEPS: readonly Move[] = [stepInLocation, varyNoise, stepInScale, stepAtTurns, stepToAsked];
export const MOVES: readonly Move[] = [
  ...STEPS,
  ...[sizeDirections, thirdMomentDirections, networkDirections].map(leapBy),
];

/** A move can undo an earlier one, and without noise more units always pay, so the beginnings are counted. */
export async function growPath(
  search: Search,
  start: Path,
  moves: readonly Move[],
  beginnings = 2 * Math.max(search.most, MOST_DIMENSIONS) + 1,
): Promise<Path> {
  if (beginnings === 0)
    return lacksAsked(search, start) ? growPath(search, await stepToAsked(search, start), moves, 0) : start;
  const holder = chosenOf(start);
  const proposals =
    start.chosen < search.most ? proposeDirections(search.problem, holder) : { location: [], scale: [] };
  let path = start;
  for (const move of moves) {
    path = await move(search, path, proposals);
    const next = chosenOf(path);
    if (beats(search.problem, next, holder) || isVarying(next) > isVarying(holder))
      return growPath(search, path, moves, beginnings - 1);
  }
  return path;
}
