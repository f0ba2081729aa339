/** The two columns over which a target is most uneven, whatever its pattern. */

import { type Matrix, rowsOf, transpose } from "../../numeric/matrix.ts";
import { times } from "../../numeric/vector.ts";

/** Cells on each side of the grid, which spans two deviations each way. */
const SIDE = 8;

/** By the chi-square of the cells' means, less what chance would give it. Columns and targets are standardised. */
export function roughestPair(z: Matrix, weights: Float64Array, targets: readonly Float64Array[]): [number, number] {
  const bins = rowsOf(transpose(z)).map((values) => {
    const own = new Uint8Array(z.rows);
    for (let i = 0; i < z.rows; i++) own[i] = Math.max(0, Math.min(SIDE - 1, ((values[i] + 2) * SIDE) / 4));
    return own;
  });
  const [masses, sums] = [new Float64Array(SIDE * SIDE), new Float64Array(SIDE * SIDE)];
  let best = { excess: Number.NEGATIVE_INFINITY, pair: [0, 0] as [number, number] };
  for (const shares of targets.map((target) => times(target, weights))) {
    for (const [a, across] of bins.entries()) {
      for (let b = 0; b < a; b++) {
        const up = bins[b];
        masses.fill(0);
        sums.fill(0);
        for (let i = 0; i < up.length; i++) {
          const cell = across[i] * SIDE + up[i];
          masses[cell] += weights[i];
          sums[cell] += shares[i];
        }
        let excess = 0;
        for (let cell = 0; cell < masses.length; cell++)
          excess += (sums[cell] * sums[cell] - masses[cell]) / (masses[cell] + 1);
        if (excess > best.excess) best = { excess, pair: [a, b] };
      }
    }
  }
  return best.pair;
}
