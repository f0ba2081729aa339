/** The search over dimensions: race a few starts at each, and go on while the evidence rises. */

import { partsOf } from "../../model/link.ts";
import { counted } from "../../numeric/format.ts";
import { type Matrix, rowRange } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import { APPRAISE, optimise } from "../objective/optimise.ts";
import { requiredGain } from "./gain.ts";
import { constantLike, hasScale, isVarying, rescaled, withBestLaws } from "./law-search.ts";
import { extended, freshCandidate, smoothed, withoutWeakest } from "./moves.ts";
import type { Leads } from "./next-directions.ts";
import { findLeads } from "./next-directions.ts";
import { byEvidence, confine, converge, isScarce, race } from "./race.ts";
import { leadingDirections, reliableAxes, residualsOf, slicedMatrix } from "./starts.ts";

export interface Search {
  readonly problem: Problem;
  /** The constant model under each choice of laws. */
  readonly constants: readonly Candidate[];
  readonly random: Random;
  /** The linear model in the same coordinates, as one more start. */
  readonly linear?: Candidate;
  /** The dimension asked for, if any. */
  readonly dims?: number;
  /** Otherwise, the most to try. */
  readonly mostDims?: number;
}

/** The best candidate of each dimension tried, from 0 up, and the one chosen. */
export interface Path {
  readonly candidates: readonly Candidate[];
  readonly chosen: number;
}

export const MOST_DIMENSIONS = 8;
/** With more rows, a direction can be worth keeping and yet be faint. */
const FAINT_ROWS = 1000;

function unitCount(dimension: number, rows: number): number {
  return Math.min(4 + 4 * dimension + (rows > 1500 ? 4 : 0), Math.max(6, Math.floor(rows / 15)));
}

/** Starts of the next dimension: the top spectral directions, and `previous` with one direction more. */
function startsAfter(
  search: Search,
  previous: Candidate,
  spectral: readonly Matrix[],
  { location, scale }: Leads,
): Candidate[] {
  const { problem, constants, random, linear } = search;
  const dimension = previous.link.dimension + 1;
  const scarce = isScarce(problem, dimension);
  const { rows } = problem.block.x;
  const units = unitCount(dimension, rows);
  const fresh = (directions: Matrix): Candidate =>
    freshCandidate(rowRange(directions, 0, dimension), units, constantLike(constants, previous).laws, random);
  const plain = rescaled(previous, false);
  // A path resumed on more rows has no fresh starts, and looks only for what was too faint to see.
  const isResumed = dimension > 1 && spectral.length === 0;
  const tiltOf = (place: number): number | undefined =>
    isResumed || (place === 0 && rows > FAINT_ROWS) ? 0 : undefined;
  const starts = [
    ...spectral.filter((directions) => dimension > 1 && directions.rows >= dimension).map(fresh),
    ...location.map((direction, i) => extended(plain, direction, units, random, tiltOf(i))),
  ];
  if (linear && linear.link.dimension >= dimension && (dimension > 1 || isScarce(problem, 3))) {
    const start = fresh(partsOf(linear.link).directions);
    starts.push({ ...start, prior: { ...start.prior, power: linear.prior.power } });
  }
  if (scarce) starts.push(...starts.map(smoothed));
  if (hasScale(previous)) {
    const varied = rescaled(previous, true);
    const directions = isVarying(previous) ? [...scale, ...location.slice(0, 1)] : scale;
    starts.push(...directions.map((direction) => extended(varied, direction, units, random, tiltOf(1))));
  }
  return starts.length > 0 ? starts : [extended(plain, random.normals(problem.block.x.cols), units, random)];
}

/** A race that ends this far below the last dimension's evidence is not worth finishing. */
const HOPELESS = 20;

/** The best candidate with one direction more than `previous`. It is left rough if it cannot gain `required`, unless that is null. */
async function nextAfter(
  search: Search,
  previous: Candidate,
  starts: readonly Candidate[],
  required: number | null,
): Promise<Candidate> {
  const whole = search.problem;
  const { problem, enter, leave } = confine(whole, starts);
  const isOpen = required === null || isScarce(whole, previous.link.dimension + 1);
  const holder = problem === whole || isOpen ? previous : await optimise(problem, enter(previous), APPRAISE);
  const goal = isOpen ? Number.NEGATIVE_INFINITY : holder.evidence + required / 2 - HOPELESS;
  const winner = await race(problem, starts.map(enter), goal);
  if (winner.evidence > goal) return withBestLaws(whole, search.constants, await converge(whole, leave(winner)));
  return problem === whole ? winner : optimise(whole, leave(winner), APPRAISE);
}

/** Extends `path` until another direction no longer pays, or to the dimension asked for. */
export async function growPath(search: Search, path: Path): Promise<Path> {
  const { problem, dims, mostDims = MOST_DIMENSIONS } = search;
  const { block, task } = problem;
  const most = Math.min(block.x.cols, dims ?? mostDims);
  let { chosen } = path;
  const candidates = path.candidates.slice(0, chosen + 1);
  if (chosen >= most) return { candidates, chosen };
  const responses = chosen === 0 && most > 1 ? residualsOf(block, candidates[0]) : null;
  const spectral = [...new Set([block.x.cols, reliableAxes(block)])].flatMap((axes) =>
    responses ? leadingDirections(block, slicedMatrix(block, responses, axes), Math.min(most, axes)) : [],
  );

  for (let dimension = chosen + 1; dimension <= most; dimension++) {
    task.begin(`Trying ${counted(dimension, "direction")}`);
    const needed = (): number => candidates[chosen].evidence + requiredGain(problem, candidates[chosen]);
    const previous = candidates[dimension - 1];
    const leads = findLeads(
      problem,
      previous,
      isScarce(problem, dimension) ? "thorough" : path.chosen > 0 ? "glance" : "usual",
    );
    const isLikely = dims !== undefined || (leads.standsOut && block.x.rows <= FAINT_ROWS);
    const required = isLikely ? null : requiredGain(problem, candidates[chosen]);
    // A dimension that has lost on fewer rows gets another race only if these show something new.
    const next =
      path.candidates[dimension] && !leads.standsOut
        ? await optimise(problem, path.candidates[dimension], APPRAISE)
        : await nextAfter(search, previous, startsAfter(search, previous, spectral, leads), required);
    candidates.push(next);

    // More directions come with more units, and it may be only those that helped.
    const reduced = dims === undefined && dimension > 1 && next.evidence > needed() ? withoutWeakest(next) : null;
    if (reduced) {
      [candidates[dimension - 1]] = [candidates[dimension - 1], await converge(problem, reduced)].sort(byEvidence);
      if (candidates[dimension - 1].evidence > needed()) chosen = dimension - 1;
    }
    // Directions that act together may pay only together, so a near miss earns one more try.
    const isNearMiss =
      (block.x.rows <= FAINT_ROWS || chosen === 0) &&
      (leads.standsOut || next.evidence > needed() - 0.5 * (block.x.cols + 6));
    if (dims !== undefined || next.evidence > needed()) chosen = dimension;
    else if (dimension > chosen + 1 || !isNearMiss) break;
  }
  return { candidates, chosen };
}
