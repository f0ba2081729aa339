/**
 * The link beyond the data. Its units and its linear term cancel on the rows that it was fitted to, and far from them
 * only the linear term would be left, with any slope. So it is held at a margin, and goes on along its overall trend.
 */

import * as v from "valibot";
import { copyOf, type Matrix, row, rowRange, rowsOf, selectRows, transpose } from "../numeric/matrix.ts";
import { numberRows } from "../numeric/schemas.ts";
import { mean } from "../numeric/statistics.ts";
import { addScaled, dot, range } from "../numeric/vector.ts";
import { boundsOf, heldSchema, heldWithin } from "./held.ts";
import { alongCoordinates, evaluateLink, type Link } from "./link.ts";

export const beyondSchema = v.object({
  /** Of each coordinate. */
  ...heldSchema.entries,
  /** For each head, the slopes of its least-squares line in the coordinates. */
  slopes: numberRows,
});
export type Beyond = v.InferOutput<typeof beyondSchema>;

/** As a share of each coordinate's range. */
const MARGIN = 0.3;
const SAMPLED_ROWS = 200;

/** For each coordinate, about how often a head crosses its own range by going to and fro. For a parabola, twice. */
function crossings(link: Link, coordinates: Matrix, widths: readonly number[], heads: Matrix): number[] {
  const along = alongCoordinates(link);
  const points = rowRange(coordinates, 0, Math.min(coordinates.rows, SAMPLED_ROWS));
  const { low, high } = boundsOf(transpose(heads));
  const nudge = 1e-3;
  return widths.map((width, l) => {
    const moved = copyOf(points);
    for (const point of rowsOf(moved)) point[l] += nudge * width;
    const counts = rowsOf(evaluateLink(along, moved).heads).map((head, h) => {
      const steps = head.map((value, i) => value - row(heads, h)[i]);
      return (mean(steps.map(Math.abs)) - Math.abs(mean(steps))) / nudge / (high[h] - low[h]) || 0;
    });
    return Math.max(...counts);
  });
}

/** From the link at the training rows, whose coordinates are uncorrelated. A link that turns often is held the sooner. */
export function beyondOf(link: Link, x: Matrix): Beyond {
  const { heads, coordinates } = evaluateLink(link, x);
  const { low, high } = boundsOf(coordinates);
  const widths = low.map((least, l) => high[l] - least);
  const margins = crossings(link, coordinates, widths, heads).map(
    (count, l) => (MARGIN * widths[l]) / Math.max(1, count / 2) ** 3,
  );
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
