import { secondMoment } from "../../gaussian/coefficients.ts";
import { InputError } from "../../numeric/errors.ts";
import { addScaled, range } from "../../numeric/vector.ts";
import type { PublishedOptions } from "./options.ts";
import type { PublishedProblem, PublishedResult } from "./problem.ts";
import { squaredError, withSquaredError } from "./squared-error.ts";
import { pack, randomWeights, unpack } from "./student.ts";

/** The standardised response has a half squared error of 1/2 about its mean. */
const DIVERGED = 1e8;
const STEP_REDUCTIONS = 4;
/** In rows x parameters. */
const WORK_BETWEEN_CHECKPOINTS = 1e6;

/** Null if the steps blow up. */
async function descend(
  problem: PublishedProblem,
  start: Float64Array,
  { steps, stepSize, batchSize, noise }: Record<Exclude<keyof PublishedOptions, "assume">, number>,
): Promise<Float64Array | null> {
  const { y, activation, random, task } = problem;
  const parameters = start.slice();
  const batch = batchSize > 0 ? new Int32Array(batchSize) : undefined;
  const stint = Math.ceil(WORK_BETWEEN_CHECKPOINTS / (parameters.length * (batchSize || y.length)));
  for (let first = 0; first < steps; first += stint) {
    await task.checkpoint(first / steps);
    const isStable = withSquaredError({ ...problem, batch }, activation, parameters.length, (loss) => {
      for (let step = first; step < Math.min(steps, first + stint); step++) {
        for (let i = 0; batch && i < batchSize; i++) batch[i] = random.integer(y.length);
        const { value, gradient } = loss(parameters);
        if (!(value < DIVERGED)) return false;
        // Shrinking the last steps averages away the noise of the batches.
        addScaled(parameters, gradient, -stepSize * (batch ? Math.min(1, 4 * (1 - step / steps)) : 1));
        if (noise > 0) addScaled(parameters, random.normals(parameters.length), noise);
      }
      return true;
    });
    if (!isStable) return null;
  }
  return squaredError(problem, activation, parameters).value < DIVERGED ? parameters : null;
}

/** Plain, noisy or mini-batch gradient descent from a random start. At the true width it often sticks. */
export async function sgd(problem: PublishedProblem, options: PublishedOptions = {}): Promise<PublishedResult> {
  const { z, activation, width, random, task } = problem;
  if (width === undefined) throw new InputError("sgd cannot find the number of neurons; give a width");
  const asked = options.batchSize ?? 32;
  const batchSize = asked < z.rows ? asked : 0;
  const steps = options.steps ?? (batchSize > 0 ? 20_000 : 2000);
  const noise = options.noise ?? 0;
  // The curvature grows with the width, and a batch's noise with the number of inputs.
  const curvature = 1 + width * secondMoment(activation) + (batchSize > 0 ? (2 * z.cols) / batchSize : 0);
  let stepSize = options.stepSize ?? Math.min(0.2, 1 / curvature);

  const outputs = randomWeights(width, random);
  const start = pack(
    range(width).map((j) => ({ weights: randomWeights(z.cols, random), bias: 0, output: outputs[j] / 2 })),
    0,
  );
  task.begin("Descending");
  for (let attempt = 0; attempt <= STEP_REDUCTIONS; attempt++, stepSize /= 4) {
    const parameters = await descend(problem, start, { steps, stepSize, batchSize, noise });
    if (parameters) return { ...unpack(parameters, z.cols), warnings: [] };
    if (options.stepSize !== undefined) break;
  }
  throw new InputError(`gradient descent diverged; give a smaller step size${noise > 0 ? " or less noise" : ""}`);
}
