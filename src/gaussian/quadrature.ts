/** Expectations over a standard normal variable, by Gauss-Legendre rules on short panels. */

import { normalDensity } from "../numeric/special.ts";
import { range } from "../numeric/vector.ts";
import { requireArray, requireFunction, requireOptions } from "./inputs.ts";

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
  /** Where the function or a derivative jumps. If they are not given, they are searched for. */
  readonly kinks?: readonly number[];
  /** How many times narrower than tanh the function's features are. */
  readonly sharpness?: number;
}

const DIFFERENCE = [1, -12, 66, -220, 495, -792, 924, -792, 495, -220, 66, -12, 1];
const MOST_SPLITS = 4000;

/** Halves each panel on which f is far from a polynomial, and returns the new edges. */
function splitRoughPanels(f: RealFunction, edges: readonly number[]): number[] {
  const tolerance =
    1e-12 * edges.reduce((size, t) => size + Math.abs(f(t)) * normalDensity(t) * (edges[1] - edges[0]), 0);
  const panels = edges.slice(1).map((right, i) => [edges[i], right]);
  const splits: number[] = [];
  for (let i = 0; i < panels.length && splits.length < MOST_SPLITS; i++) {
    const [left, right] = panels[i];
    const width = right - left;
    const middle = left + width / 2;
    const roughness = DIFFERENCE.reduce((total, factor, j) => total + factor * f(left + (j * width) / 12), 0);
    if (width > 1e-13 && Math.abs(roughness) * width * normalDensity(middle) > tolerance) {
      splits.push(middle);
      panels.push([left, middle], [middle, right]);
    }
  }
  return splits;
}

/** A rule that suits f: the sum of weight x g(node) is E[g(Z)] for any g that is smooth where f is. */
export function normalRule(f: RealFunction, { kinks, sharpness = 1 }: RuleOptions = {}): Rule {
  const panel = PANEL / Math.min(64, Math.max(1, Math.ceil(sharpness / 4)));
  const edges = range(Math.round((2 * REACH) / panel) + 1).map((i) => i * panel - REACH);
  edges.push(...(kinks ?? splitRoughPanels(f, edges)).filter((kink) => Math.abs(kink) < REACH));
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
export function gaussianMean(f: RealFunction, options: RuleOptions = {}): number {
  requireFunction("the function to average", f);
  if (requireOptions(options).kinks !== undefined) requireArray("kinks", options.kinks as number[]);
  const { nodes, weights } = normalRule(f, options);
  return nodes.reduce((total, node, i) => total + weights[i] * f(node), 0);
}
