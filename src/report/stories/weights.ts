/** The weights of directions and neurons, each times its column's standard deviation so that columns compare. */
import { norm, orderOf } from "../../numeric/vector.ts";

export interface ScaledWeights {
  /** Of unit length. */
  readonly weights: number[];
  readonly errors?: number[];
}

export function scaledWeights(raw: readonly number[], deviations: readonly number[]): ScaledWeights {
  const effects = raw.map((weight, j) => weight * deviations[j]);
  const length = norm(effects) || 1;
  return { weights: effects.map((effect) => effect / length) };
}

/** The columns, from the one that weighs most in any of these. */
export function byImportance(all: readonly ScaledWeights[]): number[] {
  return orderOf(all[0].weights.map((_, j) => -norm(all.map(({ weights }) => weights[j]))));
}

/** The `most` heaviest columns, in the table's order. */
export function heaviestColumns(all: readonly ScaledWeights[], most: number): number[] {
  return byImportance(all)
    .slice(0, most)
    .sort((a, b) => a - b);
}
