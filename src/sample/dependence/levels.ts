/** A column whose values recur. They may be settings that someone chose, or belong to sites that each have an offset. */
import { dot, pick, sum } from "../../numeric/vector.ts";
import { membersOf } from "../folds.ts";

/** A column with no more values than this is a factor, whose levels new rows will share. */
export const MOST_LEVELS = 7;
/** So is a scale with no more marks, such as the months, the hours or a series of doses. */
const MOST_MARKS = 24;
/** Of the gaps between scattered values, half are wider than the one before and half are narrower. */
const MOST_REVERSED = 0.25;
/** In standard errors. */
const CLEAR_AGREEMENT = 2.5;

export interface Level {
  readonly value: number;
  readonly rows: readonly number[];
}

/** In rising order. */
export const levelsOf = (values: Float64Array): Level[] =>
  membersOf(values)
    .map((rows) => ({ value: values[rows[0]], rows }))
    .sort((a, b) => a.value - b.value);

export const recurring = (levels: readonly Level[]): Level[] => levels.filter(({ rows }) => rows.length > 1);

/**
 * True if the gaps stay the same or change one way, as those of rounded values and doses do, or if the levels take up
 * some of the marks of a short even scale, as chosen hours and the doses' logarithms do.
 */
export function areOnScale(levels: readonly Level[]): boolean {
  const gaps = levels.slice(1).map(({ value }, k) => value - levels[k].value);
  const span = sum(gaps);
  if (gaps.every((gap) => span < (MOST_MARKS - 0.5) * gap)) return true;
  const ratios = gaps.slice(1).map((gap, k) => gap / gaps[k]);
  // An even scale may be written to few digits.
  const [wider, narrower] = [ratios.filter((ratio) => ratio > 1.1), ratios.filter((ratio) => ratio < 1 / 1.1)];
  return Math.min(wider.length, narrower.length) <= MOST_REVERSED * ratios.length;
}

/** True if new rows will share these levels, so that each may have an effect of its own. */
export const areSettings = (levels: readonly Level[]): boolean =>
  levels.length <= MOST_LEVELS || (levels.length <= MOST_MARKS && areOnScale(levels));

/** Each level's mean of a centred target, in units of its own error. */
export const scoresOf = (levels: readonly Level[], target: Float64Array): Float64Array =>
  Float64Array.from(levels, ({ rows }) => sum(pick(target, rows)) / Math.sqrt(rows.length));

/** True if each level's mean is like the next one's, as on a curve. */
export function followCurve(levels: readonly Level[], target: Float64Array): boolean {
  const scores = scoresOf(levels, target);
  return Math.sqrt(levels.length) * dot(scores.subarray(1), scores) > CLEAR_AGREEMENT * dot(scores, scores);
}
