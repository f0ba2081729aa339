/** What the saved law of a measured number predicts. */

import * as v from "valibot";
import { type Matrix, matrix, row } from "../numeric/matrix.ts";
import { finite } from "../numeric/schemas.ts";
import { mean, quantiles } from "../numeric/statistics.ts";
import {
  type ContinuousLaw,
  clearanceAt,
  continuousHeadCount,
  continuousSchema,
  spreadsOf,
  writeExcess,
} from "./continuous-form.ts";
import { noiseFrom, noiseQuantile, noiseSchema } from "./continuous-noise.ts";
import { ceilingAbove, ceilingSchema, graphSoberExp, soberExp } from "./exponential.ts";
import type { Fitted, GraphHeads, Predicting } from "./family.ts";
import type { Graph } from "./graph.ts";

const schema = v.object({
  ...continuousSchema.entries,
  noise: noiseSchema,
  ceiling: ceilingSchema,
  /** The scale head is held between `low` and `high`, and in the mean at or below `inMean`. Null in format 1. */
  scaleRange: v.optional(v.nullable(v.object({ low: finite, high: finite, inMean: finite })), null),
});
export type SavedContinuous = v.InferOutput<typeof schema>;

function scaleBounds({ scaleRange, scaleLimit }: SavedContinuous, use: "high" | "inMean"): [number, number] {
  return scaleRange ? [scaleRange.low, scaleRange[use]] : [-scaleLimit, scaleLimit];
}

/** The excess of y over the hurdle, or y itself, at a value of t. */
function excess(law: SavedContinuous, t: number): number {
  const value = law.shift + law.unit * t;
  if (law.logarithmic) return soberExp(value, law.ceiling);
  return law.hurdle === null ? value : Math.max(0, value);
}

function continuousQuantiles(law: SavedContinuous, heads: Matrix, probability: number): number[] {
  const plain = noiseQuantile(law.noise, probability);
  const spreads = spreadsOf(law, heads, scaleBounds(law, "high"));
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
  const spreads = spreadsOf(law, heads, scaleBounds(law, "inMean"));
  for (let i = 0; i < heads.cols; i++) {
    let total = 0;
    for (const e of atoms) total += excess(law, heads.data[i] + spreads[i] * e);
    means.data[i] = (law.hurdle ?? 0) + (clearanceAt(law, heads, i) * total) / atoms.length;
  }
  return means;
}

function graphMeans(graph: Graph, law: SavedContinuous, heads: GraphHeads): string {
  const { hurdle, logarithmic, shift, unit, varying, logScale, floor, ceiling, noise } = law;
  let offsets: string | number[] = noise.atoms.map((e) => (floor + Math.exp(logScale)) * e);
  if (varying) {
    const logSpread = graph.apply("Add", graph.clamp(heads(1), ...scaleBounds(law, "inMean")), logScale);
    offsets = graph.apply("Mul", graph.apply("Add", graph.apply("Exp", logSpread), floor), noise.atoms);
  }
  // A column for each atom of the noise.
  let excess = graph.apply("Add", graph.apply("Mul", graph.apply("Add", heads(0), offsets), unit), shift);
  if (logarithmic) excess = graphSoberExp(graph, excess, ceiling);
  else if (hurdle !== null) excess = graph.apply("Max", excess, 0);
  const mean = graph.affine(excess, [noise.atoms.map(() => 1 / noise.atoms.length)]);
  if (hurdle === null) return mean;
  const odds = graphSoberExp(graph, graph.apply("Neg", heads(continuousHeadCount(law) - 1)));
  return graph.apply("Add", graph.apply("Div", mean, graph.apply("Add", odds, 1)), hurdle);
}

/** The shares of the rows whose scale may count in full in the mean. */
const SCALE_SHARES = [0.5, 0.9, 0.99, 1];
/** A wider choice must cut the squared error by this factor. */
const CLEAR_GAIN = 0.995;

/**
 * The likelihood may raise the scale head without bound on a row in order to write that row off. A mean grows with the
 * scale, exponentially so for logarithms, so it follows that head only as far as doing so brings it nearer the data.
 */
export function savedContinuous(law: ContinuousLaw, fitted: Fitted, inflation: number): SavedContinuous {
  const { y, weights, heads } = fitted;
  const above = y.filter((value) => value > (law.hurdle ?? 0));
  const ceiling = law.logarithmic ? ceilingAbove(writeExcess(law, above, above)) : null;
  const plain = {
    ...v.parse(continuousSchema, law),
    noise: noiseFrom(law, fitted, inflation),
    ceiling,
    scaleRange: null,
  };
  if (!law.varying) return plain;
  const held = row(heads, 1).map((head) => Math.max(-law.scaleLimit, Math.min(law.scaleLimit, head)));
  const [low, ...limits] = quantiles(held, [0, ...SCALE_SHARES], weights);
  const choices = limits.map((inMean) => {
    const saved = { ...plain, scaleRange: { low, high: limits[limits.length - 1], inMean } };
    return {
      saved,
      error: mean(
        continuousMeans(saved, heads).data.map((value, i) => (value - y[i]) ** 2),
        weights,
      ),
    };
  });
  return choices.reduce((best, wider) => (wider.error < CLEAR_GAIN * best.error ? wider : best)).saved;
}

export const continuousPrediction: Predicting<SavedContinuous> = {
  schema,
  headCount: continuousHeadCount,
  means: continuousMeans,
  graphMeans,
  support: ({ hurdle, logarithmic }) => [
    hurdle ?? (logarithmic ? 0 : Number.NEGATIVE_INFINITY),
    Number.POSITIVE_INFINITY,
  ],
  quantiles: continuousQuantiles,
};
