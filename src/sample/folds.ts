/** Folds for cross-validation. */
import { orderOf, range } from "../numeric/vector.ts";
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

export const areDependent = ({ extras }: Block): boolean => Boolean(extras?.group ?? extras?.time);

/** Unbroken stretches of time. */
function runsOfTime(time: Float64Array, count: number): number[][] {
  const order = orderOf(time);
  return runsOfRows(time.length, count).map((places) => places.map((place) => order[place]).sort((a, b) => a - b));
}

/** The rows of each group. */
export function membersOf(group: Float64Array): number[][] {
  const members = new Map<number, number[]>();
  group.forEach((label, i) => {
    if (!members.has(label)) members.set(label, []);
    members.get(label)?.push(i);
  });
  return [...members.values()];
}

/** The largest group comes first, and each joins the fold that has the fewest rows so far. */
function runsOfGroups(group: Float64Array, count: number): number[][] {
  const members = membersOf(group);
  const folds = range(Math.min(members.length, count)).map((): number[] => []);
  for (const rows of members.sort((a, b) => b.length - a.length)) {
    const smallest = folds.reduce((least, fold) => (fold.length < least.length ? fold : least));
    for (const i of rows) smallest.push(i);
  }
  return folds.map((rows) => rows.sort((a, b) => a - b));
}

/**
 * Parts of a block whose rows are already in random order, as a `Sample`'s are: whole groups, else stretches of time,
 * else runs of rows. There are fewer than `count` if there are fewer rows, or fewer groups.
 */
export function independentParts({ x, extras }: Block, count: number): number[][] {
  if (extras?.group) return runsOfGroups(extras.group, count);
  return extras?.time ? runsOfTime(extras.time, count) : runsOfRows(x.rows, count);
}

/** Each of the block's independent parts is tested once. */
export function foldsOf(block: Block, count: number): Fold[] {
  return independentParts(block, count).map((test) => {
    const tested = new Set(test);
    return { train: range(block.x.rows).filter((i) => !tested.has(i)), test };
  });
}
