/** The matrix helpers that callers of the theory get. Each takes a matrix or an array of rows, and checks it. */
import { InputError } from "../numeric/errors.ts";
import { copyOf, type Matrix, toRows as uncheckedRows } from "../numeric/matrix.ts";
import * as subspace from "../numeric/subspace.ts";
import { finiteMatrix, type Rows } from "./inputs.ts";

export function fromRows(rows: Rows): Matrix {
  return copyOf(finiteMatrix("rows", rows));
}

export function toRows(matrix: Rows): number[][] {
  return uncheckedRows(finiteMatrix("the matrix", matrix));
}

function comparable(found: Rows, truth: Rows): [Matrix, Matrix] {
  const [first, second] = [finiteMatrix("found", found), finiteMatrix("truth", truth)];
  if (first.rows === 0) return [{ ...first, cols: second.cols }, second];
  if (first.cols === second.cols) return [first, second];
  throw new InputError(`found has ${first.cols} columns and truth has ${second.cols}; they must agree`);
}

/** |P_found - P_truth|_F / sqrt(2k), with k the true dimension: 0 if equal, 1 if orthogonal. */
export function subspaceError(found: Rows, truth: Rows): number {
  return subspace.subspaceError(...comparable(found, truth));
}

/** The sine of the largest angle from a direction of `truth` to the span of `found`. */
export function largestAngleSine(found: Rows, truth: Rows): number {
  return subspace.largestAngleSine(...comparable(found, truth));
}
