import { exp } from "../numeric/portable.ts";
import type { Graph } from "./graph.ts";

/** Keeps a prediction finite however far outside the data a row lies. */
const LARGEST_EXPONENT = 300;

export const boundedExp = (value: number): number => exp(Math.min(value, LARGEST_EXPONENT));

export const graphBoundedExp = (graph: Graph, t: string): string =>
  graph.apply("Exp", graph.apply("Min", t, LARGEST_EXPONENT));
