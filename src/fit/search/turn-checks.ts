/**
 * Units for sharp turns can also trace what is no curve: the offset of each site, the drift of a series, or the link's
 * own small errors. The evidence would reward that, so such units must pass the tests here too.
 */

import { column, matrix } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { apply, combineRows } from "../../numeric/products.ts";
import { variance } from "../../numeric/statistics.ts";
import { largestMagnitude, orderOf, pick } from "../../numeric/vector.ts";
import { areSettings, clumpsOf, followCurve, levelsOf, recurring } from "../../sample/dependence/levels.ts";
import { correlationOverTime, fitOfSteps } from "../../sample/dependence/over-time.ts";
import type { Outcome } from "../../sample/dependence/residuals.ts";
import { comeInOnePiece } from "../../sample/dependence/suspect.ts";
import type { Response } from "../../table/encode/schema.ts";
import type { Candidate } from "../objective/candidate.ts";
import { misfitInflation } from "../objective/posterior.ts";
import type { Search } from "./starts.ts";
import { unexplainedBy } from "./unexplained.ts";

/** A line that correlates less with a column smears that column's values over several bins. */
const ALIGNED = 0.9;
/** Below this design effect, the margin that the evidence must clear is protection enough. */
const SLIGHT = 1.5;
/** The rows that bear on the directions scatter about as the law says under smooth turns, and twice as much at jumps. */
const JUMP_MISFIT = 1.5;
/** Of a response's variance. Without noise, units along the known directions can always gain evidence by explaining less than this. */
const LEAST_SHARE = 0.005;

/**
 * True if the line is a column whose values recur, or nearly, and each value's residuals say nothing of the next one's.
 * Then they are the offsets of the sites or subjects that have those values, and no curve.
 */
export function tracesOffsets(
  { problem: { loadings, unwhitened, block }, detection }: Search,
  direction: Float64Array,
  targets: readonly Float64Array[],
): boolean {
  if (!detection.groups) return false;
  const correlations = combineRows(loadings, direction).map(Math.abs);
  const nearest = largestMagnitude(correlations);
  if (nearest < ALIGNED) return false;
  const values = column(unwhitened, correlations.indexOf(nearest)).subarray(0, block.x.rows);
  const levels = clumpsOf(levelsOf(values));
  if (2 * levels.length > values.length || areSettings(recurring(levels))) return false;
  return !targets.some((target) => followCurve(levels, target));
}

/** Such an order is not one of time. */
function isSetByResponse(values: Float64Array, { classes }: Response): boolean {
  const goesOneWay = (sign: number): boolean => values.subarray(1).every((value, i) => sign * (value - values[i]) >= 0);
  return classes ? comeInOnePiece(values) : [1, -1].some(goesOneWay);
}

/** For each response, outcomes whose totals are the holder's residuals, and whose residuals are the rival's. */
type Change = readonly Outcome[][];

/**
 * True if the rival leaves residuals that drift with the rows' order, as the line does, and predicts their steps little
 * better than the holder. Then it has only smoothed a drift.
 */
function tracesDrift(
  { problem: { block }, responses, detection }: Search,
  line: Float64Array,
  change: Change,
  spent: number,
): boolean {
  const time = block.extras?.time ?? (detection.time && block.extras?.sourceRow);
  if (!time) return false;
  const order = orderOf(time);
  if (isSetByResponse(pick(column(block.y, 0), order), responses[0])) return false;
  const overTime = correlationOverTime({ ...block, x: matrix(order.length, 1, apply(block.x, line)) }, time);
  const drifts = (outcomes: readonly Outcome[]): boolean =>
    overTime(
      outcomes.map(({ residuals }) => ({ total: residuals, residuals })),
      1,
    ).byColumn[0] > SLIGHT;
  // The units were placed where they gain most, so they are charged by Schwarz's rule and not by Akaike's.
  const freedom = (spent * log(order.length)) / (2 * change.length);
  return change.some(drifts) && !change.some((outcomes) => fitOfSteps(outcomes, order, freedom).gain > 0);
}

/**
 * At a jump the directions rest on a few rows, which they bend to suit, and their errors come out several times too
 * small. That is a fair price for a new direction, but not for a sharper link, which the full model can supply.
 */
function onlyAddsJumps({ problem: design }: Search, holder: Candidate, candidate: Candidate): boolean {
  return (
    candidate.link.dimension === holder.link.dimension &&
    misfitInflation({ design, candidate, coverage: 1 }) > JUMP_MISFIT
  );
}

const outcomesUnder = ({ problem, responses }: Search, candidate: Candidate): readonly Outcome[][] =>
  unexplainedBy(responses, problem.block, candidate).outcomes;

const sharesLeft = (outcomes: readonly Outcome[][]): number[] =>
  outcomes.flat().map(({ total, residuals }) => variance(residuals) / variance(total));

export const leavesRoom = (search: Search, holder: Candidate): boolean =>
  sharesLeft(outcomesUnder(search, holder)).some((share) => share > LEAST_SHARE);

/** Of a rival that has beaten the holder by units along this line. */
export function followsRealTurns(search: Search, line: Float64Array, holder: Candidate, rival: Candidate): boolean {
  const [before, after] = [holder, rival].map((own) => outcomesUnder(search, own));
  const left = sharesLeft(after);
  const change = after.map((outcomes, r) =>
    outcomes.map(({ residuals }, k) => ({ total: before[r][k].residuals, residuals })),
  );
  return (
    (rival.link.dimension > holder.link.dimension ||
      sharesLeft(before).some((share, k) => share - left[k] > LEAST_SHARE)) &&
    !tracesDrift(search, line, change, Math.max(0, rival.freedom - holder.freedom)) &&
    !onlyAddsJumps(search, holder, rival)
  );
}
