/**
 * The link beyond the data. Its units and its linear term cancel on the rows that it was fitted to, and far from them
 * only the linear term would be left, with any slope. So it is held at a margin, and goes on along its overall trend.
 */

import * as v from "valibot";
import { type Matrix, row, rowsOf, selectRows, transpose } from "../numeric/matrix.ts";
import { numberRows } from "../numeric/schemas.ts";
import { mean } from "../numeric/statistics.ts";
import { addScaled, dot, range } from "../numeric/vector.ts";
import { boundsOf, heldSchema, heldWithin } from "./held.ts";
import { evaluateLink, type Link } from "./link.ts";

export const beyondSchema = v.object({
  /** Of each coordinate. */
  ...heldSchema.entries,
  /** For each head, the slopes of its least-squares line in the coordinates. */
  slopes: numberRows,
});
export type Beyond = v.InferOutput<typeof beyondSchema>;

/** As a share of each coordinate's range. */
const MARGIN = 0.3;

/** From the link at the training rows, whose coordinates are uncorrelated. */
export function beyondOf({ heads, coordinates }: { heads: Matrix; coordinates: Matrix }): Beyond {
  const { low, high } = boundsOf(coordinates);
  const margins = low.map((least, l) => MARGIN * (high[l] - least));
  const centred = rowsOf(transpose(coordinates)).map((values) => {
    const level = mean(values);
    return values.map((value) => value - level);
  });
  return {
    low: low.map((least, l) => least - margins[l]),
    high: high.map((most, l) => most + margins[l]),
    slopes: rowsOf(heads).map((head) => centred.map((z) => dot(head, z) / (dot(z, z) || 1))),
  };
}

/** Mends `heads` in place. `link` takes coordinates. */
export function soberHeads(heads: Matrix, coordinates: Matrix, link: Link, beyond: Beyond): void {
  const inside = heldWithin(coordinates, beyond);
  if (inside === coordinates) return;
  const excess = { ...inside, data: addScaled(coordinates.data.slice(), inside.data, -1) };
  const far = range(excess.rows).filter((i) => row(excess, i).some((step) => step !== 0));
  const atMargin = evaluateLink(link, selectRows(inside, far)).heads;
  for (const [head, slopes] of beyond.slopes.entries()) {
    for (const [k, i] of far.entries()) row(heads, head)[i] = row(atMargin, head)[k] + dot(slopes, row(excess, i));
  }
}
