/** Decides how each input is encoded. Nothing here depends on the order of the rows, beyond rounding. */
import { listNames } from "../numeric/errors.ts";
import { counted } from "../numeric/format.ts";
import { quantiles, totalWeight, type Weights } from "../numeric/statistics.ts";
import { pick, range, sum } from "../numeric/vector.ts";
import type { CategoryInput, Input } from "./encode.ts";
import { extentsOf } from "./extents.ts";
import { type Column, type Grid, numberAt, quoted } from "./grid.ts";
import { compareLabels, countLabels, kindOf } from "./kinds.ts";
import { LARGEST_VALUE } from "./limits.ts";
import { isUnnamed } from "./names.ts";
import { checkedNumbers, dateOrderOf, daysOf } from "./numbers.ts";
import type { CellOptions } from "./options.ts";
import type { Roles } from "./roles.ts";

export interface ChosenInputs {
  readonly inputs: Input[];
  readonly positions: number[];
  /** True if every cell of every input is a number within range. */
  readonly complete: boolean;
  readonly notes: string[];
  readonly warnings: string[];
}

/** In larger tables, a column without gaps is not sorted for its median. */
const MOST_CELLS_SORTED = 100_000;
const FEW_LEVELS = 10;
const MOST_LEVELS = 60;
const LEAST_LEVEL_ROWS = 5;

/** Undefined if every cell is missing. */
function summarise(values: Float64Array, weights: Weights): { fill: number; low: number; high: number } | undefined {
  if (values.includes(Number.NaN)) {
    const present = range(values.length).filter((i) => !Number.isNaN(values[i]));
    return present.length > 0 ? summarise(pick(values, present), weights && pick(weights, present)) : undefined;
  }
  // Adding zero turns -0, which JSON cannot hold, into 0.
  const [low, fill, high] = quantiles(values, [0, 0.5, 1], weights).map((value) => value + 0);
  return { fill, low, high };
}

/** A column that its name and its many whole numbers show to be an index. */
function isRowNumber({ rows }: Grid, column: Column): boolean {
  // "Index" may also name a measurement.
  const isIndex = /^index$/i.test(column.name);
  if (!isIndex && !isUnnamed(column.name) && !/^(?:row[ _]?)?id$/i.test(column.name)) return false;
  const values = range(rows).map((i) => numberAt(column, i));
  return values.every(Number.isInteger) && new Set(values).size >= (isIndex ? rows : Math.min(0.9 * rows, FEW_LEVELS));
}

/** The encoding of a column of labels, or why it has none. */
function chooseLevels(grid: Grid, column: Column, weights: Weights, named: boolean): CategoryInput | string {
  const counts = countLabels(grid, column, weights);
  if (counts.size <= 1) return counts.size === 0 ? "it is empty" : "it has only one value";
  const rows = sum([...countLabels(grid, column, null).values()]);
  if (!named && counts.size >= 0.9 * rows) return "it differs in almost every row, like an identifier";
  const count = (label: string): number => counts.get(label) as number;
  const total = sum([...counts.values()]);
  const common = [...counts.keys()]
    .filter((label) => counts.size <= FEW_LEVELS || count(label) >= LEAST_LEVEL_ROWS)
    .sort((a, b) => count(b) - count(a) || compareLabels(a, b))
    .slice(0, MOST_LEVELS);
  const covered = sum(common.map(count));
  if (covered < (named ? 1 : total / 3)) return `its ${counted(counts.size, "level")} are mostly rare`;
  const pooled = common.length < counts.size;
  const [baseline, ...levels] = counts.size === 2 ? common.sort(compareLabels) : common;
  levels.sort(compareLabels);
  const shares = [...levels.map(count), ...(pooled ? [total - covered] : [])].map((part) => part / total);
  return { kind: "category", name: column.name, baseline, levels, pooled, shares };
}

function describe(inputs: readonly Input[]): { notes: string[]; warnings: string[] } {
  const categories = inputs.filter((input) => input.kind === "category");
  const dates = inputs.filter(({ kind }) => kind === "date").map(({ name }) => name);
  const pooled = categories.filter((input) => input.pooled).map(({ name }) => name);
  const notes = categories
    .slice(0, 12)
    .map(
      ({ name, shares, baseline }) =>
        `Encoded ${quoted(name)} as ${counted(shares.length, "indicator")}, against ${quoted(baseline)}.`,
    );
  if (categories.length > 12) notes.push(`Encoded ${counted(categories.length - 12, "more column")} likewise.`);
  if (dates.length > 0) notes.push(`Encoded the dates in ${listNames(dates)} as days since 1970.`);
  return { notes, warnings: pooled.length > 0 ? [`Pooled the rare levels of ${listNames(pooled)} as (other).`] : [] };
}

export function chooseInputs(grid: Grid, roles: Roles, weights: Weights, options: CellOptions): ChosenInputs {
  const columns = roles.inputs.map((position) => grid.columns[position]);
  const extents = extentsOf(grid.rows, columns, weights);
  const total = totalWeight(grid.rows, weights);
  const isComplete = (j: number): boolean =>
    !Number.isNaN(extents[j].sum) && Math.max(-extents[j].low, extents[j].high) <= LARGEST_VALUE;

  const choose = (column: Column, j: number): Input | string => {
    const { name } = column;
    const forced = roles.categories.has(roles.inputs[j]);
    const named = forced || roles.chosen.has(roles.inputs[j]);
    const kind = forced ? "text" : kindOf(grid, column, ", or name the column in --categories or --ignore");
    if (kind === "nested") return "it holds lists or records";
    if (kind === "text") return chooseLevels(grid, column, weights, named);
    if (kind === "date") {
      const order = options.dates ?? dateOrderOf(grid, column);
      const summary = summarise(daysOf(grid, column, order).data, weights);
      return summary ? { kind, name, order, ...summary } : "it is empty";
    }
    if (!named && isRowNumber(grid, column)) return "it numbers the rows (to use it, name it in --columns)";
    if (isComplete(j) && Math.max(total, grid.rows) * columns.length > MOST_CELLS_SORTED) {
      const { low, high } = extents[j];
      const fill = Math.min(high, Math.max(low, extents[j].sum / total));
      return { kind, name, fill: fill + 0, low: low + 0, high: high + 0 };
    }
    const summary = summarise(checkedNumbers(grid, column), weights);
    return summary ? { kind, name, ...summary } : "it is empty";
  };

  const inputs: Input[] = [];
  const positions: number[] = [];
  const leftOut = new Map<string, string[]>();
  let complete = true;
  for (const [j, column] of columns.entries()) {
    const choice = choose(column, j);
    if (typeof choice === "string") {
      if (!leftOut.has(choice)) leftOut.set(choice, []);
      leftOut.get(choice)?.push(column.name);
      continue;
    }
    inputs.push(choice);
    positions.push(roles.inputs[j]);
    complete &&= choice.kind === "number" && isComplete(j);
  }
  const { notes, warnings } = describe(inputs);
  for (const [reason, names] of leftOut) {
    warnings.push(`Left out ${names.length > 1 ? "each of " : "the column "}${listNames(names)}: ${reason}.`);
  }
  return { inputs, positions, complete, notes, warnings };
}
