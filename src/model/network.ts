/** A one-hidden-layer network as it is saved, and its predictions. */
import * as v from "valibot";
import { type Activation, toActivation } from "../gaussian/activations.ts";
import { withWorkspace } from "../kernel/workspace.ts";
import { fromRows, type Matrix, matrix, rowRange } from "../numeric/matrix.ts";
import { normalQuantile } from "../numeric/special.ts";
import type { Predictor } from "./predictions.ts";

const finite = v.pipe(v.number(), v.finite());
const numbers = v.array(finite);

/** The spacing, in normal scores, of a network's `errors.quantiles`. */
export const SCORE_STEP = 0.25;

function isBuiltIn(name: string): boolean {
  try {
    return toActivation(name).builtIn;
  } catch {
    return false;
  }
}

/**
 * With u = x - centre, the mean is intercept + linear . u + the sum over i of
 * outputs[i] activation(weights[i] . u + biases[i]). Centring first keeps an offset from costing digits.
 */
export const networkSchema = v.pipe(
  v.object({
    activation: v.pipe(v.string(), v.check(isBuiltIn, "it is not a built-in activation")),
    centre: numbers,
    weights: v.array(numbers),
    biases: numbers,
    outputs: numbers,
    intercept: finite,
    linear: v.nullable(numbers),
    /** Of the error on a new row: quantiles at normal scores ..., -0.25, 0, 0.25, ..., with normal tails beyond. */
    errors: v.object({
      deviation: v.pipe(finite, v.minValue(0)),
      quantiles: v.pipe(
        numbers,
        v.check(
          (values) => values.length % 2 === 1 && values.every((value, i) => i === 0 || value >= values[i - 1]),
          "the quantiles must rise and be odd in number",
        ),
      ),
    }),
  }),
  v.check(
    ({ weights, biases, outputs }) => biases.length === weights.length && outputs.length === weights.length,
    "weights, biases and outputs must each have an entry for every neuron",
  ),
  v.check(
    ({ centre, weights, linear }) => [...weights, linear ?? centre].every((row) => row.length === centre.length),
    "centre, linear and each neuron's weights must have an entry for every column",
  ),
);
export type NetworkParameters = v.InferOutput<typeof networkSchema>;

function errorQuantile({ deviation, quantiles }: NetworkParameters["errors"], score: number): number {
  const last = quantiles.length - 1;
  const position = last / 2 + score / SCORE_STEP;
  const inside = Math.max(0, Math.min(last, position));
  const below = Math.floor(inside);
  const between = (inside - below) * (quantiles[Math.ceil(inside)] - quantiles[below]);
  return quantiles[below] + between + (position - inside) * SCORE_STEP * deviation;
}

const TILE = 256;

/** The network's mean for each row. Pass `activation` only for a caller's own, which has no name to look up. */
export function networkMean(
  parameters: Omit<NetworkParameters, "errors">,
  activation: Activation = toActivation(parameters.activation),
): (x: Matrix) => Float64Array {
  const { centre, biases, outputs, intercept, linear } = parameters;
  const width = outputs.length;
  const cols = centre.length;
  const weights = fromRows(parameters.weights, cols).data;
  return (x) => {
    const means = new Float64Array(x.rows);
    const tile = Math.min(TILE, x.rows);
    withWorkspace((2 * tile + width + 2) * (cols + 1) + tile * (width + 1), (space) => {
      const { kernel } = space;
      const [inner, outer, origin] = [weights, outputs, centre].map((values) => space.copy(values).byteOffset);
      const slopes = linear ? space.copy(linear).byteOffset : 0;
      const source = space.uninitialised(tile * cols);
      const centred = space.uninitialised(tile * cols).byteOffset;
      const hidden = space.uninitialised(tile * width);
      const out = space.uninitialised(tile);
      for (let start = 0; start < x.rows; start += tile) {
        const rows = Math.min(tile, x.rows - start);
        source.set(rowRange(x, start, start + rows).data);
        kernel.centreRows64(centred, source.byteOffset, rows, cols, origin, 0);
        for (let i = 0; i < rows; i++) for (let j = 0; j < width; j++) hidden[i * width + j] = biases[j];
        kernel.addDots64(hidden.byteOffset, width, centred, cols, inner, cols, rows, width, cols, 1, false);
        activation.fill(kernel, hidden, hidden, null, rows * width);
        out.fill(intercept);
        kernel.addDots64(out.byteOffset, 1, hidden.byteOffset, width, outer, width, rows, 1, width, 1, false);
        if (linear) kernel.addDots64(out.byteOffset, 1, centred, cols, slopes, cols, rows, 1, cols, 1, false);
        means.set(out.subarray(0, rows), start);
      }
    });
    return means;
  };
}

export function networkPredictor(
  parameters: NetworkParameters,
  responseName: string,
  activation?: Activation,
): Predictor {
  const meanOf = networkMean(parameters, activation);
  const project = (x: Matrix): Matrix => matrix(x.rows, 0);
  return {
    dimension: 0,
    project,
    evaluate(x, level) {
      const prediction = Array.from(meanOf(x));
      const score = normalQuantile((1 + level) / 2);
      const [lower, upper] = [-score, score].map((end) => {
        const error = errorQuantile(parameters.errors, end);
        return prediction.map((mean) => mean + error);
      });
      return { responses: [{ kind: "number", name: responseName, prediction, lower, upper }], coordinates: project(x) };
    },
  };
}
