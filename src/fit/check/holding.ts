/** Whether predictions should follow an input far beyond the data. The rows outside the fences, which no model saw, tell. */

import { conditionalMeans } from "../../families/law.ts";
import { type DirectionsModel, projector } from "../../model/directions.ts";
import { boundsOf, type Held, heldWithin } from "../../model/held.ts";
import { column } from "../../numeric/matrix.ts";
import type { Block } from "../../table/encode/block.ts";
import type { Response } from "../../table/encode/schema.ts";
import { gainOver, observedIn } from "./scores.ts";

/** In widths of a column's range: the margin for one that has had wild values, and for the others. */
const MARGINS = { wild: 0.1, other: 1 };

export function chooseHeld(
  model: DirectionsModel,
  rows: Block,
  outliers: Block,
  responses: readonly Response[],
): Held | null {
  if (outliers.x.rows === 0) return null;
  const seen = boundsOf(rows.x);
  const bounds = seen.low.map((least, j) => {
    const most = seen.high[j];
    const isWild = column(outliers.x, j).some((value) => Math.abs(2 * value - least - most) > 2 * (most - least));
    const margin = (most - least) * (isWild ? MARGINS.wild : MARGINS.other);
    return [least - margin, most + margin];
  });
  const held = { low: bounds.map(([low]) => low), high: bounds.map(([, high]) => high) };
  const project = projector(model);
  const [near, far] = [held, null].map((own) =>
    project(heldWithin(outliers.x, own)).heads.map((heads, r) => conditionalMeans(model.laws[r], heads)),
  );
  return gainOver(observedIn(outliers, responses), near, far).value >= 0 ? held : null;
}
