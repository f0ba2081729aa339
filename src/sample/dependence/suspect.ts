/** The dependence that a table's inputs suggest when none was declared. Only its residuals can confirm it. */
import { column, type Matrix, row, rowRange, selectColumns } from "../../numeric/matrix.ts";
import { mean, midRanks, variance } from "../../numeric/statistics.ts";
import { addScaled, dot, orderOf, pick, range, sum } from "../../numeric/vector.ts";
import { type Block, selectBlockRows } from "../../table/encode/block.ts";
import type { Response } from "../../table/encode/schema.ts";
import { membersOf } from "../folds.ts";
import { hashRows } from "../repeats.ts";
import { inputsDrift } from "./drift.ts";
import { areOnScale, followCurve, type Level, levelsOf, MOST_LEVELS, recurring, scoresOf } from "./levels.ts";
import { nearGroups } from "./near-groups.ts";
import { outcomesOf } from "./residuals.ts";

/** Fewer groups, or fewer for each class, are the table's natural clusters. Stray rows add little to their count. */
const LEAST_GROUPS = 7;
const GROUPS_PER_CLASS = 4;
/** Rows that agree in a few measurements, and differ in many factors, are not nearly equal. */
const LEAST_BETWEEN = 0.5;
/** Enough rows to show how a column behaves. */
const GLIMPSE = 2000;
const FIRST_ROWS = 100;

/** A column's number of values, unless its first rows all differ: then it is taken to have a value for each row. */
function levelCounts(x: Matrix): number[] {
  const countIn = (rows: number, j: number): number => new Set(column(rowRange(x, 0, Math.min(x.rows, rows)), j)).size;
  return range(x.cols).map((j) => (countIn(FIRST_ROWS, j) === FIRST_ROWS ? x.rows : countIn(GLIMPSE, j)));
}

const measuredColumns = (levels: readonly number[]): number[] =>
  range(levels.length).filter((j) => levels[j] > MOST_LEVELS);

/** True if the groups are the levels of a category among the inputs, so that most have an indicator of their own. */
function areLevels(x: Matrix, levels: readonly number[], group: Float64Array, count: number): boolean {
  const marksOneGroup = (j: number): boolean => new Set(group.filter((_, i) => x.data[i * x.cols + j] > 0)).size === 1;
  return range(x.cols).filter((j) => levels[j] === 2 && marksOneGroup(j)).length >= count / 2;
}

/** True if the groups cover much of a grid of settings, as in a sweep, where rows are bound to meet. */
function fillGrid(levels: readonly number[], count: number): boolean {
  return levels.every((own) => 2 * own <= count) && levels.reduce((cells, own) => cells * own, 1) <= 4 * count;
}

/** The share of the inputs' variance that lies between the groups. */
function shareBetween(x: Matrix, groups: readonly number[][]): number {
  const squares = groups.map((rows) => {
    const total = rows.reduce((own, i) => addScaled(own, row(x, i)), new Float64Array(x.cols) as Float64Array);
    return dot(total, total) / rows.length;
  });
  return sum(squares) / dot(x.data, x.data);
}

function effectiveCount(groups: readonly (readonly number[])[]): number {
  const sizes = groups.map(({ length }) => length);
  return sum(sizes) ** 2 / dot(sizes, sizes);
}

/** Labels for rows with equal or nearly equal inputs. The block is standardised and in random order. */
export function suspectedGroups({ x }: Block, responses: readonly Response[]): Float64Array | null {
  const levels = levelCounts(x);
  const measured = measuredColumns(levels);
  const group = measured.length > 0 && nearGroups(measured.length < x.cols ? selectColumns(x, measured) : x);
  if (!group) return null;
  const groups = membersOf(group);
  const count = groups.length;
  const least = Math.max(LEAST_GROUPS, ...responses.map(({ classes }) => GROUPS_PER_CLASS * (classes?.length ?? 0)));
  const settings = measured.map((j) => levels[j]);
  if (effectiveCount(groups) < least || shareBetween(x, groups) < LEAST_BETWEEN) return null;
  return fillGrid(settings, count) || areLevels(x, levels, group, count) ? null : group;
}

/** Fewer subjects could be the settings of a factor, with a second column worked out from it. */
const LEAST_SUBJECTS = 15;
/** The share of a column's values that must recur, if they are sites'. */
const LEAST_RECURRING = 0.9;
/** Each column that may name subjects is set against every other, which in a wide table of counts would take minutes. */
const MOST_PAIRS = 10_000;

/** True if the second is the first on another scale, such as its logarithm. */
function isRescaling(first: Float64Array, second: Float64Array): boolean {
  const [a, b] = [first, second].map((values) => midRanks(values));
  return a.every((rank, i) => Math.abs(Math.abs(rank - 0.5) - Math.abs(b[i] - 0.5)) < 1e-9);
}

/**
 * Labels for the visits of each subject: rows that share the value of one column, such as an identifier or a height, and
 * with it that of another, such as a treatment.
 */
export function suspectedSubjects({ x }: Block): Float64Array | null {
  const levels = levelCounts(x);
  const glimpse = rowRange(x, 0, Math.min(x.rows, GLIMPSE));
  const repeating = range(x.cols).filter((j) => levels[j] > 1 && 2 * levels[j] <= glimpse.rows);
  const columns = repeating.map((j) => column(glimpse, j));
  const keys = repeating.filter((j) => levels[j] >= LEAST_SUBJECTS).sort((a, b) => levels[b] - levels[a]);
  for (const key of keys.slice(0, Math.ceil(MOST_PAIRS / x.cols))) {
    const own = column(glimpse, key);
    const subjects = membersOf(own);
    const isShared = (other: Float64Array): boolean =>
      subjects.every((rows) => rows.every((i) => other[i] === other[rows[0]])) && !isRescaling(own, other);
    if (columns.some(isShared) && !areLevels(glimpse, levels, own, subjects.length)) return column(x, key);
  }
  return null;
}

/**
 * Labels for the rows of each site: those that share one of a column's scattered values, such as an altitude, along
 * which the response follows no curve. Of several such columns, it is the one whose levels differ most.
 */
export function suspectedSites({ x, y }: Block, responses: readonly Response[]): Float64Array | null {
  const rows = Math.min(x.rows, GLIMPSE);
  const counts = levelCounts(x);
  const scattered = range(x.cols)
    .filter((j) => counts[j] >= LEAST_SUBJECTS && 2 * counts[j] <= rows)
    .map((key) => ({ key, levels: levelsOf(column(rowRange(x, 0, rows), key)) }))
    .filter(({ levels }) => recurring(levels).length > LEAST_RECURRING * levels.length && !areOnScale(levels))
    .filter(({ levels }) => effectiveCount(levels.map((level) => level.rows)) >= LEAST_GROUPS);
  if (scattered.length === 0) return null;
  const targets = outcomesOf(rowRange(y, 0, rows), responses)
    .flat()
    .map(({ total }) => total);
  const spreadOf = (levels: readonly Level[]): number =>
    sum(targets.map((target) => variance(scoresOf(levels, target)) / variance(target) || 0));
  const [best] = scattered
    .filter(({ levels }) => !targets.some((target) => followCurve(levels, target)))
    .map(({ key, levels }) => ({ key, spread: spreadOf(levels) }))
    .sort((a, b) => b.spread - a.spread);
  return best ? column(x, best.key) : null;
}

const runCount = (values: Float64Array): number => values.filter((value, i) => value !== values[i - 1]).length;

/** True if no label returns after another has followed it. */
export const comeInOnePiece = (labels: Float64Array): boolean => runCount(labels) === new Set(labels).size;

/** True if the subjects come one after another, and the response leaps between them, where a series would run on. */
export function startAfresh({ y }: Block, subjects: Float64Array, places: Float64Array): boolean {
  const order = orderOf(places);
  const [labels, values] = [subjects, column(y, 0)].map((own) => pick(own, order));
  const steps = range(y.rows - 1);
  const [within, between] = [true, false].map((isWithin) =>
    mean(
      steps.filter((i) => (labels[i] === labels[i + 1]) === isWithin).map((i) => Math.abs(values[i + 1] - values[i])),
    ),
  );
  return comeInOnePiece(labels) && between > 2 * within;
}

/** True if each class is written in one piece, perhaps within each level of some factors. The rows are in the table's order. */
function isSortedByClass({ x, y }: Block): boolean {
  const factors = range(x.cols).filter((j) => runCount(column(x, j)) <= MOST_LEVELS);
  return comeInOnePiece(hashRows(y, hashRows(selectColumns(x, factors))));
}

/** Each row's place in the table, if the inputs drift with it. An order that the response has set is not one of time. */
export function suspectedTime(block: Block, responses: readonly Response[]): Float64Array | null {
  const places = block.extras?.sourceRow;
  if (!places) return null;
  const order = orderOf(places);
  const start = Math.max(0, (places.length - GLIMPSE) >> 1);
  const { x, y } = selectBlockRows(block, order.slice(start, start + GLIMPSE));
  if (!inputsDrift(x, y, measuredColumns(levelCounts(x)))) return null;
  return responses.every(({ classes }) => classes) && isSortedByClass(selectBlockRows(block, order)) ? null : places;
}
