/** Matrices that stay in a workspace, for a chain of steps on large ones that would otherwise copy each result out and in. */
import type { Workspace } from "../kernel/workspace.ts";
import { type Matrix, matrix } from "./matrix.ts";

export const residentMatrix = (space: Workspace, rows: number, cols: number): Matrix =>
  matrix(rows, cols, space.doubles(rows * cols));

export const residentCopy = (space: Workspace, { rows, cols, data }: Matrix): Matrix =>
  matrix(rows, cols, space.reach(data));

/** target += factor A B'. With `lower`, only the lower triangle is meaningful. */
export function addDots(
  { kernel }: Workspace,
  target: Matrix,
  a: Matrix,
  b: Matrix,
  factor = 1,
  lower = false,
): Matrix {
  kernel.addDots64(
    target.data.byteOffset,
    target.cols,
    a.data.byteOffset,
    a.cols,
    b.data.byteOffset,
    b.cols,
    a.rows,
    b.rows,
    a.cols,
    factor,
    lower,
  );
  return target;
}

/** A B', where only B need be resident. */
export function residentDots(space: Workspace, a: Matrix, b: Matrix): Matrix {
  return addDots(space, residentMatrix(space, a.rows, b.rows), residentCopy(space, a), b);
}

/** The inner product of each row of a square matrix with the same row of another. */
export function rowProducts(space: Workspace, a: Matrix, b: Matrix): Float64Array {
  const totals = space.uninitialised(a.rows);
  space.kernel.rowProducts(totals.byteOffset, a.data.byteOffset, b.data.byteOffset, a.rows);
  return totals;
}
