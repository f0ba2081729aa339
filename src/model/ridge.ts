/** A ridge model as it is saved: a few directions, a link along them, and a law for each response. */

import * as v from "valibot";
import {
  conditionalMeans,
  familyOf,
  headCount,
  isForClasses,
  lawSchema,
  type SavedLaw,
  splitHeads,
} from "../families/law.ts";
import { fromRows, type Matrix, toRows, transpose } from "../numeric/matrix.ts";
import { numberRows, numbers } from "../numeric/schemas.ts";
import type { Response } from "../table/encode/schema.ts";
import { evaluateLink, type Link, linkOf } from "./link.ts";
import type { Predictor, ResponsePredictions } from "./predictions.ts";

export const ridgeSchema = v.object({
  /** z = directions (x - centre), in the table's own units. */
  centre: numbers,
  directions: numberRows,
  /** For each tanh unit, its weights on z and then its bias. */
  hidden: numberRows,
  /** For each head, its weights on the units, on z, and its intercept. */
  output: numberRows,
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
    (law, i) => (isForClasses(law) ? headCount(law) : undefined) === responses[i]?.classes?.length,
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

export function predictResponse(
  { name, classes }: Response,
  law: SavedLaw,
  heads: Matrix,
  level: number,
): ResponsePredictions {
  const means = conditionalMeans(law, heads);
  const { quantiles } = familyOf(law);
  if (quantiles) {
    const [lower, upper] = [1 - level, 1 + level].map((twice) => quantiles(law, heads, twice / 2));
    return { kind: "number", name, prediction: Array.from(means.data), lower, upper };
  }
  const labels = classes ?? [];
  const probabilities = toRows(transpose(means));
  const prediction = probabilities.map((shares) => labels[shares.indexOf(Math.max(...shares))]);
  return { kind: "classes", name, classes: labels, prediction, probabilities };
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
