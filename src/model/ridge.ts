/** A ridge model as it is saved: a few directions, a link along them, and a law for each response. */
import * as v from "valibot";
import { fromRows } from "../numeric/matrix.ts";
import type { Response } from "../table/encode/schema.ts";
import { finite, headCount, lawSchema, predictResponse, splitHeads } from "./laws.ts";
import { evaluateLink, type Link, linkOf } from "./link.ts";
import type { Predictor } from "./predictions.ts";

const rows = v.array(v.array(finite));

export const ridgeSchema = v.object({
  /** z = directions (x - centre), in the table's own units. */
  centre: v.array(finite),
  directions: rows,
  /** For each tanh unit, its weights on z and then its bias. */
  hidden: rows,
  /** For each head, its weights on the units, on z, and its intercept. */
  output: rows,
  laws: v.array(lawSchema),
});

export type RidgeParameters = v.InferOutput<typeof ridgeSchema>;

/** What is wrong with the sizes of these parameters, if anything. */
export function ridgeFault(
  { centre, directions, hidden, output, laws }: RidgeParameters,
  columns: number,
  responses: readonly Response[],
): string | null {
  const hasWidth = (table: number[][], width: number): boolean => table.every(({ length }) => length === width);
  if (!hasWidth([centre, ...directions], columns))
    return `ridge.centre and each of ridge.directions need ${columns} numbers`;
  if (!hasWidth(hidden, directions.length + 1))
    return `each row of ridge.hidden needs ${directions.length + 1} numbers`;
  const features = hidden.length + directions.length + 1;
  const heads = laws.reduce((total, law) => total + headCount(law), 0);
  if (output.length !== heads || !hasWidth(output, features))
    return `ridge.output needs ${heads} rows of ${features} numbers`;
  const matches = laws.every(
    (law, i) => (law.kind === "classes" ? law.count : undefined) === responses[i]?.classes?.length,
  );
  return laws.length === responses.length && matches ? null : "ridge.laws do not match the responses";
}

function linkFrom({ centre, directions, hidden, output }: RidgeParameters): Link {
  return linkOf({
    directions: fromRows(directions, centre.length),
    hidden: fromRows(hidden, directions.length + 1),
    output: fromRows(output),
  });
}

export function ridgePredictor(parameters: RidgeParameters, responses: readonly Response[]): Predictor {
  const link = linkFrom(parameters);
  const centre = Float64Array.from(parameters.centre);
  const { laws } = parameters;
  return {
    dimension: link.dimension,
    project: (x) => evaluateLink(link, x, centre).coordinates,
    evaluate(x, level) {
      const { heads, coordinates } = evaluateLink(link, x, centre);
      return {
        coordinates,
        responses: splitHeads(laws, heads).map((own, i) => predictResponse(responses[i], laws[i], own, level)),
      };
    },
  };
}
