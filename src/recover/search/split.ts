/**
 * One neuron standing in for two nearly equal ones leaves a residual σ''(z) (v . x)², where v is their difference.
 * So v is an eigenvector of E[r σ''(z) x x'] (Liu, Wu and Wang 2019).
 */
import { TILE } from "../../layer/dense.ts";
import { row } from "../../numeric/matrix.ts";
import { apply } from "../../numeric/products.ts";
import { topEigen } from "../../numeric/top-eigen.ts";
import { addScaled, dot, range } from "../../numeric/vector.ts";
import { forEachTile, residualsOf } from "../objective/forward.ts";
import {
  type Network,
  normaliseNeurons,
  selectNeurons,
  widthOf,
  withLinear,
  withNeurons,
} from "../objective/network.ts";
import type { Rows } from "../objective/rows.ts";
import { tiledMoment } from "./residual-pca.ts";

/** A difference this wide gives a kink a second derivative too. */
const SPREAD = 0.1;

/** σ'' of one neuron on each observation. */
function bendOf(rows: Rows, network: Network, neuron: number): Float64Array {
  const shifted = selectNeurons(withLinear(network, false), [neuron, neuron]);
  row(shifted.inner, 0)[rows.cols - 1] += SPREAD;
  row(shifted.inner, 1)[rows.cols - 1] -= SPREAD;
  const bend = new Float64Array(rows.tiles.length * TILE);
  forEachTile(rows, shifted, "single", 0, (_, { slopes }) => (_tile, index) => {
    for (let t = 0; t < TILE; t++) bend[index * TILE + t] = (slopes[t] - slopes[TILE + t]) / (2 * SPREAD);
  });
  return bend;
}

/** The best direction in which to split a neuron, the size of its term in the residual, and what that explains. */
function bestSplit(rows: Rows, residuals: Float64Array, bend: Float64Array) {
  const filter = new Float64Array(residuals.length);
  rows.tiles.forEach(({ inverseRoots }, index) => {
    for (let t = 0, i = index * TILE; t < TILE; t++, i++) filter[i] = residuals[i] * bend[i] * (inverseRoots?.[t] ?? 1);
  });
  const moment = tiledMoment(rows, filter, rows.cols);
  const direction = topEigen(moment, 1, { order: "magnitude", steps: 30, tolerance: 1e-4 }).vectors.data;
  const term = new Float64Array(residuals.length);
  rows.tiles.forEach(({ x, roots }, index) => {
    const along = apply(x, direction);
    for (let t = 0, i = index * TILE; t < x.rows; t++, i++) term[i] = bend[i] * (along[t] ** 2 / roots[t] - roots[t]);
  });
  const size = dot(term, residuals) / dot(term, term) || 0;
  return { direction, size, explained: size * dot(term, residuals) };
}

/** The network with the most promising neuron split in two. */
export function splitNeuron(rows: Rows, network: Network): Network {
  const residuals = residualsOf(rows, network, "double");
  const splits = range(widthOf(network)).map((i) => bestSplit(rows, residuals, bendOf(rows, network, i)));
  const i = splits.reduce((best, { explained }, j) => (explained > splits[best].explained ? j : best), 0);
  const { direction, size } = splits[i];
  const output = network.outputs[i];
  // Outputs p a and q a, a distance e apart, add the term p q a e² / 2; its sign decides if they share theirs.
  const [p, q] = size * output > 0 ? [0.5, 0.5] : [2, -1];
  const distance = Math.min(0.5, Math.sqrt(Math.abs((2 * size) / (p * q * output))) || 0);
  const split = withNeurons(network, [row(network.inner, i)]);
  const last = widthOf(network);
  addScaled(row(split.inner, i), direction, q * distance);
  addScaled(row(split.inner, last), direction, -p * distance);
  [split.outputs[i], split.outputs[last]] = [p * output, q * output];
  return normaliseNeurons(split);
}
