/**
 * The Gauss-Newton matrix for Gaussian inputs, from Hermite series and without touching a row. For functions f and g
 * of two unit directions at cosine c, E[f g] is the sum of f_l g_l c^l; Stein's identity turns the factors of x in
 * E[f g x x'] into derivatives of f and g.
 */
import { differentiateSeries, fillHermite } from "../../gaussian/hermite.ts";
import { withWorkspace } from "../../kernel/workspace.ts";
import { type BufferPool, doubles } from "../../numeric/buffer-pool.ts";
import { fromRows, type Matrix, matrix, row, rowsOf, transpose } from "../../numeric/matrix.ts";
import { multiplyTransposed } from "../../numeric/products.ts";
import { dot, scale, sum } from "../../numeric/vector.ts";
import { hasLinear, isScaleFree, type Network, weightsOf, widthOf } from "../objective/network.ts";
import { type Curvature, spanAxes, spanSize, unitDirections } from "./curvature.ts";

const TERMS = 24;
const MOST_IN_SPAN = 2600;
// An even grid suits kinks anywhere, and a preconditioner needs only two or three digits.
const GRID = Float64Array.from({ length: 256 }, (_, i) => (i - 127.5) / 16);
const MASSES = GRID.map((t) => Math.exp(-0.5 * t * t));
scale(MASSES, 1 / sum(MASSES));

/** Each orthonormal Hermite polynomial on the grid, times the masses. Made on first use. */
let projector: Matrix | undefined;

/** A function of one direction, and its first two derivatives, as Hermite coefficients. */
interface Ridge {
  /** For cosines. */
  readonly direction: Float64Array;
  /** The same in the coordinates that the matrix treats in full. */
  readonly unit: Float64Array;
  readonly series: Float64Array;
  readonly first: Float64Array;
  readonly second: Float64Array;
}

function ridge(direction: Float64Array, series: Float64Array, coordinates: number): Ridge {
  const first = differentiateSeries(series);
  return { direction, unit: direction.subarray(0, coordinates), series, first, second: differentiateSeries(first) };
}

function expectation(f: Float64Array, g: Float64Array, cosine: number): number {
  let total = 0;
  for (let l = Math.min(f.length, g.length) - 1; l >= 0; l--) total = total * cosine + f[l] * g[l];
  return total;
}

/** Each neuron's value and output x slope as series, and the mean square that the slope's series leaves out. */
function expand(network: Network, lengths: readonly number[]): { values: Matrix; slopes: Matrix; tails: number[] } {
  const { inner, outputs, activation } = network;
  const points = GRID.length;
  projector ??= transpose(fromRows(Array.from(GRID, (t, i) => fillHermite(new Float64Array(TERMS), t, MASSES[i]))));
  const [values, slopes] = withWorkspace(2 * inner.rows * points, (space) => {
    const [z, slope] = [space.uninitialised(inner.rows * points), space.uninitialised(inner.rows * points)];
    for (let i = 0; i < inner.rows; i++) {
      const bias = inner.data[(i + 1) * inner.cols - 1];
      for (let t = 0; t < points; t++) z[i * points + t] = lengths[i] * GRID[t] + bias;
    }
    activation.fill(space.kernel, z, z, slope);
    return [z, slope].map((samples) => matrix(inner.rows, points, samples.slice()));
  });
  const energies = rowsOf(slopes).map((samples, i) => {
    scale(samples, outputs[i]);
    let energy = 0;
    for (let t = 0; t < points; t++) energy += MASSES[t] * samples[t] * samples[t];
    return energy;
  });
  const series = multiplyTransposed(slopes, projector);
  const tails = energies.map((energy, i) => Math.max(0, energy - dot(row(series, i), row(series, i))));
  return { values: multiplyTransposed(values, projector), slopes: series, tails };
}

/** Writes E[f g x x'] with its corner at `at`. */
function writeWeightBlock({ data, cols }: Matrix, at: number, f: Ridge, g: Ridge, cosine: number, plain: number): void {
  const [u, v] = [f.unit, g.unit];
  const ff = expectation(f.second, g.series, cosine);
  const fg = expectation(f.first, g.first, cosine);
  const gg = expectation(f.series, g.second, cosine);
  for (let a = 0; a < u.length; a++) {
    const alongU = ff * u[a] + fg * v[a];
    const alongV = fg * u[a] + gg * v[a];
    for (let b = 0; b < u.length; b++) data[at + a * cols + b] = alongU * u[b] + alongV * v[b];
    data[at + a * cols + a] += plain;
  }
}

/** Writes E[f g x] from `at` onward, `step` apart. */
function writeMixed({ data }: Matrix, at: number, step: number, f: Ridge, g: Ridge, cosine: number): void {
  const alongF = expectation(f.first, g.series, cosine);
  const alongG = expectation(f.series, g.first, cosine);
  for (let a = 0; a < f.unit.length; a++) data[at + a * step] = alongF * f.unit[a] + alongG * g.unit[a];
}

/** What the series leaves out lies at the neuron's bend, where the input along its own direction is `bend`. */
function addTail({ data, cols }: Matrix, at: number, unit: Float64Array, bend: number, tail: number): void {
  const last = unit.length;
  for (let a = 0; a < last; a++) {
    for (let b = 0; b < last; b++) data[at + a * cols + b] += tail * (bend * bend - 0.9) * unit[a] * unit[b];
    data[at + a * cols + a] += tail;
    data[at + last * cols + a] += tail * bend * unit[a];
  }
  data[at + last * cols + last] += 1.1 * tail;
}

/** Valid until the next call with these buffers. */
export function hermiteCurvature(network: Network, buffers: BufferPool): Curvature {
  const spanning = spanAxes(weightsOf(network), network.inner.cols);
  const { units, lengths } = unitDirections(network, spanning);
  // Treating every direction as off the span takes a few times more iterations, but next to no memory.
  const axes = spanSize(network) > MOST_IN_SPAN ? spanAxes([], network.inner.cols) : spanning;
  const expanded = expand(network, lengths);
  const [span, last] = [axes.rows, axes.rows - 1];
  const constant = ridge(
    new Float64Array(spanning.rows - 1),
    Float64Array.from({ length: TERMS }, (_, l) => Number(l === 0)),
    last,
  );
  const slopes = units.map((unit, i) => ridge(unit, row(expanded.slopes, i), last));
  const values = isScaleFree(network) ? [] : units.map((unit, i) => ridge(unit, row(expanded.values, i), last));
  if (hasLinear(network)) slopes.push(constant);
  else values.unshift(constant);

  const size = slopes.length * span + values.length;
  const within = matrix(size, size, doubles(buffers, "curvature", size * size).fill(0));
  const across = matrix(slopes.length, slopes.length);
  slopes.forEach((f, i) => {
    for (let j = 0; j <= i; j++) {
      const g = slopes[j];
      const cosine = dot(f.direction, g.direction);
      const plain = expectation(f.series, g.series, cosine);
      const at = i * span * size + j * span;
      writeWeightBlock(within, at, f, g, cosine, plain);
      writeMixed(within, at + last, size, f, g, cosine);
      writeMixed(within, at + last * size, 1, f, g, cosine);
      within.data[at + last * size + last] = plain;
      across.data[i * slopes.length + j] = plain;
    }
    if (i === widthOf(network)) return;
    const bend = Math.max(-4, Math.min(4, -row(network.inner, i)[network.inner.cols - 1] / lengths[i]));
    addTail(within, i * span * (size + 1), f.unit, bend, expanded.tails[i]);
    across.data[i * (slopes.length + 1)] += expanded.tails[i];
  });
  values.forEach((f, i) => {
    const at = (slopes.length * span + i) * size;
    slopes.forEach((g, j) => {
      const cosine = dot(f.direction, g.direction);
      writeMixed(within, at + j * span, 1, f, g, cosine);
      within.data[at + j * span + last] = expectation(f.series, g.series, cosine);
    });
    for (let j = 0; j <= i; j++) {
      const g = values[j];
      within.data[at + slopes.length * span + j] = expectation(f.series, g.series, dot(f.direction, g.direction));
    }
  });
  return { axes, across, within };
}
