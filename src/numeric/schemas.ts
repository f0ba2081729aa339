/** The parts of which saved models' schemas are made. */
import * as v from "valibot";

export const finite = v.pipe(v.number(), v.finite());
export const nonNegative = v.pipe(finite, v.minValue(0));
export const positive = v.pipe(finite, v.gtValue(0));
export const numbers = v.array(finite);
export const numberRows = v.array(numbers);
export const index = v.pipe(v.number(), v.integer(), v.minValue(0));

export const hasWidth = (table: readonly number[][], width: number): boolean =>
  table.every(({ length }) => length === width);
