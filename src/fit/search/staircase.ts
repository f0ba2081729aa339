/** The step function of each column that best fits a target. It sees any shape, however often that turns. */

import { type Matrix, matrix, rowsOf } from "../../numeric/matrix.ts";
import { times } from "../../numeric/vector.ts";
import { MARGIN } from "./gain.ts";

/** They span three deviations on each side. */
const BINS = 64;
export const BIN_WIDTH = 6 / BINS;
/** The chi-square that a step must gain. */
const STEP_COST = 2 * MARGIN;

export interface Step {
  /** The step lies anywhere between these, where there are no rows. */
  readonly ends: readonly [number, number];
  readonly rise: number;
}

export interface Staircase {
  readonly column: number;
  /** Its chi-square, less the cost of its steps. */
  readonly gain: number;
  /** Its steps, in runs that go the same way. */
  readonly flights: readonly (readonly Step[])[];
}

/** For each column of z, the sum of `values` over the rows below each edge. */
function sumsBelow({ rows, cols, data }: Matrix, values: Float64Array): Float64Array[] {
  const sums = matrix(cols, BINS + 1);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) {
      const bin = Math.max(0, Math.min(BINS - 1, (data[i * cols + j] / BIN_WIDTH + BINS / 2) | 0));
      sums.data[j * (BINS + 1) + bin + 1] += values[i];
    }
  }
  for (const own of rowsOf(sums)) for (let edge = 1; edge <= BINS; edge++) own[edge] += own[edge - 1];
  return rowsOf(sums);
}

/** By dynamic programming over the edge at which each level begins. A level is shrunk by one row's worth. */
function bestStaircase(column: number, masses: Float64Array, sums: Float64Array): Staircase {
  const [gains, begins] = [new Float64Array(BINS + 1), new Uint8Array(BINS + 1)];
  for (let end = 1; end <= BINS; end++) {
    gains[end] = Number.NEGATIVE_INFINITY;
    for (let begin = 0; begin < end; begin++) {
      const total = sums[end] - sums[begin];
      const gain = gains[begin] + (total * total) / (masses[end] - masses[begin] + 1) - (begin > 0 ? STEP_COST : 0);
      if (gain > gains[end]) {
        gains[end] = gain;
        begins[end] = begin;
      }
    }
  }
  const levelUpTo = (end: number): number => (sums[end] - sums[begins[end]]) / (masses[end] - masses[begins[end]] + 1);
  const placeOf = (edge: number): number => (edge - BINS / 2) * BIN_WIDTH;
  const flights: Step[][] = [];
  for (let end = BINS; begins[end] > 0; end = begins[end]) {
    const edge = begins[end];
    const rise = levelUpTo(end) - levelUpTo(edge);
    if (flights.length === 0 || flights[0][0].rise * rise < 0) flights.unshift([]);
    flights[0].unshift({ ends: [placeOf(edge), placeOf(masses.lastIndexOf(masses[edge]))], rise });
  }
  return { column, gain: gains[BINS], flights };
}

/** For each target and column, best first, but not those that only rise or only fall. Both are standardised. */
export function turningStaircases(z: Matrix, weights: Float64Array, targets: readonly Float64Array[]): Staircase[] {
  const masses = sumsBelow(z, weights);
  return targets
    .flatMap((target) => sumsBelow(z, times(target, weights)).map((sums, j) => bestStaircase(j, masses[j], sums)))
    .filter(({ flights }) => flights.length > 1)
    .sort((a, b) => b.gain - a.gain);
}
