/** The graph of a ridge model. It follows link.ts and `conditionalMeans` in laws.ts. */
import { headCount, LARGEST_EXPONENT, type PredictiveLaw } from "../laws.ts";
import type { RidgeParameters } from "../ridge.ts";
import type { Graph } from "./graph.ts";

/** Gives `count` of a law's own heads, from its `first`. */
type Heads = (first: number, count?: number) => string;

const boundedExp = (graph: Graph, t: string): string => graph.apply("Exp", graph.apply("Min", t, LARGEST_EXPONENT));

function continuousMean(graph: Graph, law: Extract<PredictiveLaw, { kind: "continuous" }>, heads: Heads): string {
  const { hurdle, logarithmic, shift, unit, varying, logScale, floor, scaleLimit, noise } = law;
  let offsets: string | number[] = noise.atoms.map((e) => (floor + Math.exp(logScale)) * e);
  if (varying) {
    const logSpread = graph.apply("Add", graph.clamp(heads(1), -scaleLimit, scaleLimit), logScale);
    offsets = graph.apply("Mul", graph.apply("Add", graph.apply("Exp", logSpread), floor), noise.atoms);
  }
  // A column for each atom of the noise.
  let excess = graph.apply("Add", graph.apply("Mul", graph.apply("Add", heads(0), offsets), unit), shift);
  if (logarithmic) excess = boundedExp(graph, excess);
  else if (hurdle !== null) excess = graph.apply("Max", excess, 0);
  const mean = graph.affine(excess, [noise.atoms.map(() => 1 / noise.atoms.length)]);
  if (hurdle === null) return mean;
  const odds = boundedExp(graph, graph.apply("Neg", heads(headCount(law) - 1)));
  return graph.apply("Add", graph.apply("Div", mean, graph.apply("Add", odds, 1)), hurdle);
}

function conditionalMeans(graph: Graph, law: PredictiveLaw, heads: Heads): string {
  if (law.kind === "classes") return graph.apply("Softmax", heads(0, law.count));
  if (law.kind === "count")
    return graph.apply("Mul", boundedExp(graph, graph.apply("Add", heads(0), law.logMean)), law.unit);
  return continuousMean(graph, law, heads);
}

/** The weights and biases of rows that each end in a bias. */
function layer(graph: Graph, x: string, rows: readonly number[][]): string {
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

export function addRidge(graph: Graph, x: string, ridge: RidgeParameters): void {
  const { centre, directions, hidden, output, laws } = withDirection(ridge);
  const z = graph.affine(graph.apply("Sub", x, centre), directions);
  const features = hidden.length > 0 ? graph.sideBySide([graph.apply("Tanh", layer(graph, z, hidden)), z]) : z;
  let next = 0;
  const means = laws.map((law) => {
    const own = output.slice(next, next + headCount(law));
    next += own.length;
    const heads: Heads = (first, count = 1) => layer(graph, features, own.slice(first, first + count));
    return { law, value: conditionalMeans(graph, law, heads), width: law.kind === "classes" ? law.count : 1 };
  });
  const gather = (name: string, parts: typeof means, description: string): void => {
    if (parts.length === 0) return;
    const width = parts.reduce((total, part) => total + part.width, 0);
    graph.addOutput(name, graph.sideBySide(parts.map(({ value }) => value)), width, description);
  };
  const numbers = means.filter(({ law }) => law.kind !== "classes");
  const classes = means.filter(({ law }) => law.kind === "classes");
  gather("prediction", numbers, "The conditional mean of each numeric response.");
  gather("probabilities", classes, "The probability of each class, in the order of the metadata's responses.");
  if (ridge.directions.length > 0) graph.addOutput("coordinates", z, directions.length, "Along each direction.");
}
