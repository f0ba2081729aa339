import { withWorkspace } from "../kernel/workspace.ts";
import { type Matrix, matrix, mirrorLower } from "./matrix.ts";

/** So many rows of each operand stay in cache. */
const PANEL = 32;

/** The number of leading columns that hold every nonzero entry of these rows, and at least `least`. */
function reachOf({ cols, data }: Matrix, start: number, end: number, least: number): number {
  let reach = least;
  for (let i = start; i < end; i++) {
    let j = cols;
    while (j > reach && data[i * cols + j - 1] === 0) j--;
    reach = j;
  }
  return reach;
}

/**
 * T A T' for a symmetric A: the same quadratic form in the coordinates that T's rows define.
 * A lower-triangular T, as whitening gives, takes a third of the work.
 */
export function congruence(transform: Matrix, a: Matrix): Matrix {
  const { rows, cols } = transform;
  return withWorkspace((rows + cols + PANEL) * cols + rows * rows, (space) => {
    const { addDots64 } = space.kernel;
    const [t, square] = [transform, a].map(({ data }) => space.reach(data).byteOffset);
    const [half, result] = [space.uninitialised(PANEL * cols), space.doubles(rows * rows)];
    for (let start = 0, reach = 0; start < rows; start += PANEL) {
      const count = Math.min(PANEL, rows - start);
      reach = reachOf(transform, start, start + count, reach);
      const addPanelDots = (target: number, stride: number, panel: number, other: number, others: number): void => {
        for (let j = 0; j < others; j += PANEL) {
          const width = Math.min(PANEL, others - j);
          addDots64(target + 8 * j, stride, panel, cols, other + 8 * j * cols, cols, count, width, reach, 1, false);
        }
      };
      addPanelDots(half.fill(0).byteOffset, cols, t + 8 * start * cols, square, reach);
      addPanelDots(result.byteOffset + 8 * start * rows, rows, half.byteOffset, t, start + count);
    }
    return mirrorLower(matrix(rows, rows, result.slice()));
  });
}
