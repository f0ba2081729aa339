/** What the saved law of a measured number predicts. */

import * as v from "valibot";
import { type Matrix, matrix } from "../numeric/matrix.ts";
import {
  type ContinuousForm,
  clearanceAt,
  continuousHeadCount,
  continuousSchema,
  spreadsOf,
} from "./continuous-form.ts";
import { noiseQuantile, noiseSchema } from "./continuous-noise.ts";
import { boundedExp, graphBoundedExp } from "./exponential.ts";
import type { GraphHeads, Predicting } from "./family.ts";
import type { Graph } from "./graph.ts";

const schema = v.object({ ...continuousSchema.entries, noise: noiseSchema });
export type SavedContinuous = v.InferOutput<typeof schema>;

/** The excess of y over the hurdle, or y itself, at a value of t. */
function excess(law: ContinuousForm, t: number): number {
  const value = law.shift + law.unit * t;
  if (law.logarithmic) return boundedExp(value);
  return law.hurdle === null ? value : Math.max(0, value);
}

function continuousQuantiles(law: SavedContinuous, heads: Matrix, probability: number): number[] {
  const plain = noiseQuantile(law.noise, probability);
  const spreads = spreadsOf(law, heads);
  const values: number[] = [];
  for (let i = 0; i < heads.cols; i++) {
    const above = 1 - (1 - probability) / clearanceAt(law, heads, i);
    const e = law.hurdle === null || !(above > 0) ? plain : noiseQuantile(law.noise, above);
    values.push((law.hurdle ?? 0) + (above > 0 ? excess(law, heads.data[i] + spreads[i] * e) : 0));
  }
  return values;
}

function continuousMeans(law: SavedContinuous, heads: Matrix): Matrix {
  const means = matrix(1, heads.cols);
  const { atoms } = law.noise;
  const spreads = spreadsOf(law, heads);
  for (let i = 0; i < heads.cols; i++) {
    let total = 0;
    for (const e of atoms) total += excess(law, heads.data[i] + spreads[i] * e);
    means.data[i] = (law.hurdle ?? 0) + (clearanceAt(law, heads, i) * total) / atoms.length;
  }
  return means;
}

function graphMeans(graph: Graph, law: SavedContinuous, heads: GraphHeads): string {
  const { hurdle, logarithmic, shift, unit, varying, logScale, floor, scaleLimit, noise } = law;
  let offsets: string | number[] = noise.atoms.map((e) => (floor + Math.exp(logScale)) * e);
  if (varying) {
    const logSpread = graph.apply("Add", graph.clamp(heads(1), -scaleLimit, scaleLimit), logScale);
    offsets = graph.apply("Mul", graph.apply("Add", graph.apply("Exp", logSpread), floor), noise.atoms);
  }
  // A column for each atom of the noise.
  let excess = graph.apply("Add", graph.apply("Mul", graph.apply("Add", heads(0), offsets), unit), shift);
  if (logarithmic) excess = graphBoundedExp(graph, excess);
  else if (hurdle !== null) excess = graph.apply("Max", excess, 0);
  const mean = graph.affine(excess, [noise.atoms.map(() => 1 / noise.atoms.length)]);
  if (hurdle === null) return mean;
  const odds = graphBoundedExp(graph, graph.apply("Neg", heads(continuousHeadCount(law) - 1)));
  return graph.apply("Add", graph.apply("Div", mean, graph.apply("Add", odds, 1)), hurdle);
}

export const continuousPrediction: Predicting<SavedContinuous> = {
  schema,
  headCount: continuousHeadCount,
  means: continuousMeans,
  graphMeans,
  quantiles: continuousQuantiles,
};
