/**
 * One neuron standing in for two nearly equal ones leaves a residual σ''(z) (v . x)², where v is their difference.
 * So v is an eigenvector of E[r σ''(z) x x'] (Liu, Wu and Wang 2019).
 */
import { symmetricEigen } from "../../numeric/eigen.ts";
import { row, rowsOf } from "../../numeric/matrix.ts";
import { apply } from "../../numeric/products.ts";
import { addScaled, dot } from "../../numeric/vector.ts";
import { forEachTile, residualsOf } from "../forward.ts";
import { copyNetwork, type Network, normaliseNeurons, widthOf, withNeurons } from "../network.ts";
import { filteredMoment } from "../residual-pca.ts";
import { type Rows, TILE } from "../rows.ts";

/** A difference this wide gives a kink a second derivative too. */
const SPREAD = 0.1;

/** σ'' of each neuron on each observation. */
function bendsOf(rows: Rows, network: Network): Float64Array[] {
  const bends = Array.from(network.outputs, () => new Float64Array(rows.tiles.length * TILE));
  for (const shift of [SPREAD, -SPREAD]) {
    const shifted = copyNetwork(network);
    for (const neuron of rowsOf(shifted.inner)) neuron[rows.cols - 1] += shift;
    forEachTile(rows, shifted, "single", 0, (_, { slopes }) => (_tile, index) => {
      bends.forEach((bend, i) => {
        for (let t = 0; t < TILE; t++) bend[index * TILE + t] += slopes[i * TILE + t] / (2 * shift);
      });
    });
  }
  return bends;
}

/** The best direction in which to split a neuron, the size of its term in the residual, and what that explains. */
function bestSplit(rows: Rows, residuals: Float64Array, bend: Float64Array) {
  const rootAt = (i: number): number => rows.tiles[Math.floor(i / TILE)].roots[i % TILE] || 1;
  const filter = residuals.map((residual, i) => (residual * bend[i]) / rootAt(i));
  const direction = row(symmetricEigen(filteredMoment(rows, filter, rows.cols), "magnitude").vectors, 0);
  const term = new Float64Array(residuals.length);
  rows.tiles.forEach(({ x, roots }, index) => {
    apply(x, direction).forEach((along, t) => {
      term[index * TILE + t] = bend[index * TILE + t] * ((along * along) / roots[t] - roots[t]);
    });
  });
  const size = dot(term, residuals) / dot(term, term) || 0;
  return { direction, size, explained: size * dot(term, residuals) };
}

/** The network with the most promising neuron split in two. */
export function splitNeuron(rows: Rows, network: Network): Network {
  const residuals = residualsOf(rows, network, "double");
  const splits = bendsOf(rows, network).map((bend) => bestSplit(rows, residuals, bend));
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
