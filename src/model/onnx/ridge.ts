/** The graph of a ridge model. It follows link.ts. */

import type { GraphHeads } from "../../families/family.ts";
import { familyOf, headCount, isForClasses } from "../../families/law.ts";
import type { RidgeParameters } from "../ridge.ts";
import type { OnnxGraph } from "./graph.ts";

/** The weights and biases of rows that each end in a bias. */
function layer(graph: OnnxGraph, x: string, rows: readonly number[][]): string {
  const weights = rows.map((row) => row.slice(0, -1));
  const biases = rows.map((row) => row[row.length - 1]);
  return graph.affine(x, weights, biases);
}

/** Runtimes balk at matrices with no columns, so a model with no direction gets one that it ignores. */
function withDirection(ridge: RidgeParameters): RidgeParameters {
  if (ridge.directions.length > 0) return ridge;
  const padded = (rows: number[][]): number[][] => rows.map((row) => row.toSpliced(-1, 0, 0));
  const directions = [ridge.centre.map(() => 0)];
  return { ...ridge, directions, hidden: padded(ridge.hidden), output: padded(ridge.output) };
}

export function addRidge(graph: OnnxGraph, x: string, ridge: RidgeParameters): void {
  const { centre, directions, hidden, output, laws } = withDirection(ridge);
  const z = graph.affine(graph.apply("Sub", x, centre), directions);
  const features = hidden.length > 0 ? graph.sideBySide([graph.apply("Tanh", layer(graph, z, hidden)), z]) : z;
  let next = 0;
  const means = laws.map((law) => {
    const own = output.slice(next, next + headCount(law));
    next += own.length;
    const heads: GraphHeads = (first, count = 1) => layer(graph, features, own.slice(first, first + count));
    return { law, value: familyOf(law).graphMeans(graph, law, heads), width: isForClasses(law) ? headCount(law) : 1 };
  });
  const gather = (name: string, parts: typeof means, description: string): void => {
    if (parts.length === 0) return;
    const width = parts.reduce((total, part) => total + part.width, 0);
    graph.addOutput(name, graph.sideBySide(parts.map(({ value }) => value)), width, description);
  };
  const numbers = means.filter(({ law }) => !isForClasses(law));
  const classes = means.filter(({ law }) => isForClasses(law));
  gather("prediction", numbers, "The conditional mean of each numeric response.");
  gather("probabilities", classes, "The probability of each class, in the order of the metadata's responses.");
  if (ridge.directions.length > 0) graph.addOutput("coordinates", z, directions.length, "Along each direction.");
}
