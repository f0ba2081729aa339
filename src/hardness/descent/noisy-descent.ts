/** Gradient descent on the population risk E[(h(x) - y)²], with Gaussian noise added to each step. */
import { InputError, requireInteger } from "../../numeric/errors.ts";
import { row } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import { requireBetween, requirePositive } from "../../numeric/ranges.ts";
import { addScaled, sum } from "../../numeric/vector.ts";
import { type Grid, gridFor } from "../grid.ts";
import type { Target } from "../target.ts";
import type { DifferentiableModel } from "./models.ts";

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

export function checkSchedule({ steps, stepSize, noise }: Schedule): void {
  requireInteger("steps", steps, 1);
  requirePositive("stepSize", stepSize);
  requireBetween("noise", noise, 0);
}

/** Where a step from `parameters` lands before its noise, and sqrt(E|∇h|²) at its start. */
export function meanStep(
  { model, stepSize }: DescentOptions,
  { x, weights }: Grid,
  labels: Float64Array,
  parameters: Float64Array,
): { mean: Float64Array; gradientNorm: number } {
  const mean = parameters.slice();
  const gradient = new Float64Array(parameters.length);
  let energy = 0;
  for (let i = 0; i < x.rows; i++) {
    const pull = 2 * stepSize * weights[i] * (labels[i] - model(parameters, row(x, i), gradient));
    let squared = 0;
    for (let j = 0; j < gradient.length; j++) {
      mean[j] += pull * gradient[j];
      squared += gradient[j] * gradient[j];
    }
    energy += weights[i] * squared;
  }
  if (!Number.isFinite(sum(mean) + energy)) {
    throw new InputError("the descent left the finite numbers; lower stepSize, or check the model and its start");
  }
  return { mean, gradientNorm: Math.sqrt(energy) };
}

/** Runs the noisy steps, given what finds the mean of each. */
export function descend(
  options: DescentOptions,
  step: (parameters: Float64Array) => ReturnType<typeof meanStep>,
): Descent {
  checkSchedule(options);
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
  const grid = gridFor(target, options.grid);
  const labels = target.values(grid.x);
  return descend(options, (parameters) => meanStep(options, grid, labels, parameters));
}
