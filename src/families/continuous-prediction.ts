/** What the saved law of a measured number predicts. */

import * as v from "valibot";
import { type Matrix, matrix, row } from "../numeric/matrix.ts";
import { finite } from "../numeric/schemas.ts";
import { mean, quantiles } from "../numeric/statistics.ts";
import {
  type ContinuousLaw,
  cappingAt,
  clearanceAt,
  continuousHeadCount,
  continuousSchema,
  spreadsOf,
  writeExcess,
} from "./continuous-form.ts";
import { noiseFrom, noiseQuantile, noiseSchema } from "./continuous-noise.ts";
import { ceilingAbove, ceilingSchema, graphSoberExp, soberExp } from "./exponential.ts";
import type { Fitted, GraphHeads, Predicting } from "./family.ts";
import type { Graph, Operand } from "./graph.ts";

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

function support({ hurdle, cap, least, most, logarithmic }: SavedContinuous): [number, number] {
  return [hurdle ?? least ?? (logarithmic ? 0 : Number.NEGATIVE_INFINITY), cap ?? most ?? Number.POSITIVE_INFINITY];
}

/** Gives y at a value of t, for a row in no pile. */
function measurer(law: SavedContinuous): (t: number) => number {
  const [low, high] = support(law);
  return (t) => {
    const value = law.shift + law.unit * t;
    return Math.max(low, Math.min(high, (law.hurdle ?? 0) + (law.logarithmic ? soberExp(value, law.ceiling) : value)));
  };
}

function continuousQuantiles(law: SavedContinuous, heads: Matrix, probability: number): number[] {
  const plain = noiseQuantile(law.noise, probability);
  const spreads = spreadsOf(law, heads, scaleBounds(law, "high"));
  const [measured, [low, high]] = [measurer(law), support(law)];
  const values: number[] = [];
  for (let i = 0; i < heads.cols; i++) {
    const above = 1 - (1 - probability) / clearanceAt(law, heads, i);
    const level = above / (1 - cappingAt(law, heads, i));
    if (!(above > 0)) values.push(low);
    else if (law.cap !== undefined && !(level < 1)) values.push(high);
    else
      values.push(
        measured(heads.data[i] + spreads[i] * (law.hurdle === null ? plain : noiseQuantile(law.noise, level))),
      );
  }
  return values;
}

function continuousMeans(law: SavedContinuous, heads: Matrix): Matrix {
  const means = matrix(1, heads.cols);
  const { atoms } = law.noise;
  const measured = measurer(law);
  const hurdle = law.hurdle ?? 0;
  const spreads = spreadsOf(law, heads, scaleBounds(law, "inMean"));
  for (let i = 0; i < heads.cols; i++) {
    let total = 0;
    for (const e of atoms) total += measured(heads.data[i] + spreads[i] * e);
    const between = total / atoms.length;
    const above = law.cap === undefined ? between : between + cappingAt(law, heads, i) * (law.cap - between);
    means.data[i] = hurdle + clearanceAt(law, heads, i) * (above - hurdle);
  }
  return means;
}

function graphMeans(graph: Graph, law: SavedContinuous, heads: GraphHeads): string {
  const { hurdle, cap, logarithmic, shift, unit, varying, logScale, floor, ceiling, noise } = law;
  let offsets: string | number[] = noise.atoms.map((e) => (floor + Math.exp(logScale)) * e);
  if (varying) {
    const logSpread = graph.apply("Add", graph.clamp(heads(1), ...scaleBounds(law, "inMean")), logScale);
    offsets = graph.apply("Mul", graph.apply("Add", graph.apply("Exp", logSpread), floor), noise.atoms);
  }
  // A column for each atom of the noise.
  let excess = graph.apply("Add", graph.apply("Mul", graph.apply("Add", heads(0), offsets), unit), shift);
  if (logarithmic) excess = graphSoberExp(graph, excess, ceiling);
  const values = graph.clamp(graph.apply("Add", excess, hurdle ?? 0), ...support(law));
  const between = graph.affine(values, [noise.atoms.map(() => 1 / noise.atoms.length)]);
  if (hurdle === null) return between;
  // Goes from one value towards another by the chance that a head gives.
  const mix = (from: Operand, to: Operand, head: number): string => {
    const odds = graphSoberExp(graph, graph.apply("Neg", heads(head)));
    return graph.apply("Add", graph.apply("Div", graph.apply("Sub", to, from), graph.apply("Add", odds, 1)), from);
  };
  const last = continuousHeadCount(law) - 1;
  return mix(hurdle, cap === undefined ? between : mix(between, cap, last - 1), last);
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
  support,
  quantiles: continuousQuantiles,
};
