/** A network's parameters as one vector, and its squared error on rows. */
import type { Activation } from "../../gaussian/activations.ts";
import { withWorkspace } from "../../kernel/workspace.ts";
import type { Point } from "../../numeric/gauss-newton.ts";
import { type Matrix, matrix, rowsOf, selectRows } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { pick, range, scale } from "../../numeric/vector.ts";
import type { BaselineNeuron, WeightedRows } from "./problem.ts";

/** The parameters are the intercept, then weights, bias and output of each neuron in turn. */
export function pack(neurons: readonly BaselineNeuron[], intercept: number): Float64Array {
  return Float64Array.from([intercept, ...neurons.flatMap(({ weights, bias, output }) => [...weights, bias, output])]);
}

export function unpack(parameters: Float64Array, inputs: number): { neurons: BaselineNeuron[]; intercept: number } {
  const table: Matrix = matrix((parameters.length - 1) / (inputs + 2), inputs + 2, parameters.subarray(1));
  return {
    neurons: rowsOf(table).map((row) => ({
      weights: row.slice(0, inputs),
      bias: row[inputs],
      output: row[inputs + 1],
    })),
    intercept: parameters[0],
  };
}

/** Weights of about unit length. */
export function randomWeights(inputs: number, random: Random): Float64Array {
  return scale(random.normals(inputs), 1 / Math.sqrt(inputs));
}

export function selectWeightedRows({ z, y, weights }: WeightedRows, indices: ArrayLike<number>): WeightedRows {
  return { z: selectRows(z, indices), y: pick(y, indices), weights: weights && pick(weights, indices) };
}

export function randomRows(rows: WeightedRows, most: number, random: Random): WeightedRows {
  return rows.y.length <= most ? rows : selectWeightedRows(rows, random.shuffle(range(rows.y.length)).slice(0, most));
}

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
