/**
 * The search for a table whose signal is plain. It follows the first start that pays, where `growPath` races several,
 * and it gives up on every close call.
 */

import { lawChoices } from "../../families/law.ts";
import { counted } from "../../numeric/format.ts";
import type { Random } from "../../numeric/random.ts";
import type { Response } from "../../table/encode/schema.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import { fitHeads } from "../objective/heads.ts";
import { APPRAISE, optimise } from "../objective/optimise.ts";
import { closeCall } from "./gain.ts";
import { constantModels, rescaled } from "./law-search.ts";
import { extended, withoutWeakest } from "./moves.ts";
import { findLeads, type Leads } from "./next-directions.ts";
import { byEvidence, confine, converge } from "./race.ts";
import { searchStages } from "./stages.ts";

interface GreedyOptions {
  readonly responses: readonly Response[];
  readonly dims: number | undefined;
  /** The search gives up if there are more. */
  readonly mostDims: number;
  readonly random: Random;
}

/** A start that no moment suggested is dropped if it trails by this much log evidence after a few rounds. */
const HOPELESS = 5;
/** In units of a clear win. */
const MODEST = 5;

function improve(problem: Problem, start: Candidate, rounds = 8, settle = 0): Promise<Candidate> {
  return optimise(problem, start, { rounds, settle, tolerance: 0.012 * problem.block.x.rows });
}

/** A few rounds from `start`, or null if it is then far behind `rival`. On a wide table they fit only the link. */
async function sketch(whole: Problem, start: Candidate, rival?: Candidate): Promise<Candidate | null> {
  const { problem, enter, leave } = confine(whole, [start]);
  const rough = await improve(problem, fitHeads(problem, enter(start)), 3, 1);
  const holder = rival && problem !== whole ? await optimise(problem, enter(rival), APPRAISE) : rival;
  return holder && rough.evidence < holder.evidence - HOPELESS ? null : leave(rough);
}

/** The best of `previous`, of the likeliest start with one direction more and, if that does not pay, of the others. */
async function tryStarts(
  problem: Problem,
  previous: Candidate,
  { location, scale, standsOut }: Leads,
  random: Random,
  isFaint: boolean,
): Promise<Candidate> {
  const along = (base: Candidate) => (direction: Float64Array) =>
    extended(base, direction, 7 + 3 * previous.link.dimension, random, isFaint ? 0 : undefined);
  const starts = [...location.map(along(previous)), ...scale.map(along(rescaled(previous, true)))];
  let best = previous;
  for (const heat of standsOut ? [starts.slice(0, 1), starts.slice(1)] : [starts.slice(0, 1)]) {
    const field: (Candidate | null)[] = [];
    for (const start of heat) field.push(await sketch(problem, start, standsOut ? undefined : previous));
    const [leader] = field.filter((rough) => rough !== null).sort(byEvidence);
    if (leader) [best] = [best, await improve(problem, leader)].sort(byEvidence);
    if (best.evidence > previous.evidence + closeCall(problem).most) break;
  }
  return best;
}

/** Adds directions while each clearly pays. A search resumed on more rows tries only those that stand out. */
async function grow(
  problem: Problem,
  start: Candidate,
  { dims, mostDims, random }: GreedyOptions,
): Promise<Candidate | null> {
  const { least, most } = closeCall(problem);
  const isResumed = start.link.dimension > 0;
  let best = start;
  for (let dimension = start.link.dimension + 1; dimension <= (dims ?? problem.block.x.cols); dimension++) {
    const leads = findLeads(problem, best, isResumed ? "glance" : "usual");
    if (isResumed && !leads.standsOut) break;
    problem.task.begin(`Trying ${counted(dimension, "direction")}`);
    let next = await tryStarts(problem, best, leads, random, isResumed || !leads.standsOut);
    // More directions come with more units, and it may be only those that helped.
    const reduced = dimension > 1 && next.evidence > best.evidence + least && withoutWeakest(next);
    if (reduced) [best] = [best, await improve(problem, reduced)].sort(byEvidence);
    // These fits stop early, so a modest gain may be only what was left to gain without the new direction.
    const isModest = next.evidence > best.evidence + least && next.evidence < best.evidence + MODEST * most;
    if (dimension > 1 && isModest) {
      [best] = [best, await converge(problem, best)].sort(byEvidence);
      [next] = [next, await converge(problem, next)].sort(byEvidence);
    }
    const gain = next.evidence - best.evidence;
    if (gain <= least) break;
    if (!(gain > most) || dimension > mostDims) return null;
    best = next;
  }
  return best;
}

/** A model with at least one direction, each of them beyond doubt. Null if the full search is needed. */
export async function greedySearch(whole: Problem, options: GreedyOptions): Promise<Candidate | null> {
  const { responses, dims, random } = options;
  if ((dims ?? 0) > whole.block.x.cols) return null;
  const [few, more] = searchStages(whole);
  const constants = await constantModels(few, lawChoices(responses, more.block), random);
  const first = await grow(few, constants.sort(byEvidence)[0], options);
  if (!first || first.link.dimension < (dims ?? 1)) return null;
  return more === few ? first : grow(more, await improve(more, first), options);
}
