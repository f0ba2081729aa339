/** Chooses the full model's prior by its evidence, summed over a few batches of rows. */

import { type Trend, trendFeatures } from "../../model/kernel/features.ts";
import { cholesky, choleskySolve } from "../../numeric/cholesky.ts";
import { type DampedProblem, minimiseDamped, type Point } from "../../numeric/gauss-newton.ts";
import { copyOf, type Matrix, selectRows, transpose } from "../../numeric/matrix.ts";
import { apply } from "../../numeric/products.ts";
import { addScaled, dot, largestMagnitude, pick, range, scale, sum } from "../../numeric/vector.ts";
import type { Task } from "../../passes/task.ts";
import { type Batch, type Evidence, evidenceOf } from "./evidence.ts";
import { hyperprior, type KernelPrior, priorAt, trendPlaces } from "./hyperparameters.ts";
import type { Targets } from "./targets.ts";

/** In log evidence, for each row and output. */
const NEGLIGIBLE_GAIN = 0.002;

/** In any one logarithm. */
const LONGEST_STEP = 2.5;

type Tuned = Point & { readonly parts: readonly Evidence[] };

/** The cost of a batch is cubic in its rows. More rows than these change the choice little. */
const BATCH_ROWS = 250;
const MOST_BATCHES = 4;

function batchesOf(u: Matrix, trend: Trend, { values }: Targets, weights: Float64Array): Batch[] {
  const count = Math.min(MOST_BATCHES, Math.ceil(u.rows / BATCH_ROWS));
  const used = range(Math.min(u.rows, BATCH_ROWS * count));
  return range(count).map((k) => {
    const rows = used.filter((i) => i % count === k);
    const own = selectRows(u, rows);
    return {
      u: own,
      features: trendFeatures(trend, own),
      targets: transpose(selectRows(values, rows)),
      weights: pick(weights, rows),
    };
  });
}

/** `cost` is minus the log of the evidence and the hyperprior. The rows are in random order, with weights near 1. */
export async function tunePrior(
  u: Matrix,
  trend: Trend,
  targets: Targets,
  weights: Float64Array,
  task: Task,
): Promise<{ prior: KernelPrior; cost: number }> {
  const batches = batchesOf(u, trend, targets, weights);
  const places = trendPlaces(trend, u.cols);
  const { centre, precision } = hyperprior(u.cols);
  // Outputs that repeat each other would count their evidence twice, so the hyperprior counts as often.
  scale(precision.data, targets.values.cols / targets.independent);
  const evaluate = async (parameters: Float64Array): Promise<Tuned> => {
    await task.checkpoint();
    const offset = addScaled(parameters.slice(), centre, -1);
    const gradient = apply(precision, offset);
    let value = 0.5 * dot(offset, gradient);
    const prior = priorAt(parameters, places, targets.leastNoise);
    const parts: Evidence[] = [];
    for (const batch of batches) {
      const part = evidenceOf(batch, prior, places);
      if (!part) return { parameters, gradient, parts, value: Number.POSITIVE_INFINITY };
      value += part.value;
      addScaled(gradient, part.gradient);
      parts.push(part);
    }
    return { parameters, value, gradient, parts };
  };
  const problem: DampedProblem<Tuned> = {
    evaluate,
    linearise(point) {
      const information = copyOf(precision);
      for (const part of point.parts) addScaled(information.data, part.information.data);
      return {
        point,
        solver(damping) {
          const factor = cholesky(information, damping);
          return (
            factor &&
            ((vector) => {
              const step = choleskySolve(factor, vector);
              return scale(step, Math.min(1, LONGEST_STEP / largestMagnitude(step)));
            })
          );
        },
      };
    },
  };
  const tolerance = NEGLIGIBLE_GAIN * sum(batches.map((batch) => batch.targets.data.length)) + 0.1;
  const options = {
    rounds: 14,
    damping: 1,
    leastDamping: 0.01,
    isDone: (gain: number) => gain < tolerance,
  };
  const { point } = await minimiseDamped(problem, await evaluate(centre), options);
  return { prior: priorAt(point.parameters, places, targets.leastNoise), cost: point.value };
}
