/** A ridge model's link, taking coordinates in place of the table's columns. */

import { conditionalMeans, familyOf, splitHeads } from "../../families/law.ts";
import { evaluateLink, linkOf } from "../../model/link.ts";
import type { ModelFile } from "../../model/model.ts";
import { fromRows, identity, type Matrix, row, selectColumns } from "../../numeric/matrix.ts";
import { range } from "../../numeric/vector.ts";

export interface Band {
  readonly lower: number[];
  readonly upper: number[];
}

/** The law of one response at some rows of coordinates. */
export interface PredictiveLaw {
  /** One row; for classes, a row for each class. */
  means(): Float64Array[];
  /** The ends of the intervals at these rows, or at all. Null for classes. */
  interval(level: number, rows?: number[]): Band | null;
}

export type CoordinateLink = (z: Matrix) => PredictiveLaw[];

export function coordinateLink({ ridge }: Extract<ModelFile, { kind: "ridge" }>): CoordinateLink {
  const { directions, hidden, output, laws } = ridge;
  const { length } = directions;
  const link = linkOf({ directions: identity(length), hidden: fromRows(hidden, length + 1), output: fromRows(output) });
  return (z) =>
    splitHeads(laws, evaluateLink(link, z, new Float64Array(length)).heads).map((heads, r) => ({
      means() {
        const means = conditionalMeans(laws[r], heads);
        return range(means.rows).map((c) => row(means, c));
      },
      interval(level, rows) {
        const own = rows ? selectColumns(heads, rows) : heads;
        const [lower, upper] = [1 - level, 1 + level].map((twice) =>
          familyOf(laws[r]).quantiles?.(laws[r], own, twice / 2),
        );
        return lower && upper ? { lower, upper } : null;
      },
    }));
}
