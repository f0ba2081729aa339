import { secondMoment } from "../../gaussian/coefficients.ts";
import { InputError, requireInteger } from "../../numeric/errors.ts";
import { requireBetween, requirePositive } from "../../numeric/ranges.ts";
import { addScaled, range } from "../../numeric/vector.ts";
import { type BaselineOptions, type BaselineProblem, type BaselineResult, selectWeightedRows } from "./problem.ts";
import { squaredError } from "./squared-error.ts";
import { pack, randomWeights, unpack } from "./student.ts";

/** The standardised response has a half squared error of 1/2 about its mean. */
const DIVERGED = 1e8;
const STEP_REDUCTIONS = 4;

/** Null if the steps blow up. */
async function descend(
  problem: BaselineProblem,
  start: Float64Array,
  { steps, stepSize, batchSize, noise }: Required<Omit<BaselineOptions, "assume">>,
): Promise<Float64Array | null> {
  const { y, activation, random, task } = problem;
  const parameters = start.slice();
  const batch = new Int32Array(batchSize);
  for (let step = 0; step < steps; step++) {
    await task.checkpoint(step / steps);
    for (let i = 0; i < batchSize; i++) batch[i] = random.integer(y.length);
    const rows = batchSize > 0 ? selectWeightedRows(problem, batch) : problem;
    const { value, gradient } = squaredError(rows, activation, parameters);
    if (!(value < DIVERGED)) return null;
    // Shrinking the last steps averages away the noise of the batches.
    addScaled(parameters, gradient, -stepSize * (batchSize > 0 ? Math.min(1, 4 * (1 - step / steps)) : 1));
    if (noise > 0) addScaled(parameters, random.normals(parameters.length), noise);
  }
  return squaredError(problem, activation, parameters).value < DIVERGED ? parameters : null;
}

/** Plain, noisy or mini-batch gradient descent from a random start. At the true width it often sticks. */
export async function sgd(problem: BaselineProblem, options: BaselineOptions = {}): Promise<BaselineResult> {
  const { z, activation, width, random, task } = problem;
  if (width === undefined) throw new InputError("sgd cannot find the number of neurons; give a width");
  const asked = requireInteger("the batch size", options.batchSize ?? 32, 0);
  const batchSize = asked < z.rows ? asked : 0;
  const steps = requireInteger("the number of steps", options.steps ?? (batchSize > 0 ? 20_000 : 2000), 1);
  const noise = requireBetween("the noise", options.noise ?? 0, 0);
  // The curvature grows with the width, and a batch's noise with the number of inputs.
  const curvature = 1 + width * secondMoment(activation) + (batchSize > 0 ? (2 * z.cols) / batchSize : 0);
  let stepSize = requirePositive("the step size", options.stepSize ?? Math.min(0.2, 1 / curvature));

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
