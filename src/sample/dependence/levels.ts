/** A column whose values recur. They may be settings that someone chose, or belong to sites that each have an offset. */
import { exp } from "../../numeric/portable.ts";
import { mean, midRanks, quantiles, variance } from "../../numeric/statistics.ts";
import { dot, pick, range, sum } from "../../numeric/vector.ts";
import { membersOf } from "../folds.ts";

/** A column with no more values than this is a factor, whose levels new rows will share. */
export const MOST_LEVELS = 7;
/** So is a scale with no more marks, such as the months, the hours or a series of doses. */
const MOST_MARKS = 24;
/** Of the gaps between scattered values, half are wider than the one before and half are narrower. */
const MOST_REVERSED = 0.25;
/** Where values fall at random, the median gap is 0.7 of the mean one. */
const CLUMPED = 0.3;
/** In standard errors. */
const CLEAR_AGREEMENT = 2;

export interface Level {
  readonly value: number;
  readonly rows: readonly number[];
}

/** In rising order. */
export const levelsOf = (values: Float64Array): Level[] =>
  membersOf(values)
    .map((rows) => ({ value: values[rows[0]], rows }))
    .sort((a, b) => a.value - b.value);

const gapsOf = (levels: readonly Level[], steps = 1): Float64Array =>
  Float64Array.from(levels.slice(steps), ({ value }, k) => value - levels[k].value);

/** Levels that lie much closer together than most do are one, which was read with a little error. */
export function clumpsOf(levels: readonly Level[]): readonly Level[] {
  const gapOver = (steps: number): number => quantiles(gapsOf(levels, steps), [0.5])[0] / steps;
  const usual = gapOver(Math.ceil(levels.length / 8));
  if (!(gapOver(1) < CLUMPED * usual)) return levels;
  const starts = range(levels.length).filter((k) => k === 0 || levels[k].value - levels[k - 1].value > 2 * usual);
  return starts.map((start, k) => {
    const clump = levels.slice(start, starts[k + 1]);
    return { value: clump[clump.length >> 1].value, rows: clump.flatMap(({ rows }) => rows) };
  });
}

export const recurring = (levels: readonly Level[]): Level[] => levels.filter(({ rows }) => rows.length > 1);

/**
 * True if the gaps stay the same or change one way, as those of rounded values and doses do, or if the levels take up
 * some of the marks of a short even scale, as chosen hours and the doses' logarithms do.
 */
export function areOnScale(levels: readonly Level[]): boolean {
  const gaps = gapsOf(levels);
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

/** In standard errors: how much closer in rank neighbours' scores are than any two, where near ones count the most. */
function closenessOfNear(levels: readonly Level[], scores: Float64Array): number {
  const ranks = midRanks(scores);
  const gaps = gapsOf(levels);
  const meanGap = mean(gaps);
  const nearness = gaps.map((gap) => exp(-gap / meanGap));
  // The mean square and the mean size of a difference of two ranks, with ties or without.
  const square = (2 * variance(ranks) * ranks.length) / gaps.length;
  const usual = 2 * square;
  const leads = gaps.map((_, k) => usual - Math.abs(ranks[k + 1] - ranks[k]));
  return dot(nearness, leads) / Math.sqrt((square - usual * usual) * dot(nearness, nearness));
}

/** True if each level's mean is like the next one's, as on a curve. One that turns within most gaps shows in the narrow ones. */
export function followCurve(levels: readonly Level[], target: Float64Array): boolean {
  const scores = scoresOf(levels, target);
  const agreement = (Math.sqrt(levels.length) * dot(scores.subarray(1), scores)) / dot(scores, scores);
  return agreement > CLEAR_AGREEMENT || closenessOfNear(levels, scores) > CLEAR_AGREEMENT;
}
