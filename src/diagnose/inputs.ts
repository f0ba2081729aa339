/** How far the inputs are from the Gaussian ones that the theory assumes. */
import { type Matrix, rowsOf } from "../numeric/matrix.ts";
import { dot, sum } from "../numeric/vector.ts";

/** For each column, how it departs from the normal law, or null. */
export type Departures = readonly (string | null)[];

/** A sum of seven equal columns keeps about this share of their excess kurtosis. */
const NOTABLE_SHARE = 0.15;
const MOST_NAMED = 3;

/**
 * True if a direction, given as weights on standardised columns, rests on a few that are not normal. Its own moments
 * may not show it: a sum of four signs has the excess kurtosis -0.5, which takes thousands of rows to see.
 */
export function restsOnNonNormalColumns(weights: Matrix, departures: Departures): boolean {
  return rowsOf(weights).some(
    (own) => sum(own.map((weight, j) => (departures[j] ? weight ** 4 : 0))) > NOTABLE_SHARE * dot(own, own) ** 2,
  );
}

export function normalityWarnings(
  columns: readonly string[],
  ofColumns: Departures,
  ofDirections: Departures,
): string[] {
  const found = [
    ...ofColumns.flatMap((phrase, j) => (phrase ? `"${columns[j]}" has ${phrase}` : [])),
    ...ofDirections.flatMap((phrase, j) => (phrase ? `direction ${j + 1} has ${phrase}` : [])),
  ];
  if (found.length === 0) return [];
  const named = found.slice(0, MOST_NAMED).join(", ");
  const more =
    found.length > MOST_NAMED
      ? `, and ${found.length - MOST_NAMED} more columns or directions are far from normal`
      : "";
  return [`The inputs are not Gaussian, so the exponents may not predict how training goes: ${named}${more}.`];
}
