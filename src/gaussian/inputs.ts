/** Checks on the arrays that callers hand to the Gaussian analysis. */
import { InputError } from "../numeric/errors.ts";
import { fromRows, type Matrix } from "../numeric/matrix.ts";

/** A matrix, or an array of its rows. */
export type Rows = Matrix | readonly ArrayLike<number>[];

export function finiteVector(name: string, values: ArrayLike<number>, length = values?.length): Float64Array {
  if (typeof values?.length !== "number") throw new InputError(`${name} must be an array of numbers`);
  if (values.length !== length) throw new InputError(`${name} must have ${length} entries, got ${values.length}`);
  for (let i = 0; i < length; i++) {
    if (!Number.isFinite(values[i]))
      throw new InputError(`${name} must be finite numbers, but entry ${i} is ${values[i]}`);
  }
  return values instanceof Float64Array ? values : Float64Array.from(values);
}

export function finiteMatrix(name: string, rows: Rows): Matrix {
  if (Array.isArray(rows)) return fromRows(rows.map((row, i) => finiteVector(`${name}[${i}]`, row, rows[0]?.length)));
  const given = rows as Matrix;
  if (!(given?.data instanceof Float64Array)) throw new InputError(`${name} must be a matrix or an array of rows`);
  finiteVector(name, given.data, given.rows * given.cols);
  return given;
}
