/** Checks on what callers hand to the theory. */
import { InputError } from "../numeric/errors.ts";
import { fromRows, type Matrix } from "../numeric/matrix.ts";
import type { Random } from "../numeric/random.ts";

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

function refuse(name: string, wanted: string, value: unknown): never {
  const kind = Array.isArray(value) ? "an array" : typeof value === "function" ? "a function" : "another object";
  throw new InputError(`${name} must be ${wanted}, got ${Object(value) === value ? kind : String(value)}`);
}

export function requireArray<T>(name: string, value: readonly T[]): readonly T[] {
  return Array.isArray(value) ? value : refuse(name, "an array", value);
}

export function requireFunction<T>(name: string, value: T): T {
  return typeof value === "function" ? value : refuse(name, "a function", value);
}

export function requireOptions<T extends object>(value: T): T {
  return typeof value === "object" && value !== null ? value : refuse("the options", "an object", value);
}

/** `wanted` says where to get an object that has these methods. */
export function requireMethods<T>(name: string, value: T, methods: readonly (keyof T)[], wanted: string): T {
  const isRight = !Array.isArray(value) && methods.every((method) => typeof value?.[method] === "function");
  return isRight ? value : refuse(name, wanted, value);
}

export function requireRandom(random: Random): Random {
  return requireMethods("random", random, ["normals", "uniform"], "a stream such as new Random(1)");
}
