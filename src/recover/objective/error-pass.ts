/** A network's squared error and its gradient over every row, in double precision. */
import { type Activation, toActivation } from "../../gaussian/activations.ts";
import { blocksOf, type LayerShape, parameterCount } from "../../layer/parameters.ts";
import { withNetworkLayers } from "../../model/network.ts";
import { row, rowsOf } from "../../numeric/matrix.ts";
import { apply, multiplyTransposed } from "../../numeric/products.ts";
import { addScaled, scale } from "../../numeric/vector.ts";
import type { Pass } from "../../passes/pass.ts";
import type { Block } from "../../table/encode/block.ts";
import { hasLinear, isScaleFree, type Network, pack, unpack, widthOf } from "./network.ts";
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
  /** Of half the sum of squares, in the table's units and the blocks of `shapesOf`. Zero unless it was asked for. */
  readonly gradient: Float64Array;
}

function shapesOf(inputs: number, width: number, linear: boolean): LayerShape[] {
  return [
    { inputs, units: width },
    { inputs: width + (linear ? inputs : 0), units: 1 },
  ];
}

function sumErrors({ x, y, weights }: Block, parameters: ErrorParameters): ErrorSums {
  const { network, cutoff, withGradient, activation = toActivation(network.activation) } = parameters;
  const shapes = shapesOf(x.cols, network.outputs.length, network.linear !== null);
  const gradient = new Float64Array(parameterCount(shapes));
  const sums = { leftOut: 0, weight: 0, weightLeftOut: 0, squares: 0 };
  withNetworkLayers(network, { x, activation, withSlopes: withGradient }, (layers) => {
    const { space, tile, hidden, output } = layers;
    const total = space.doubles(gradient.length);
    const [hiddenGradient, outputGradient] = blocksOf(shapes, total);
    const [errors, hiddenErrors] = [space.doubles(tile), space.doubles(hidden.slopes.length)];
    layers.forEachTile((start, count) => {
      for (let t = 0; t < count; t++) {
        const weight = weights ? weights[start + t] : 1;
        const error = output.values[t] - y.data[start + t];
        if (Math.abs(error) <= cutoff) {
          sums.weight += weight;
          sums.squares += weight * error ** 2;
          errors[t] = weight * error;
        } else {
          sums.leftOut++;
          sums.weightLeftOut += weight;
          errors[t] = 0;
        }
      }
      if (!withGradient) return;
      output.backward(errors, count, outputGradient, hiddenErrors);
      hidden.backward(hiddenErrors, count, hiddenGradient);
    });
    gradient.set(total);
  });
  return { ...sums, rows: x.rows - sums.leftOut, gradient };
}

export const errorPass: Pass<ErrorParameters, ErrorSums> = {
  name: "network-error",
  sumBlock: sumErrors,
  merge(earlier, later) {
    for (const key of ["rows", "leftOut", "weight", "weightLeftOut", "squares"] as const) earlier[key] += later[key];
    addScaled(earlier.gradient, later.gradient);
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
  const width = widthOf(network);
  const [hidden, output] = blocksOf(shapesOf(transform.cols, width, hasLinear(network)), sums.gradient);
  rowsOf(multiplyTransposed(hidden.weights, transform)).forEach((weights, i) => {
    // In the table's units the outputs, and so these derivatives, carry one more factor of the response's scale.
    row(inner, i).set([...weights, hidden.biases[i]].map((slope) => slope / responseScale));
  });
  if (hasLinear(network)) affine.set(apply(transform, output.weights.data.subarray(width)));
  affine[affine.length - 1] = output.biases[0];
  if (!isScaleFree(network)) outputs.set(output.weights.data.subarray(0, width));
  return scale(packed, 1 / ((sums.weight + sums.weightLeftOut) * responseScale));
}
