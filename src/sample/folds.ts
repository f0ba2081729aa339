/** Folds for cross-validation. */
import { range } from "../numeric/vector.ts";
import type { Block } from "../table/encode/block.ts";

/** Indices into a block, in rising order. */
export interface Fold {
  readonly train: number[];
  readonly test: number[];
}

function runsOfRows(rows: number, count: number): number[][] {
  const folds = Math.min(rows, count);
  const edges = range(folds + 1).map((fold) => Math.floor((fold * rows) / folds));
  return range(folds).map((fold) => range(edges[fold + 1] - edges[fold]).map((i) => edges[fold] + i));
}

/** The largest group comes first, and each joins the fold that has the fewest rows so far. */
function runsOfGroups(group: Float64Array, count: number): number[][] {
  const members = new Map<number, number[]>();
  group.forEach((label, i) => {
    if (!members.has(label)) members.set(label, []);
    members.get(label)?.push(i);
  });
  const folds = range(Math.min(members.size, count)).map((): number[] => []);
  for (const rows of [...members.values()].sort((a, b) => b.length - a.length)) {
    const smallest = folds.reduce((least, fold) => (fold.length < least.length ? fold : least));
    for (const i of rows) smallest.push(i);
  }
  return folds.map((rows) => rows.sort((a, b) => a - b));
}

/**
 * Folds of a block whose rows are already in random order, as a `Sample`'s are. Each row is tested once, and a group
 * is never split. There are fewer than `count` folds if there are fewer rows, or fewer groups.
 */
export function foldsOf({ x, extras }: Block, count: number): Fold[] {
  const tests = extras?.group ? runsOfGroups(extras.group, count) : runsOfRows(x.rows, count);
  return tests.map((test) => {
    const tested = new Set(test);
    return { train: range(x.rows).filter((i) => !tested.has(i)), test };
  });
}
