/** Exponentials that stay sober however far outside the data a row lies. */

import * as v from "valibot";
import { exp } from "../numeric/portable.ts";
import { finite } from "../numeric/schemas.ts";
import { quantiles } from "../numeric/statistics.ts";
import type { Graph } from "./graph.ts";

const LARGEST_EXPONENT = 300;
/** The share of the training range of log y by which a prediction may pass it and still grow exponentially. */
const HEADROOM = 0.15;

/** The exponent past which growth is only linear. Null in format 1, where it is exponential until it would overflow. */
export const ceilingSchema = v.optional(v.nullable(v.pipe(finite, v.maxValue(LARGEST_EXPONENT))), null);

export function ceilingAbove(logs: Float64Array): number {
  const [least, most] = quantiles(logs, [0.01, 1]);
  return Math.min(LARGEST_EXPONENT, most + HEADROOM * (most - least));
}

export function soberExp(value: number, ceiling: number | null = null): number {
  if (ceiling === null) return exp(Math.min(value, LARGEST_EXPONENT));
  return value > ceiling ? exp(ceiling) * (1 + value - ceiling) : exp(value);
}

export function graphSoberExp(graph: Graph, t: string, ceiling: number | null = null): string {
  const held = graph.apply("Min", t, ceiling ?? LARGEST_EXPONENT);
  const grown = graph.apply("Exp", held);
  return ceiling === null ? grown : graph.apply("Mul", grown, graph.apply("Add", graph.apply("Sub", t, held), 1));
}
