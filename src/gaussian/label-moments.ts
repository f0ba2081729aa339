/** m(y) = E[Z² | y] for y = f(Z) + noise, which is all that a spectral method can use. */
import { requireBetween } from "../numeric/ranges.ts";
import { normalDensity } from "../numeric/special.ts";
import type { ActivationLike } from "./activations.ts";
import { type TabulatedLink, tabulateLink } from "./exponents.ts";
import type { RealFunction } from "./quadrature.ts";

/** A label, its share of the probability, and m there. */
export interface LabelMoment {
  readonly y: number;
  readonly mass: number;
  readonly moment: number;
}

/** Nodes lighter than this change nothing. */
const LEAST_MASS = 1e-20;
/** The finest rule cannot resolve less noise than this share of the link's standard deviation. */
const LEAST_NOISE = 0.005;

/** The root of an f that is negative at `below` and not at `above`. */
export function bisect(f: RealFunction, below: number, above: number): number {
  let [low, high] = [below, above];
  for (let step = 0; step < 60; step++) {
    const middle = (low + high) / 2;
    if (f(middle) < 0) low = middle;
    else high = middle;
  }
  return high;
}

class Tally {
  readonly sums = new Map<number, { mass: number; squares: number }>();

  add(key: number, mass: number, z: number): void {
    const sum = this.sums.get(key);
    if (sum) {
      sum.mass += mass;
      sum.squares += mass * z * z;
    } else {
      this.sums.set(key, { mass, squares: mass * z * z });
    }
  }

  moments(unit = 1, origin = 0): LabelMoment[] {
    return [...this.sums].map(([key, { mass, squares }]) => ({ y: origin + key * unit, mass, moment: squares / mass }));
  }
}

const rise = (link: RealFunction, z: number): number => link(z + 1e-5) - link(z - 1e-5);

/** Adds the link's turning points as weightless nodes, so that it is monotone between neighbours. */
function withTurningPoints(table: TabulatedLink): TabulatedLink {
  const { link, nodes, weights, values } = table;
  const points = Array.from(nodes, (node, i) => ({ node, weight: weights[i] }));
  for (let i = 1; i + 1 < nodes.length; i++) {
    const after = Math.sign(values[i + 1] - values[i]);
    // Equal neighbours may straddle a turning point, as those of an even link do at 0.
    if (after === 0 || after * (values[i] - values[i - 1]) > 0) continue;
    points.push({ node: bisect((z) => after * rise(link, z), nodes[i - 1], nodes[i + 1]), weight: 0 });
  }
  points.sort((a, b) => a.node - b.node);
  const all = Float64Array.from(points, ({ node }) => node);
  return { ...table, nodes: all, weights: Float64Array.from(points, ({ weight }) => weight), values: all.map(link) };
}

/** Averages z² over the solutions of f(z) = y, each weighted by its density over |f'|. */
function momentOnLevelSet({ link, nodes, values, deviation }: TabulatedLink, own: number): number {
  const y = values[own];
  const roots = [nodes[own]];
  for (let i = 1; i < nodes.length; i++) {
    if (i === own || i - 1 === own || values[i - 1] < y === values[i] < y) continue;
    const [below, above] = values[i] < y ? [nodes[i], nodes[i - 1]] : [nodes[i - 1], nodes[i]];
    const root = bisect((z) => link(z) - y, below, above);
    // A jump across y is no solution.
    if (Math.abs(link(root) - y) < 1e-9 * deviation) roots.push(root);
  }
  const level = new Tally();
  for (const z of roots) level.add(y, normalDensity(z) / (Math.abs(rise(link, z)) + 1e-200), z);
  return level.moments()[0].moment;
}

function noiselessMoments(table: TabulatedLink): LabelMoment[] {
  const { nodes, weights, values } = table;
  const atoms = new Tally();
  const rest: LabelMoment[] = [];
  values.forEach((y, i) => {
    if (weights[i] < LEAST_MASS) return;
    if (y === values[i - 1] || y === values[i + 1]) atoms.add(y, weights[i], nodes[i]);
    else rest.push({ y, mass: weights[i], moment: momentOnLevelSet(table, i) });
  });
  return [...atoms.moments(), ...rest];
}

/** The trapezoid rule in y, on the grid points within reach of the link's values. */
function noisyMoments({ nodes, weights, values, centre }: TabulatedLink, noise: number): LabelMoment[] {
  const stepsPerDeviation = 4;
  const grid = new Tally();
  values.forEach((y, i) => {
    if (weights[i] < LEAST_MASS) return;
    const position = ((y - centre) * stepsPerDeviation) / noise;
    for (let offset = -7 * stepsPerDeviation; offset <= 7 * stepsPerDeviation; offset++) {
      const key = Math.round(position) + offset;
      grid.add(key, (weights[i] * normalDensity((key - position) / stepsPerDeviation)) / stepsPerDeviation, nodes[i]);
    }
  });
  return grid.moments(noise / stepsPerDeviation, centre);
}

/** By rising label. `noise` is a standard deviation. */
export function labelMoments(link: ActivationLike, noise: number): LabelMoment[] {
  requireBetween("noise", noise, 0);
  const table = tabulateLink(link);
  const moments =
    noise > LEAST_NOISE * table.deviation
      ? noisyMoments(tabulateLink(link, (4 * table.deviation) / noise + 8), noise)
      : noiselessMoments(withTurningPoints(table));
  return moments.sort((a, b) => a.y - b.y);
}
