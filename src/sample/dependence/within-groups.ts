/** The design effect of rows that come in groups (Kish 1965; Moulton 1986). */
import { row } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { quantiles } from "../../numeric/statistics.ts";
import { addScaled, dot, range, sum } from "../../numeric/vector.ts";
import { type Block, weightsOf } from "../../table/encode/block.ts";
import { membersOf } from "../folds.ts";
import type { Correlation } from "./design-effect.ts";
import { bothParts, type LocalFit, localFit, type Outcome } from "./residuals.ts";

/** A model that spends more than this share of the groups could have fitted their noise, so its residuals say nothing. */
const MOST_SPENT = 2 / 3;

interface Grouping {
  readonly members: readonly number[][];
  /** The observations that each row stands for, and each group. */
  readonly counts: Float64Array;
  readonly sizes: readonly number[];
}

interface SumsOfSquares {
  readonly between: number;
  /** For each group. */
  readonly within: Float64Array;
}

function sumsOfSquares(series: readonly Float64Array[], { members, counts, sizes }: Grouping): SumsOfSquares {
  let between = 0;
  const within = new Float64Array(members.length);
  for (const values of series) {
    members.forEach((rows, g) => {
      // Measuring from the first row leaves exactly nothing within a group of equal values.
      const first = values[rows[0]];
      const offset = sum(rows.map((i) => counts[i] * (values[i] - first))) / sizes[g];
      between += sizes[g] * (first + offset) ** 2;
      within[g] += sum(rows.map((i) => counts[i] * (values[i] - first - offset) ** 2));
    });
  }
  return { between, within };
}

/** In a typical group, since one that wrongly joins two subjects would outweigh the rest. */
function fitWithin(total: SumsOfSquares, left: SumsOfSquares, { sizes }: Grouping, freedom: number): LocalFit {
  const varied = range(sizes.length).filter((g) => total.within[g] > 0);
  if (varied.length === 0) return localFit(1, 0, freedom);
  const degrees = Float64Array.from(varied, (g) => sizes[g] - 1);
  const ratios = Float64Array.from(varied, (g) => left.within[g] / total.within[g]);
  const [ratio] = quantiles(ratios, [0.5], degrees);
  return localFit(ratio, sum(degrees), freedom);
}

/** By analysis of variance. The model's degrees of freedom are charged to the groups, which errs towards caution. */
function intraclassCorrelation(outcomes: readonly Outcome[], grouping: Grouping, freedom: number) {
  const { sizes } = grouping;
  const [total, left] = bothParts(outcomes).map((series) => sumsOfSquares(series, grouping));
  const local = fitWithin(total, left, grouping, freedom);
  const isTelling = freedom < MOST_SPENT * sizes.length;
  const degrees = { between: sizes.length - (isTelling ? Math.max(1, freedom) : 1), within: sum(sizes) - sizes.length };
  const between = (isTelling ? left : total).between / degrees.between;
  // A label that never varies within a group has no noise there, whatever the predictions do.
  const within = Math.min(sum(left.within), sum(total.within)) / degrees.within;
  if (!(between > within)) return { value: 0, z: 0, local };
  const usualSize = (sum(sizes) - dot(sizes, sizes) / sum(sizes)) / (sizes.length - 1);
  return {
    value: (between - within) / (between + (usualSize - 1) * within),
    z: log(between / within) / Math.sqrt(2 / degrees.between + 2 / degrees.within),
    local,
  };
}

/** For each column, the variance of its sum by groups over that of its sum by rows. */
function clustering({ x }: Block, { members, counts }: Grouping): Float64Array {
  const [byGroups, byRows] = [new Float64Array(x.cols), new Float64Array(x.cols)];
  for (const rows of members) {
    const total = new Float64Array(x.cols);
    for (const i of rows) {
      const values = row(x, i);
      addScaled(total, values, counts[i]);
      for (let j = 0; j < x.cols; j++) byRows[j] += counts[i] * values[j] ** 2;
    }
    for (let j = 0; j < x.cols; j++) byGroups[j] += total[j] ** 2;
  }
  return byGroups.map((square, j) => square / byRows[j]);
}

export function correlationInGroups(block: Block, group: Float64Array): Correlation {
  const members = membersOf(group);
  const counts = weightsOf(block).map((weight) => Math.max(1, weight));
  const grouping = { members, counts, sizes: members.map((rows) => sum(rows.map((i) => counts[i]))) };
  const ratios = clustering(block, grouping);
  return (outcomes, freedom) => {
    const { value, ...signs } = intraclassCorrelation(outcomes, grouping, freedom);
    return { ...signs, byColumn: ratios.map((ratio) => 1 + value * (ratio - 1)) };
  };
}
