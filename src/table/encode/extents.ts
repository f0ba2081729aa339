/** The one sweep that a table of plain numbers needs. */
import { withWorkspace } from "../../kernel/workspace.ts";
import type { Weights } from "../../numeric/statistics.ts";
import { type Column, tileRows } from "../cells/grid.ts";

export interface Extent {
  readonly low: number;
  readonly high: number;
  /** Weighted; NaN if some cell is not a number. */
  readonly sum: number;
}

function sweep(values: Float64Array, rows: number, cols: number, weights: Weights): Extent[] {
  const step = tileRows(cols);
  return withWorkspace((step + 3) * (cols + 1), (workspace) => {
    const lows = workspace.uninitialised(cols).fill(Number.POSITIVE_INFINITY);
    const highs = workspace.uninitialised(cols).fill(Number.NEGATIVE_INFINITY);
    const sums = workspace.doubles(cols);
    const tile = workspace.uninitialised(step * cols);
    const tileWeights = workspace.uninitialised(step);
    for (let start = 0; start < rows; start += step) {
      const count = Math.min(step, rows - start);
      tile.set(values.subarray(start * cols, (start + count) * cols));
      if (weights) tileWeights.set(weights.subarray(start, start + count));
      const weightsAt = weights ? tileWeights.byteOffset : 0;
      workspace.kernel.addExtents(
        lows.byteOffset,
        highs.byteOffset,
        sums.byteOffset,
        tile.byteOffset,
        count,
        cols,
        weightsAt,
      );
    }
    return Array.from(sums, (sum, j) => ({ low: lows[j], high: highs[j], sum }));
  });
}

/** Columns that share a row-major array are swept together. */
export function extentsOf(rows: number, columns: readonly Column[], weights: Weights): Extent[] {
  const swept = new Map<Float64Array, Extent[]>();
  return columns.map(({ data, offset, stride }) => {
    if (stride === 1) return sweep(data.subarray(offset), rows, 1, weights)[0];
    if (!swept.has(data)) swept.set(data, sweep(data, rows, stride, weights));
    return (swept.get(data) as Extent[])[offset];
  });
}
