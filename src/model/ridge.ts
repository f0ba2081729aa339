/** The model that `fit` saves: the directions' model, what it is blended with, and what it knows of its own limits. */

import * as v from "valibot";
import { conditionalMeans, familyOf } from "../families/law.ts";
import { type Matrix, toRows, transpose } from "../numeric/matrix.ts";
import type { Response } from "../table/encode/schema.ts";
import { blender, blendFits, blendSchema } from "./blend.ts";
import { cloudDistances, cloudFits, cloudSchema } from "./cloud.ts";
import { directionsFault, directionsSchema, inputsAndCoordinates, projector } from "./directions.ts";
import { calibratedQuantiles, intervalsSchema } from "./intervals.ts";
import type { ClassPredictions, Predictor, ResponsePredictions } from "./predictions.ts";

/** Format 1 has the directions' model alone. */
export const ridgeSchema = v.object({
  ...directionsSchema.entries,
  blend: v.optional(v.nullable(blendSchema), null),
  intervals: v.optional(v.nullable(intervalsSchema), null),
  novelty: v.optional(v.nullable(cloudSchema), null),
});
export type RidgeParameters = v.InferOutput<typeof ridgeSchema>;

/** What is wrong with the sizes of these parameters, if anything. */
export function ridgeFault(ridge: RidgeParameters, columns: number, responses: readonly Response[]): string | null {
  const { blend, intervals, novelty, directions } = ridge;
  const dimension = directions.length;
  if (blend && !blendFits(blend, columns, dimension, responses)) return "the sizes in ridge.blend do not match";
  if (novelty && !cloudFits(novelty, columns)) return "the sizes in ridge.novelty do not match";
  if (
    intervals &&
    !(cloudFits(intervals.cloud, columns + dimension) && intervals.responses.length === responses.length)
  )
    return "the sizes in ridge.intervals do not match";
  return directionsFault(ridge, columns, responses);
}

function classPredictions(name: string, classes: readonly string[], means: Matrix): ClassPredictions {
  const probabilities = toRows(transpose(means));
  const prediction = probabilities.map((shares) => classes[shares.indexOf(Math.max(...shares))]);
  return { kind: "classes", name, classes, prediction, probabilities };
}

export function ridgePredictor(ridge: RidgeParameters, responses: readonly Response[]): Predictor {
  const { laws, blend, intervals, novelty } = ridge;
  const project = projector(ridge);
  const blended = blend && blender(blend, responses, laws);
  const [distances, strangeness] = [intervals?.cloud, novelty].map((cloud) => cloud && cloudDistances(cloud));
  return {
    dimension: ridge.directions.length,
    project: (x) => project(x).coordinates,
    evaluate(x, level) {
      const projection = project(x);
      const own = laws.map((law, r) => conditionalMeans(law, projection.heads[r]));
      const all = blended?.(x, projection, own) ?? own;
      const squares = distances?.(inputsAndCoordinates(projection));
      const ends = [(1 - level) / 2, (1 + level) / 2];
      const predict = ({ name, classes }: Response, r: number): ResponsePredictions => {
        if (classes) return classPredictions(name, classes, all[r]);
        const [law, heads, means, calibration] = [laws[r], projection.heads[r], all[r].data, intervals?.responses[r]];
        const [lower, upper] =
          calibration && squares
            ? calibratedQuantiles(law, calibration, { heads, means, squares }, ends)
            : ends.map((end) => familyOf(law).quantiles?.(law, heads, end) ?? []);
        return { kind: "number", name, prediction: Array.from(means), lower, upper };
      };
      return {
        coordinates: projection.coordinates,
        responses: responses.map(predict),
        novelty: strangeness?.(projection.inputs).map(Math.sqrt) ?? null,
      };
    },
  };
}
