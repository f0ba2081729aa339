/** Each column of the table as a few weighted values that stand for its distribution. */

import { column } from "../../numeric/matrix.ts";
import { mean, variance } from "../../numeric/statistics.ts";
import { pick, range, scale, sum } from "../../numeric/vector.ts";
import { isConstant } from "../../numeric/whitening.ts";
import { type Block, weightsOf } from "../../table/encode/block.ts";
import { type Input, widthOf } from "../../table/encode/encode.ts";

/** A column of the table, and the encoded columns that it became. */
export interface Source {
  readonly input: Input;
  readonly columns: readonly number[];
}

export interface Node {
  /** The number, or the level's name. */
  readonly at: number | string;
  /** For each of the source's encoded columns. */
  readonly values: readonly number[];
  readonly mass: number;
}

export interface Marginal extends Source {
  /** Their masses sum to 1. */
  readonly nodes: readonly Node[];
}

/** A mass below this is rounding. */
const LEAST_MASS = 1e-10;

export function sourcesOf(inputs: readonly Input[]): Source[] {
  let next = 0;
  return inputs.map((input) => ({ input, columns: range(widthOf(input)).map(() => next++) }));
}

/**
 * Splits the values at their mean, `depth` times over, and gives each part its two-point Gauss rule. That keeps three
 * moments of every part, however long a tail is, and a column of two values comes back as it is.
 */
function gaussNodes(values: Float64Array, masses: Float64Array, depth: number): Node[] {
  const nodeAt = (at: number, share: number): Node => ({ at, values: [at], mass: share * sum(masses) });
  const centre = mean(values, masses);
  const deviation = Math.sqrt(variance(values, masses));
  if (isConstant(centre, deviation) || values.every((value) => value === values[0])) return [nodeAt(centre, 1)];
  if (depth > 0) {
    const parts: number[][] = [[], []];
    for (let i = 0; i < values.length; i++) parts[Number(values[i] > centre)].push(i);
    return parts.flatMap((own) => (own.length > 0 ? gaussNodes(pick(values, own), pick(masses, own), depth - 1) : []));
  }
  let cubes = 0;
  for (let i = 0; i < values.length; i++) {
    const t = (values[i] - centre) / deviation;
    cubes += masses[i] * t * t * t;
  }
  const halfSkew = cubes / sum(masses) / 2;
  const [low, high] = [-1, 1].map((side) => halfSkew + side * Math.hypot(1, halfSkew));
  return [nodeAt(centre + deviation * low, high / (high - low)), nodeAt(centre + deviation * high, low / (low - high))];
}

/** A number gets up to 2^(depth + 1) nodes, and a category one for each level. */
export function marginalOf({ input, columns }: Source, rows: Block, depth: number): Marginal {
  const total = sum(weightsOf(rows));
  const masses = scale(weightsOf(rows).slice(), 1 / total);
  if (input.kind !== "category") {
    return { input, columns, nodes: gaussNodes(column(rows.x, columns[0]), masses, depth) };
  }
  const shares = columns.map((j) => mean(column(rows.x, j), masses));
  const labels = [input.baseline, ...input.levels, "(other)"];
  const nodes = [1 - sum(shares), ...shares].map((mass, level) => ({
    at: labels[level],
    values: columns.map((_, k) => Number(k === level - 1)),
    mass,
  }));
  return { input, columns, nodes: nodes.filter(({ mass }) => mass > LEAST_MASS) };
}
