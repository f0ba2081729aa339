/** The directions' model: a few directions, a link along them, and a law for each response. */

import * as v from "valibot";
import { headCount, isForClasses, lawSchema, splitHeads } from "../families/law.ts";
import { fromRows, type Matrix, sideBySide } from "../numeric/matrix.ts";
import { hasWidth, numberRows, numbers } from "../numeric/schemas.ts";
import type { Response } from "../table/encode/schema.ts";
import { beyondSchema, soberHeads } from "./beyond.ts";
import { alongCoordinates, evaluateLink, linkOf } from "./link.ts";
import { logsSchema, withLogs } from "./logs.ts";
import { offsetHeads, offsetsFit, offsetsSchema } from "./offsets.ts";

export const directionsSchema = v.object({
  logs: v.optional(logsSchema, () => []),
  /** z = directions (x - centre), in the table's own units, after the logarithms. */
  centre: numbers,
  directions: numberRows,
  /** For each tanh unit, its weights on z and then its bias. */
  hidden: numberRows,
  /** For each head, its weights on the units, on z, and its intercept. */
  output: numberRows,
  beyond: v.optional(v.nullable(beyondSchema), null),
  offsets: v.optional(v.nullable(offsetsSchema), null),
  laws: v.array(lawSchema),
});
export type DirectionsModel = v.InferOutput<typeof directionsSchema>;

/** What is wrong with the sizes of these parameters, if anything. */
export function directionsFault(
  { logs, centre, directions, hidden, output, beyond, offsets, laws }: DirectionsModel,
  columns: number,
  responses: readonly Response[],
): string | null {
  if (logs.some((own) => own.column >= columns)) return "ridge.logs names a column that is not there";
  if (!hasWidth([centre, ...directions], columns))
    return `ridge.centre and each of ridge.directions need ${columns} numbers`;
  if (!hasWidth(hidden, directions.length + 1))
    return `each row of ridge.hidden needs ${directions.length + 1} numbers`;
  const features = hidden.length + directions.length + 1;
  const heads = laws.reduce((total, law) => total + headCount(law), 0);
  if (output.length !== heads || !hasWidth(output, features))
    return `ridge.output needs ${heads} rows of ${features} numbers`;
  if (
    beyond &&
    !(beyond.slopes.length === heads && hasWidth([beyond.low, beyond.high, ...beyond.slopes], directions.length))
  )
    return "the sizes in ridge.beyond do not match";
  if (offsets && !offsetsFit(offsets, columns, heads)) return "the sizes in ridge.offsets do not match";
  const matches = laws.every(
    (law, i) => (isForClasses(law) ? headCount(law) : undefined) === responses[i]?.classes?.length,
  );
  return laws.length === responses.length && matches ? null : "ridge.laws do not match the responses";
}

/** What the directions' model makes of some rows. */
export interface Projection {
  /** The rows, after the logarithms. */
  readonly inputs: Matrix;
  readonly coordinates: Matrix;
  /** For each response, its law's heads x rows. */
  readonly heads: readonly Matrix[];
}

export function projector({
  logs,
  centre,
  directions,
  hidden,
  output,
  beyond,
  offsets,
  laws,
}: DirectionsModel): (x: Matrix) => Projection {
  const link = linkOf({
    directions: fromRows(directions, centre.length),
    hidden: fromRows(hidden, directions.length + 1),
    output: fromRows(output),
  });
  const ofCoordinates = alongCoordinates(link);
  const origin = Float64Array.from(centre);
  return (x) => {
    const inputs = withLogs(x, logs);
    const { heads, coordinates } = evaluateLink(link, inputs, origin);
    if (beyond) soberHeads(heads, coordinates, ofCoordinates, beyond);
    return { inputs, coordinates, heads: splitHeads(laws, offsetHeads(heads, x, offsets)) };
  };
}

/** The columns that kernel models and distances choose among: the inputs, then the coordinates. */
export const inputsAndCoordinates = ({ inputs, coordinates }: Projection): Matrix => sideBySide([inputs, coordinates]);
