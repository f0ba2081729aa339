/**
 * The directions of a table whose signal is plain. The model is that of `fit`, but this search follows the first start
 * that pays where that one races several, and it gives up on every close call.
 */

import type { Random } from "../../numeric/random.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { lawChoices } from "../../ridge/laws/choices.ts";
import { constantModels, rescaled } from "../../ridge/search/law-search.ts";
import { findLeads, type Leads } from "../../ridge/search/leads.ts";
import { extended, withoutWeakest } from "../../ridge/search/moves.ts";
import { byEvidence, confine, converge } from "../../ridge/search/race.ts";
import type { Candidate, Problem } from "../../ridge/training/candidate.ts";
import { APPRAISE, fitHeads, optimise } from "../../ridge/training/optimise.ts";
import { blockRange } from "../../table/block.ts";
import type { Response } from "../../table/schema.ts";
import { MOST_DIRECTIONS } from "./basis.ts";

export interface QuickOptions {
  readonly response: Response;
  readonly dims: number | undefined;
  readonly random: Random;
}

/** A start that no moment suggested is dropped if it trails by this much log evidence after a few rounds. */
const HOPELESS = 5;
/** In units of a clear win. */
const MODEST = 5;

/** The gains in log evidence below and above which `fit` would surely drop and keep a direction. */
function closeCall({ block }: Problem): { least: number; most: number } {
  const weight = totalWeight(block.x.rows, block.weights);
  return { least: Math.max(0, 0.01 * weight - 5), most: Math.max(8, 0.012 * weight) };
}

/** The first `count` rows, unless they are most of them anyway. */
export function firstRows(problem: Problem, count: number): Problem {
  return problem.block.x.rows > 1.5 * count ? { ...problem, block: blockRange(problem.block, 0, count) } : problem;
}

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
async function grow(problem: Problem, start: Candidate, { dims, random }: QuickOptions): Promise<Candidate | null> {
  const { least, most } = closeCall(problem);
  const isResumed = start.link.dimension > 0;
  let best = start;
  for (let dimension = start.link.dimension + 1; dimension <= (dims ?? problem.block.x.cols); dimension++) {
    const leads = findLeads(problem, best, isResumed ? "glance" : "usual");
    if (isResumed && !leads.standsOut) break;
    problem.task.begin(`Trying ${dimension} direction${dimension > 1 ? "s" : ""}`);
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
    if (!(gain > most) || dimension > MOST_DIRECTIONS) return null;
    best = next;
  }
  return best;
}

/** A model with at least one direction, each of them beyond doubt. Null if the full search is needed. */
export async function quickSearch(whole: Problem, options: QuickOptions): Promise<Candidate | null> {
  const { cols } = whole.block.x;
  const { response, dims, random } = options;
  if ((dims ?? 0) > cols) return null;
  const [few, more] = [Math.max(1200, 30 * cols), 250 * (cols + 20)].map((count) => firstRows(whole, count));
  const constants = await constantModels(few, lawChoices([response], more.block), random);
  const first = await grow(few, constants.sort(byEvidence)[0], options);
  if (!first || first.link.dimension < (dims ?? 1)) return null;
  return more === few ? first : grow(more, await improve(more, first), options);
}
