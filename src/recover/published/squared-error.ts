/** The loss that the published methods descend, in the parameters of student.ts. */
import type { Activation } from "../../gaussian/activations.ts";
import { positionsByNeuron, shallowShapes } from "../../layer/parameters.ts";
import { withStack } from "../../layer/stack.ts";
import type { Point } from "../../numeric/gauss-newton.ts";
import type { WeightedRows } from "./problem.ts";

/** Its gradient is valid until the next call. */
export type Loss = (parameters: Float64Array) => Point;

/**
 * Lends the loss, for `size` parameters, to synchronous `work`: setting it up costs more than a small batch does.
 * It is on all the rows, or on those that `batch` holds at each call.
 */
export function withSquaredError<T>(
  { z, y, weights, batch }: WeightedRows & { readonly batch?: Int32Array },
  activation: Activation,
  size: number,
  work: (loss: Loss) => T,
): T {
  const { cols, data } = z;
  const width = (size - 1) / (cols + 2);
  const positions = positionsByNeuron(cols, width);
  const gradient = new Float64Array(size);
  const rows = batch?.length ?? z.rows;
  return withStack(shallowShapes(cols, width, activation), { rows, withSlopes: true }, (stack) => {
    const { tile, inputs, outputs, outputErrors, parameters: held, gradient: sums } = stack;

    function load(start: number, count: number): void {
      if (!batch) inputs.set(data.subarray(start * cols, (start + count) * cols));
      for (let t = 0; batch && t < count; t++) {
        for (let k = 0, from = batch[start + t] * cols; k < cols; k++) inputs[t * cols + k] = data[from + k];
      }
    }

    return work((parameters) => {
      for (let i = 0; i < size; i++) held[positions[i]] = parameters[i];
      sums.fill(0);
      let squares = 0;
      let total = 0;
      for (let start = 0; start < rows; start += tile) {
        const count = Math.min(tile, rows - start);
        load(start, count);
        stack.forward(count);
        for (let t = 0; t < count; t++) {
          const source = batch ? batch[start + t] : start + t;
          const weight = weights ? weights[source] : 1;
          const error = outputs[t] - y[source];
          outputErrors[t] = weight * error;
          total += weight;
          squares += outputErrors[t] * error;
        }
        stack.backward(count);
      }
      const share = 1 / total;
      for (let i = 0; i < size; i++) gradient[i] = share * sums[positions[i]];
      return { parameters, value: squares / (2 * total), gradient };
    });
  });
}

/** Half the weighted mean squared error, and its gradient. */
export function squaredError(rows: WeightedRows, activation: Activation, parameters: Float64Array): Point {
  return withSquaredError(rows, activation, parameters.length, (loss) => loss(parameters));
}
