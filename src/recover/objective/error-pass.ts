/** A network's squared error and its gradient over every row, in double precision. */
import { type Activation, toActivation } from "../../gaussian/activations.ts";
import { withWorkspace } from "../../kernel/workspace.ts";
import { fromRows, type Matrix, matrix, row, rowRange, rowsOf } from "../../numeric/matrix.ts";
import { multiplyTransposed } from "../../numeric/products.ts";
import { addScaled, scale } from "../../numeric/vector.ts";
import type { Pass } from "../../passes/pass.ts";
import type { Block } from "../../table/encode/block.ts";
import { hasLinear, isScaleFree, type Network, pack, unpack } from "./network.ts";
import { TILE } from "./rows.ts";
import { inTableUnits, type Scaling, type TableNetwork } from "./scaling.ts";

export interface ErrorParameters {
  readonly network: TableNetwork;
  /** Only for a caller's own, which has no name to look up. */
  readonly activation?: Activation;
  /** A row with a larger residual is a gross error: it is counted, and adds to no sum. */
  readonly cutoff: number;
  readonly withGradient: boolean;
}

export interface ErrorSums {
  rows: number;
  leftOut: number;
  /** Of the rows within the cutoff, and of the others. */
  weight: number;
  weightLeftOut: number;
  squares: number;
  /** A row for each neuron, of residual x slope x (the centred inputs, 1); a last row without the slope. */
  readonly slopes: Matrix;
  /** For each neuron, of residual x value. */
  readonly values: Float64Array;
}

function sumErrors(block: Block, parameters: ErrorParameters): ErrorSums {
  const { network, cutoff, withGradient, activation = toActivation(network.activation) } = parameters;
  const { rows, cols } = block.x;
  const width = network.outputs.length;
  const inner = fromRows(
    network.weights.map((weights, i) => [...weights, network.biases[i]]),
    cols + 1,
  ).data;
  const affine = [...(network.linear ?? []), network.intercept];
  return withWorkspace((2 * width + 2 * TILE + 4) * (cols + 2) + TILE * (2 * width + 2), (space) => {
    const { kernel } = space;
    const [innerAt, affineAt, outputsAt, centreAt] = [inner, affine, network.outputs, network.centre].map(
      (values) => space.copy(values).byteOffset,
    );
    const source = space.uninitialised(TILE * cols);
    const x = space.doubles(TILE * (cols + 1)).fill(1, TILE * cols).byteOffset;
    const values = space.uninitialised(TILE * width);
    const slopes = space.uninitialised(TILE * (width + 1));
    const residuals = space.uninitialised(TILE);
    const [valuesAt, slopesAt, residualsAt] = [values.byteOffset, slopes.byteOffset, residuals.byteOffset];
    const [slopeSums, valueSums] = [space.doubles((width + 1) * (cols + 1)), space.doubles(width)];
    const sums = { rows: 0, leftOut: 0, weight: 0, weightLeftOut: 0, squares: 0 };
    for (let start = 0; start < rows; start += TILE) {
      const count = Math.min(TILE, rows - start);
      source.set(rowRange(block.x, start, start + count).data);
      kernel.centreTransposed(x, TILE, source.byteOffset, count, cols, centreAt);
      values.fill(0);
      kernel.addProduct64(valuesAt, TILE, innerAt, cols + 1, 1, x, TILE, width, count, cols + 1, 1, false);
      activation.fill(kernel, values, values, withGradient ? slopes : null);
      residuals.set(block.y.data.subarray(start, start + count));
      kernel.subtractCombination64(
        residualsAt,
        x + 8 * TILE * (cols + 1 - affine.length),
        affineAt,
        affine.length,
        TILE,
      );
      kernel.subtractCombination64(residualsAt, valuesAt, outputsAt, width, TILE);
      for (let t = 0; t < count; t++) {
        const weight = block.weights ? block.weights[start + t] : 1;
        if (Math.abs(residuals[t]) <= cutoff) {
          sums.weight += weight;
          sums.squares += weight * residuals[t] ** 2;
          residuals[t] *= weight;
        } else {
          sums.leftOut++;
          sums.weightLeftOut += weight;
          residuals[t] = 0;
        }
      }
      if (!withGradient) continue;
      kernel.scaleColumns64(slopesAt, slopesAt, residualsAt, width, TILE);
      slopes.set(residuals, width * TILE);
      kernel.addDots64(slopeSums.byteOffset, cols + 1, slopesAt, TILE, x, TILE, width + 1, cols + 1, count, 1, false);
      kernel.addDots64(valueSums.byteOffset, 1, valuesAt, TILE, residualsAt, TILE, width, 1, count, 1, false);
    }
    const kept = rows - sums.leftOut;
    return { ...sums, rows: kept, slopes: matrix(width + 1, cols + 1, slopeSums.slice()), values: valueSums.slice() };
  });
}

export const errorPass: Pass<ErrorParameters, ErrorSums> = {
  name: "network-error",
  sumBlock: sumErrors,
  merge(earlier, later) {
    for (const key of ["rows", "leftOut", "weight", "weightLeftOut", "squares"] as const) earlier[key] += later[key];
    addScaled(earlier.slopes.data, later.slopes.data);
    addScaled(earlier.values, later.values);
    return earlier;
  },
};

/** `cutoff` is in whitened units, like the network. */
export function errorParameters(
  network: Network,
  scaling: Scaling,
  { cutoff = Number.POSITIVE_INFINITY, withGradient = false } = {},
): ErrorParameters {
  const own = network.activation.builtIn ? {} : { activation: network.activation };
  return { network: inTableUnits(network, scaling), ...own, cutoff: cutoff * scaling.responseScale, withGradient };
}

/** The mean squared error of the rows within the cutoff, in whitened units. */
export function meanError({ squares, weight }: ErrorSums, { responseScale }: Scaling): number {
  return squares / weight / responseScale ** 2;
}

/** The gradient of half the mean squared error, packed like the whitened network. */
export function whitenedGradient(
  sums: ErrorSums,
  network: Network,
  { transform, responseScale }: Scaling,
): Float64Array {
  const packed = pack(network).fill(0);
  const { inner, affine, outputs } = unpack(network, packed);
  const raw = rowsOf(sums.slopes);
  const whitened = multiplyTransposed(fromRows(raw.map((entries) => entries.subarray(0, -1))), transform);
  [...rowsOf(inner), affine].forEach((target, i) => {
    if (i < inner.rows || hasLinear(network)) target.set(row(whitened, i));
    target[target.length - 1] = raw[i][transform.cols];
    if (i < inner.rows) scale(target, network.outputs[i]);
  });
  if (!isScaleFree(network)) outputs.set(sums.values);
  return scale(packed, -1 / ((sums.weight + sums.weightLeftOut) * responseScale));
}
