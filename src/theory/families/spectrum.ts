/** The sign and ring networks of order k keep only the Hermite degrees k, k + 2, k + 4, ... of their activation. */
import type { Activation } from "../../gaussian/activations.ts";
import { hermiteCoefficients, secondMoment } from "../../gaussian/coefficients.ts";
import { InputError } from "../../numeric/errors.ts";
import { sum } from "../../numeric/vector.ts";

/** Squared coefficients this far below the activation's energy are the quadrature's rounding. */
const NEGLIGIBLE = 1e-26;

/** c_n², up to a degree past which a smooth activation has nothing left. */
export function energies(activation: Activation, order: number): Float64Array {
  return hermiteCoefficients(activation, Math.max(200, 20 * order)).map((coefficient) => coefficient ** 2);
}

export function vanishes(activation: Activation, order: number): boolean {
  const kept = energies(activation, order).filter((_, n) => n >= order && (n - order) % 2 === 0);
  return sum(kept) <= NEGLIGIBLE * secondMoment(activation);
}

export function refuseZero(family: string, activation: Activation, order: number): void {
  if (!vanishes(activation, order)) return;
  const usable = [order - 1, order + 1, 2].find((other) => other >= 1 && !vanishes(activation, other));
  throw new InputError(
    `the ${family} of order ${order} is identically zero for ${activation.name}, which has no Hermite coefficient ` +
      `of degree ${order}, ${order + 2}, ${order + 4}, ...; use ${usable ? `order ${usable} or ` : ""}another activation`,
  );
}

/**
 * The sum over n of c_n² times the chance that a walk from state 0 is in its last state after n steps.
 * Every term is positive, so nothing cancels. `upward(j)` is the chance of going from j to j + 1 rather than j - 1.
 */
export function walkSeries(squares: Float64Array, last: number, upward: (state: number) => number): number {
  let chances = new Float64Array(last + 1);
  chances[0] = 1;
  let total = 0;
  for (const square of squares) {
    total += square * chances[last];
    const before = chances;
    chances = before.map(
      (_, j) => (j > 0 ? before[j - 1] * upward(j - 1) : 0) + (j < last ? before[j + 1] * (1 - upward(j + 1)) : 0),
    );
  }
  return total;
}
