/**
 * The loss that the published methods descend. They cannot use the tiles of ../forward.ts, which are cut once and
 * padded to a fixed length, since SGD draws a few new rows at every step.
 */
import type { Activation } from "../../gaussian/activations.ts";
import { withWorkspace } from "../../kernel/workspace.ts";
import type { Point } from "../../numeric/gauss-newton.ts";
import { scale } from "../../numeric/vector.ts";
import type { WeightedRows } from "./problem.ts";

const TILE = 256;

/** The loss on all the rows, or on those of `batch`. Its gradient is valid until the next call. */
export type Loss = (parameters: Float64Array, batch?: Int32Array) => Point;

/** Lends the loss, for `size` parameters, to synchronous `work`: setting it up costs more than a small batch does. */
export function withSquaredError<T>(
  { z, y, weights }: WeightedRows,
  activation: Activation,
  size: number,
  work: (loss: Loss) => T,
): T {
  const inputs = z.cols;
  const stride = inputs + 2;
  const width = (size - 1) / stride;
  return withWorkspace(2 * size + (2 * TILE + 1) * (inputs + width + 2), (space) => {
    const { kernel } = space;
    const [held, sums] = [space.uninitialised(size), space.uninitialised(size)];
    const [units, unitSums] = [held.byteOffset + 8, sums.byteOffset + 8];
    const outputs = units + 8 * (inputs + 1);
    const origin = space.doubles(inputs).byteOffset;
    const x = space.uninitialised(TILE * inputs);
    const scaledX = space.uninitialised(TILE * inputs).byteOffset;
    // These two have a row for each neuron.
    const [values, slopes] = [space.uninitialised(width * TILE), space.uninitialised(width * TILE)];
    const errors = space.uninitialised(TILE);
    const [xAt, valuesAt, slopesAt, errorsAt] = [x, values, slopes, errors].map(({ byteOffset }) => byteOffset);

    function load(start: number, rows: number, batch?: Int32Array): void {
      const { data } = z;
      if (!batch) x.set(data.subarray(start * inputs, (start + rows) * inputs));
      for (let i = 0; batch && i < rows; i++) {
        for (let k = 0, from = batch[start + i] * inputs; k < inputs; k++) x[i * inputs + k] = data[from + k];
      }
    }

    return work((parameters, batch) => {
      const count = batch?.length ?? z.rows;
      held.set(parameters);
      sums.fill(0);
      let squares = 0;
      let total = 0;
      for (let start = 0; start < count; start += TILE) {
        const rows = Math.min(TILE, count - start);
        load(start, rows, batch);
        for (let j = 0; j < width; j++) values.fill(parameters[1 + j * stride + inputs], j * rows, (j + 1) * rows);
        kernel.addDots64(valuesAt, rows, units, stride, xAt, inputs, width, rows, inputs, 1, false);
        activation.fill(kernel, values, values, slopes, width * rows);
        errors.fill(parameters[0], 0, rows);
        kernel.addProduct64(errorsAt, rows, outputs, 0, stride, valuesAt, rows, 1, rows, width, 1, false);
        for (let i = 0; i < rows; i++) {
          const source = batch ? batch[start + i] : start + i;
          const weight = weights ? weights[source] : 1;
          const error = errors[i] - y[source];
          errors[i] = weight * error;
          total += weight;
          squares += errors[i] * error;
          sums[0] += errors[i];
        }
        kernel.centreRows64(scaledX, xAt, rows, inputs, origin, errorsAt);
        kernel.addProduct64(unitSums, stride, slopesAt, rows, 1, scaledX, inputs, width, inputs, rows, 1, false);
        kernel.addDots64(unitSums + 8 * inputs, stride, slopesAt, rows, errorsAt, rows, width, 1, rows, 1, false);
        kernel.addDots64(unitSums + 8 * (inputs + 1), stride, valuesAt, rows, errorsAt, rows, width, 1, rows, 1, false);
      }
      scale(sums, 1 / total);
      for (let first = 1; first < size; first += stride) {
        for (let k = 0; k <= inputs; k++) sums[first + k] *= parameters[first + inputs + 1];
      }
      return { parameters, value: squares / (2 * total), gradient: sums };
    });
  });
}

/** Half the weighted mean squared error, and its gradient. */
export function squaredError(rows: WeightedRows, activation: Activation, parameters: Float64Array): Point {
  return withSquaredError(rows, activation, parameters.length, (loss) => {
    const point = loss(parameters);
    return { ...point, gradient: point.gradient.slice() };
  });
}
