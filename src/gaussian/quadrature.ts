/** Expectations over a standard normal variable, by Gauss-Legendre rules on short panels. */
import { normalDensity } from "../numeric/special.ts";
import { range } from "../numeric/vector.ts";

export type RealFunction = (t: number) => number;

export interface Rule {
  /** Rising. */
  readonly nodes: Float64Array;
  readonly weights: Float64Array;
}

const POINTS = 12;
/** Every Hermite function times the density is below exp(-t²/4), which is 1e-28 here. */
const REACH = 16;
const PANEL = 0.25;

/** The nodes and weights of the Gauss-Legendre rule on [-1, 1], by Newton's method. */
const LEGENDRE = range(POINTS).map((i) => {
  let node = -Math.cos((Math.PI * (i + 0.75)) / (POINTS + 0.5));
  let slope = 1;
  for (let step = 0; step < 6; step++) {
    let previous = 1;
    let value = node;
    for (let n = 2; n <= POINTS; n++) {
      [previous, value] = [value, ((2 * n - 1) * node * value - (n - 1) * previous) / n];
    }
    slope = (POINTS * (node * value - previous)) / (node * node - 1);
    node -= value / slope;
  }
  return { node, weight: 2 / ((1 - node * node) * slope * slope) };
});

export interface RuleOptions {
  /** Where the function or a derivative jumps. 0 and the other multiples of 1/4 need not be listed. */
  readonly kinks?: readonly number[];
  /** How many times narrower than tanh the function's features are. */
  readonly sharpness?: number;
}

/** E[f(Z)] is the sum of weight x f(node), to rounding if f is smooth between its kinks. */
export function normalRule({ kinks = [], sharpness = 1 }: RuleOptions = {}): Rule {
  const panel = PANEL / Math.min(64, Math.max(1, Math.ceil(sharpness / 4)));
  const edges = range(Math.round((2 * REACH) / panel) + 1).map((i) => i * panel - REACH);
  edges.push(...kinks.filter((kink) => Math.abs(kink) < REACH));
  edges.sort((a, b) => a - b);
  const nodes = new Float64Array((edges.length - 1) * POINTS);
  const weights = new Float64Array(nodes.length);
  for (let i = 0; i < nodes.length; i++) {
    const left = Math.floor(i / POINTS);
    const radius = (edges[left + 1] - edges[left]) / 2;
    const { node, weight } = LEGENDRE[i % POINTS];
    nodes[i] = edges[left] + radius * (1 + node);
    weights[i] = radius * weight * normalDensity(nodes[i]);
  }
  return { nodes, weights };
}

/** E[f(Z)] for a standard normal Z and an f that grows no faster than exp(5|t|). */
export function gaussianMean(f: RealFunction, options?: RuleOptions): number {
  const { nodes, weights } = normalRule(options);
  return nodes.reduce((total, node, i) => total + weights[i] * f(node), 0);
}
