/** Gradient descent on the population risk E[(h(x) - y)²], with Gaussian noise added to each step. */
import { finiteVector, requireFunction, requireOptions, requireRandom } from "../../gaussian/inputs.ts";
import { InputError, requireInteger } from "../../numeric/errors.ts";
import type { Random } from "../../numeric/random.ts";
import { requireBetween, requirePositive } from "../../numeric/ranges.ts";
import { addScaled, scale, sum } from "../../numeric/vector.ts";
import { type Grid, gridFor } from "../targets/grid.ts";
import { requireTarget, type Target } from "../targets/target.ts";
import { type DifferentiableModel, modelMeans } from "./models.ts";

export interface Schedule {
  readonly steps: number;
  readonly stepSize: number;
  /** The standard deviation added to each parameter at each step. For noise on the gradient, multiply by stepSize. */
  readonly noise: number;
}

export interface DescentOptions extends Schedule {
  readonly model: DifferentiableModel;
  readonly start: ArrayLike<number>;
  readonly random: Random;
  /** The law of x. A target on the cube needs none. */
  readonly grid?: Grid;
}

export interface Descent {
  readonly parameters: Float64Array;
  /** sqrt(E|∇h|²) before each step: the B of the bounds. */
  readonly gradientNorms: readonly number[];
}

export function checkSchedule(options: Schedule): void {
  const { steps, stepSize, noise } = requireOptions(options);
  requireInteger("steps", steps, 1);
  requirePositive("stepSize", stepSize);
  requireBetween("noise", noise, 0);
}

export function checkDescent(options: DescentOptions): void {
  checkSchedule(options);
  requireFunction("model", options.model);
  finiteVector("start", options.start);
  requireRandom(options.random);
}

export interface Step {
  /** Where the step lands before its noise. */
  readonly mean: Float64Array;
  /** sqrt(E|∇h|²) at its start. */
  readonly gradientNorm: number;
}

export function finiteStep(mean: Float64Array, meanSquaredGradient: number): Step {
  if (Number.isFinite(sum(mean) + meanSquaredGradient)) return { mean, gradientNorm: Math.sqrt(meanSquaredGradient) };
  throw new InputError("the descent left the finite numbers; lower stepSize, or check the model and its start");
}

export function meanStep(
  { model, stepSize }: DescentOptions,
  grid: Grid,
  labels: Float64Array,
  parameters: Float64Array,
): Step {
  const { descent, meanSquaredGradient } = modelMeans(model, parameters, grid, labels);
  return finiteStep(addScaled(scale(descent, 2 * stepSize), parameters), meanSquaredGradient);
}

/** Runs the noisy steps, given what finds the mean of each. */
export function descend(options: DescentOptions, step: (parameters: Float64Array) => Step): Descent {
  let parameters: Float64Array = Float64Array.from(options.start);
  const gradientNorms: number[] = [];
  while (gradientNorms.length < options.steps) {
    const { mean, gradientNorm } = step(parameters);
    parameters = addScaled(mean, options.random.normals(mean.length), options.noise);
    gradientNorms.push(gradientNorm);
  }
  return { parameters, gradientNorms };
}

export function noisyDescent(target: Target, options: DescentOptions): Descent {
  requireTarget(target);
  checkDescent(options);
  const grid = gridFor(target, options.grid);
  const labels = target.values(grid.x);
  return descend(options, (parameters) => meanStep(options, grid, labels, parameters));
}
