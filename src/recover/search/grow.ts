/** Adds neurons: draws candidates where the residual still depends on the inputs, and keeps those that explain most. */

import type { Activation } from "../../gaussian/activations.ts";
import { TILE } from "../../layer/dense.ts";
import { copyOf, diagonal, fromRows, type Matrix, matrix, row, rowRange, rowsOf } from "../../numeric/matrix.ts";
import { apply, combineRows, multiply, multiplyTransposed } from "../../numeric/products.ts";
import type { Random } from "../../numeric/random.ts";
import { addScaled, normalise, scale } from "../../numeric/vector.ts";
import { precisionFor, residualsOf } from "../objective/forward.ts";
import type { Fit } from "../objective/network.ts";
import { hasLinear, type Network, weightsOf, widthOf, withNeurons } from "../objective/network.ts";
import { OuterLayer } from "../objective/outer-layer.ts";
import { firstRows, projectRows, type Rows } from "../objective/rows.ts";
import type { Context } from "../training/context.ts";
import { spanAxes } from "../training/curvature.ts";
import { SPARSITY, train } from "../training/train.ts";
import { excessOf, filteredSpectra, filtersOf, leadingDirections } from "./residual-pca.ts";

const CANDIDATES = 120;
const CHOOSING_ROWS = 4800;

/** Where the residual still depends on the inputs. */
export interface ResidualDirections {
  /** Unit directions, the strongest first. */
  readonly directions: Matrix;
  /** The residual's linear trend, unless the network has a linear term to take it. */
  readonly trend: Float64Array | null;
  /** See `excessOf`. */
  readonly excess: number;
}

/** Takes the linear trend out of the residuals, in place, and returns it. */
function removeTrend({ tiles, cols, count }: Rows, residuals: Float64Array): Float64Array {
  const parts = tiles.map(({ x }, index) => residuals.subarray(index * TILE, index * TILE + x.rows));
  const trend = new Float64Array(cols);
  for (const [i, { x }] of tiles.entries()) addScaled(trend, combineRows(x, parts[i]), 1 / count);
  for (const [i, { x }] of tiles.entries()) addScaled(parts[i], apply(x, trend), -1);
  return trend.subarray(0, -1);
}

export function residualDirections(rows: Rows, { network, mse }: Fit, count: number): ResidualDirections {
  const residuals = residualsOf(rows, network, precisionFor(mse));
  const trend = hasLinear(network) ? null : removeTrend(rows, residuals);
  const spectra = filteredSpectra(rows, filtersOf(rows, residuals));
  return { directions: leadingDirections(rows, spectra, count), trend, excess: excessOf(rows, spectra) };
}

/** The length of weights at which a neuron bends within the bulk of the data. The sigmoid is tanh on half the scale. */
export const typicalLength = ({ name }: Activation): number => (name === "sigmoid" ? 3 : 1.5);

/** Half come from the residual's directions, a third mix the present neurons, and a sixth lie near one of them. */
function drawCandidates(network: Network, { directions, trend }: ResidualDirections, random: Random): Float64Array[] {
  const present = weightsOf(network).map((weights) => normalise(weights.slice()));
  const total = Math.max(CANDIDATES, 4 * directions.rows);
  const fromPresent = present.length > 0 ? Math.floor(total / 2) : 0;
  const suggestedShares = matrix(total - fromPresent - directions.rows, directions.rows);
  for (const shares of rowsOf(suggestedShares)) {
    shares.set(random.normals(Math.min(directions.rows, 2 + random.integer(directions.rows - 1))));
  }
  const mixtures = multiply(random.normalMatrix(fromPresent, present.length), fromRows(present, directions.cols));
  for (const mixture of rowsOf(rowRange(mixtures, 0, Math.floor(fromPresent / 3)))) {
    addScaled(scale(normalise(mixture), 0.4), present[random.integer(present.length)]);
  }
  const drawn = [copyOf(directions), multiply(suggestedShares, directions), mixtures].flatMap(rowsOf);
  if (trend) drawn[directions.rows] = trend.slice();
  return drawn.map((weights) => {
    const neuron = new Float64Array(weights.length + 1);
    neuron.set(normalise(weights));
    neuron[weights.length] = 0.5 * random.normal();
    return scale(neuron, typicalLength(network.activation));
  });
}

/** Orthogonal least squares: keeps the first `present` neurons, then takes the best of the rest one at a time. */
function chooseGreedily({ gram, correlations }: OuterLayer, present: number, total: number): number[] {
  const sizes = diagonal(gram).map(Math.abs);
  const unexplained = sizes.slice();
  const rest = correlations.slice();
  const gainOf = (i: number): number => rest[i] ** 2 / (Math.abs(unexplained[i]) + 1e-3 * sizes[i] + 1e-12);
  const chosen: number[] = [];
  const axes: Float64Array[] = [];
  while (chosen.length < total) {
    let best = chosen.length < present ? chosen.length : -1;
    for (let i = present; i < gram.rows && chosen.length >= present; i++) {
      if (!chosen.includes(i) && (best < 0 || gainOf(i) > gainOf(best))) best = i;
    }
    const axis = row(gram, best).slice();
    for (const earlier of axes) addScaled(axis, earlier, -earlier[best]);
    const length = Math.sqrt(Math.abs(axis[best]) + 1e-4 * sizes[best] + 1e-12);
    addScaled(rest, scale(axis, 1 / length), -rest[best] / length);
    for (let i = 0; i < axis.length; i++) unexplained[i] -= axis[i] ** 2;
    chosen.push(best);
    axes.push(axis);
  }
  return chosen;
}

export function grow(
  rows: Rows,
  network: Network,
  suggested: ResidualDirections,
  added: number,
  random: Random,
): Network {
  const pool = withNeurons(network, drawCandidates(network, suggested, random));
  const outer = new OuterLayer(firstRows(rows, Math.max(CHOOSING_ROWS, 10 * rows.cols)), pool, "single");
  const total = Math.min(widthOf(pool), widthOf(network) + added);
  return outer.refit(chooseGreedily(outer, widthOf(network), total), 0.01);
}

/**
 * Trains within the span of the residual's directions and the weights, where noise in the other directions cannot drown a weak signal.
 * Returns the network as it is when that span is most of the space.
 */
export async function trainWithinSpan(
  context: Context,
  rows: Rows,
  network: Network,
  suggested: ResidualDirections,
): Promise<Network> {
  const spanning = [
    ...rowsOf(suggested.directions),
    ...weightsOf(network),
    suggested.trend ?? network.affine.subarray(0, -1),
  ];
  const axes = spanAxes(
    spanning.map((vector) => vector.slice()),
    rows.cols,
  );
  if (2 * axes.rows > rows.cols) return network;
  const mapped = (from: Network, map: (a: Matrix, b: Matrix) => Matrix): Network => ({
    ...from,
    inner: map(from.inner, axes),
    affine: hasLinear(from) ? map(fromRows([from.affine]), axes).data : from.affine,
  });
  const options = { steps: 20, sparsity: SPARSITY, tolerance: 0.001 };
  const reduced = await train(context, projectRows(rows, axes), mapped(network, multiplyTransposed), options);
  return mapped(reduced.network, multiply);
}
