/** Counts of what encoding did to rows. They add up over blocks, and survive structured cloning. */
import { listNames } from "../../numeric/errors.ts";
import { counted } from "../../numeric/format.ts";

export interface Tally {
  /** Rows encoded. */
  rows: number;
  withoutResponse: number;
  weightless: number;
  /** Rows of totals. */
  totals: number;
  /** Rows with an input far outside the range in the encoding. */
  extrapolated: number;
  /** Cells filled in, by column. */
  readonly filled: Map<string, number>;
  /** The first few categories that have no level, by column. */
  readonly unseen: Map<string, string[]>;
}

const MOST_NAMED = 8;

export function emptyTally(): Tally {
  return {
    rows: 0,
    withoutResponse: 0,
    weightless: 0,
    totals: 0,
    extrapolated: 0,
    filled: new Map(),
    unseen: new Map(),
  };
}

export function countFilled({ filled }: Tally, column: string, count: number): void {
  if (count > 0) filled.set(column, (filled.get(column) ?? 0) + count);
}

export function noteUnseen({ unseen }: Tally, column: string, label: string): void {
  const labels = unseen.get(column) ?? [];
  if (labels.length <= MOST_NAMED && !labels.includes(label)) unseen.set(column, [...labels, label]);
}

/** Changes and returns `earlier`. */
export function mergeTallies(earlier: Tally, later: Tally): Tally {
  for (const key of ["rows", "withoutResponse", "weightless", "totals", "extrapolated"] as const) {
    earlier[key] += later[key];
  }
  for (const [column, count] of later.filled) countFilled(earlier, column, count);
  for (const [column, labels] of later.unseen) for (const label of labels) noteUnseen(earlier, column, label);
  return earlier;
}

export function filledSentences({ filled }: Tally): string[] {
  if (filled.size === 0) return [];
  const columns = [...filled].sort(([a, first], [b, second]) => second - first || (a < b ? -1 : 1));
  const total = columns.reduce((sum, [, count]) => sum + count, 0);
  const shown = columns.slice(0, MOST_NAMED).map(([name, count]) => `${count} in "${name}"`);
  if (columns.length > MOST_NAMED) shown.push(`the rest in ${counted(columns.length - MOST_NAMED, "other column")}`);
  return [`Filled in ${counted(total, "missing cell")} with the column's typical value: ${shown.join(", ")}.`];
}

export function listUnseen(labels: readonly string[]): string {
  return `${listNames(labels.slice(0, MOST_NAMED))}${labels.length > MOST_NAMED ? " and more" : ""}`;
}
