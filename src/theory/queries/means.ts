/** Exact means of queries. */
import { requireFunction } from "../../gaussian/inputs.ts";
import { InputError } from "../../numeric/errors.ts";
import { type Matrix, row } from "../../numeric/matrix.ts";
import { type Grid, meanProduct } from "../targets/grid.ts";
import { shareActivation, unitsProduct } from "../targets/kernel-products.ts";
import { type BatchFunction, type InputFunction, type Units, valuesOf } from "../targets/target.ts";

/** A statistical query, with values from -1 to 1. */
export type Query = (x: Float64Array, y: number) => number;

export const ROUNDING = 1e-9;

export function queryValues(query: Query, x: Matrix, label: (index: number) => number): Float64Array {
  requireFunction("a statistical query", query);
  const values = new Float64Array(x.rows);
  for (let i = 0; i < x.rows; i++) {
    const value = Number(query(row(x, i), label(i)));
    if (!(Math.abs(value) <= 1 + ROUNDING)) {
      throw new InputError(`a statistical query must give values from -1 to 1, got ${value}`);
    }
    values[i] = value;
  }
  return values;
}

/** For y = ±1, q(x, y) = even(x) + y odd(x). */
export function splitByLabel(query: Query, x: Matrix): { even: Float64Array; odd: Float64Array } {
  const positive = queryValues(query, x, () => 1);
  const negative = queryValues(query, x, () => -1);
  return {
    even: positive.map((value, i) => (value + negative[i]) / 2),
    odd: positive.map((value, i) => (value - negative[i]) / 2),
  };
}

function requireUnitNorm(squaredNorm: number): void {
  if (squaredNorm <= 1 + 1000 * ROUNDING) return;
  throw new InputError(`a correlational query must have E[q²] of at most 1, got ${squaredNorm}; divide it by its norm`);
}

/** The values of a correlational query on a grid, once its norm is checked. */
export function tabulate(query: InputFunction, grid: Grid): Float64Array {
  const values = valuesOf(query, grid.x);
  if (values.length !== grid.x.rows)
    throw new InputError(`the query gave ${values.length} values for ${grid.x.rows} rows`);
  requireUnitNorm(meanProduct(grid, values, values));
  return values;
}

/** E[q f] as a function of f, if q and f are networks whose kernel gives it. Otherwise null. */
export function byKernel(query: InputFunction, example: BatchFunction): ((f: BatchFunction) => number) | null {
  if (typeof query === "function" || !query?.units || !example.units) return null;
  const units = query.units();
  if (!shareActivation(units, example.units())) return null;
  requireUnitNorm(unitsProduct(units, units));
  return (f) => unitsProduct(units, f.units?.() as Units);
}
