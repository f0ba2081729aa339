/**
 * Units for sharp turns can also trace noise that rows share: the drift of a series, or the offset of each site. The
 * evidence takes rows to be independent and would reward that, so such units must pass the tests here too.
 */

import { column, matrix } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { apply } from "../../numeric/products.ts";
import { dot, largestMagnitude, orderOf, pick, range, sum } from "../../numeric/vector.ts";
import { correlationOverTime, fitOfSteps } from "../../sample/dependence/over-time.ts";
import type { Outcome } from "../../sample/dependence/residuals.ts";
import { comeInOnePiece, marksOf } from "../../sample/dependence/suspect.ts";
import { membersOf } from "../../sample/folds.ts";
import type { Response } from "../../table/encode/schema.ts";
import type { Candidate } from "../objective/candidate.ts";
import type { Design } from "../objective/design.ts";
import type { Search } from "./starts.ts";
import { unexplainedBy } from "./unexplained.ts";

/** A line that correlates less with a column smears that column's values over several bins. */
const ALIGNED = 0.9;
/** An even scale with no more marks, such as the months or the hours, is one that new rows will share. */
const MOST_MARKS = 24;
/** In standard errors. */
const CLEAR_AGREEMENT = 2.5;
/** Below this design effect, the margin that the evidence must clear is protection enough. */
const SLIGHT = 1.5;

/**
 * True if the line is a column whose values recur, and each value's residuals say nothing of the next one's. Then they
 * are the offsets of the sites or subjects that have those values, and no curve.
 */
export function tracesOffsets(
  { loadings, unwhitened, block }: Design,
  direction: Float64Array,
  targets: readonly Float64Array[],
): boolean {
  const correlations = range(loadings.cols).map((j) => Math.abs(dot(column(loadings, j), direction)));
  const nearest = largestMagnitude(correlations);
  if (nearest < ALIGNED) return false;
  const values = column(unwhitened, correlations.indexOf(nearest)).subarray(0, block.x.rows);
  const levels = membersOf(values).sort((a, b) => values[a[0]] - values[b[0]]);
  if (2 * levels.length > values.length || marksOf(values) <= MOST_MARKS) return false;
  return !targets.some((target) => {
    const scores = Float64Array.from(levels, (rows) => sum(pick(target, rows)) / Math.sqrt(rows.length));
    return (Math.sqrt(levels.length) * dot(scores.subarray(1), scores)) / dot(scores, scores) > CLEAR_AGREEMENT;
  });
}

/** Such an order is not one of time. */
function isSetByResponse(values: Float64Array, { classes }: Response): boolean {
  const goesOneWay = (sign: number): boolean => values.subarray(1).every((value, i) => sign * (value - values[i]) >= 0);
  return classes ? comeInOnePiece(values) : [1, -1].some(goesOneWay);
}

/**
 * True if the rival leaves residuals that drift with the rows' order, as the line does, and predicts their steps little
 * better than the holder. Then it has only smoothed a drift.
 */
export function tracesDrift(
  { problem: { block }, responses }: Search,
  direction: Float64Array,
  holder: Candidate,
  rival: Candidate,
): boolean {
  const time = block.extras?.time ?? block.extras?.sourceRow;
  if (!time) return false;
  const order = orderOf(time);
  if (isSetByResponse(pick(column(block.y, 0), order), responses[0])) return false;
  const [before, after] = [holder, rival].map((own) => unexplainedBy(responses, block, own).outcomes);
  const overTime = correlationOverTime({ ...block, x: matrix(order.length, 1, apply(block.x, direction)) }, time);
  const drifts = (outcomes: readonly Outcome[]): boolean =>
    overTime(
      outcomes.map(({ residuals }) => ({ total: residuals, residuals })),
      1,
    ).byColumn[0] > SLIGHT;
  // The units were placed where they gain most, so they are charged by Schwarz's rule and not by Akaike's.
  const freedom = (Math.max(0, rival.freedom - holder.freedom) * log(order.length)) / (2 * after.length);
  const predictsSteps = (outcomes: readonly Outcome[], r: number): boolean =>
    fitOfSteps(
      outcomes.map(({ residuals }, k) => ({ total: before[r][k].residuals, residuals })),
      order,
      freedom,
    ).gain > 0;
  return after.some(drifts) && !after.some(predictsSteps);
}
