/**
 * The loss that the published methods descend. They cannot use the tiles of ../forward.ts, which are cut once and
 * padded to a fixed length, since SGD draws a few new rows at every step.
 */
import type { Activation } from "../../gaussian/activations.ts";
import { withWorkspace } from "../../kernel/workspace.ts";
import type { Point } from "../../numeric/gauss-newton.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { scale } from "../../numeric/vector.ts";
import type { WeightedRows } from "./problem.ts";

const TILE = 256;

/** Half the weighted mean squared error, and its gradient. */
export function squaredError({ z, y, weights }: WeightedRows, activation: Activation, parameters: Float64Array): Point {
  const inputs = z.cols;
  const stride = inputs + 2;
  const width = (parameters.length - 1) / stride;
  const tile = Math.min(TILE, z.rows);
  return withWorkspace(2 * parameters.length + (2 * tile + 1) * (inputs + width + 2), (space) => {
    const { kernel } = space;
    const units = space.copy(parameters).byteOffset + 8;
    const sums = space.doubles(parameters.length);
    const unitSums = sums.byteOffset + 8;
    const origin = space.doubles(inputs).byteOffset;
    const x = space.uninitialised(tile * inputs);
    const scaledX = space.uninitialised(tile * inputs).byteOffset;
    // These two have a row for each neuron.
    const values = space.uninitialised(width * tile);
    const slopes = space.uninitialised(width * tile);
    const errors = space.uninitialised(tile);
    const [valuesAt, slopesAt, errorsAt] = [values.byteOffset, slopes.byteOffset, errors.byteOffset];
    let value = 0;
    for (let start = 0; start < z.rows; start += tile) {
      const rows = Math.min(tile, z.rows - start);
      x.set(z.data.subarray(start * inputs, (start + rows) * inputs));
      for (let j = 0; j < width; j++) values.fill(parameters[1 + j * stride + inputs], j * rows, (j + 1) * rows);
      kernel.addDots64(valuesAt, rows, units, stride, x.byteOffset, inputs, width, rows, inputs, 1, false);
      activation.fill(kernel, values, values, slopes, width * rows);
      errors.fill(parameters[0]);
      kernel.addProduct64(
        errorsAt,
        rows,
        units + 8 * (inputs + 1),
        0,
        stride,
        valuesAt,
        rows,
        1,
        rows,
        width,
        1,
        false,
      );
      for (let i = 0; i < rows; i++) {
        const error = errors[i] - y[start + i];
        errors[i] = weights ? weights[start + i] * error : error;
        value += errors[i] * error;
        sums[0] += errors[i];
      }
      kernel.centreRows64(scaledX, x.byteOffset, rows, inputs, origin, errorsAt);
      kernel.addProduct64(unitSums, stride, slopesAt, rows, 1, scaledX, inputs, width, inputs, rows, 1, false);
      kernel.addDots64(unitSums + 8 * inputs, stride, slopesAt, rows, errorsAt, rows, width, 1, rows, 1, false);
      kernel.addDots64(unitSums + 8 * (inputs + 1), stride, valuesAt, rows, errorsAt, rows, width, 1, rows, 1, false);
    }
    const total = totalWeight(z.rows, weights);
    const gradient = scale(sums.slice(), 1 / total);
    for (let first = 1; first < gradient.length; first += stride) {
      for (let k = 0; k <= inputs; k++) gradient[first + k] *= parameters[first + inputs + 1];
    }
    return { parameters, value: value / (2 * total), gradient };
  });
}
