/** The full model's prior, as one vector of logarithms, and the prior on that vector. */
import type { Trend } from "../../model/kernel/features.ts";
import { type Matrix, matrix } from "../../numeric/matrix.ts";
import { exp, log } from "../../numeric/portable.ts";
import { pick, range, sum } from "../../numeric/vector.ts";

/** The deviations of the log scales about their level, and of that level. */
const SCALE_SPREAD = 0.9;
const LEVEL_SPREAD = 1.5;

/** Places in the vector. After these come each input's scale, and then each input's share in the trend. */
export const SIGNAL = 0;
export const NOISE = 1;
export const SMOOTHNESS = 2;
const LINEAR = 3;
const STEPS = 4;
const PAIRS = 5;
export const FIRST_SCALE = 6;

/** Relative to the signal's variance. Less would be lost in rounding. */
const LEAST_NOISE = 1e-13;

export interface KernelPrior {
  readonly scales: Float64Array;
  readonly signal: number;
  readonly noise: number;
  readonly smoothness: number;
  /** Of each trend feature's weight. */
  readonly variances: Float64Array;
}

/** For each trend feature, the places whose sum is the log of its variance. */
export function trendPlaces({ steps, pairs }: Trend, inputs: number): number[][] {
  const own = (input: number): number => FIRST_SCALE + inputs + input;
  return [
    ...range(inputs).map((input) => [LINEAR, own(input)]),
    ...steps.map(({ input }) => [STEPS, own(input)]),
    ...pairs.map(([a, b]) => [PAIRS, own(a), own(b)]),
  ];
}

export function priorAt(logs: Float64Array, places: readonly number[][], leastNoise: number): KernelPrior {
  const inputs = (logs.length - FIRST_SCALE) / 2;
  const signal = exp(logs[SIGNAL]);
  return {
    scales: logs.slice(FIRST_SCALE, FIRST_SCALE + inputs).map(exp),
    signal,
    noise: exp(logs[NOISE]) + LEAST_NOISE * signal + leastNoise,
    smoothness: 1 / (1 + exp(-logs[SMOOTHNESS])),
    variances: Float64Array.from(places, (own) => exp(sum(pick(logs, own)))),
  };
}

/** A normal law, for responses and inputs of unit variance. */
export function hyperprior(inputs: number): { centre: Float64Array; precision: Matrix } {
  const size = FIRST_SCALE + 2 * inputs;
  const centre = new Float64Array(size);
  const precision = matrix(size, size);
  const set = (place: number, middle: number, deviation: number): void => {
    centre[place] = middle;
    precision.data[place * (size + 1)] = 1 / deviation ** 2;
  };
  const share = -log(inputs);
  set(SIGNAL, -0.5, 3);
  set(NOISE, -2, 6);
  set(SMOOTHNESS, 1, 4);
  set(LINEAR, share - 1.5, 3);
  set(STEPS, share - 4.5, 3);
  set(PAIRS, 2 * share - 3, 3);

  for (let j = 0; j < inputs; j++) {
    set(FIRST_SCALE + j, share / 2 + 0.5, SCALE_SPREAD);
    set(FIRST_SCALE + inputs + j, 0, 1.3);
  }
  // The scales vary about a level that they share, and which is itself uncertain.
  const pooled = 1 / (SCALE_SPREAD ** 2 * (inputs + (SCALE_SPREAD / LEVEL_SPREAD) ** 2));
  for (let j = FIRST_SCALE; j < FIRST_SCALE + inputs; j++) {
    for (let k = FIRST_SCALE; k < FIRST_SCALE + inputs; k++) precision.data[j * size + k] -= pooled;
  }
  return { centre, precision };
}
