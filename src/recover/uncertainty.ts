/** How well the data pin each neuron down, from the inverse of the Gauss-Newton matrix. */
import { choleskySolve, inverseDiagonal } from "../numeric/cholesky.ts";
import { diagonal } from "../numeric/matrix.ts";
import { dot, sum } from "../numeric/vector.ts";
import { isScaleFree, layoutOf, type Network, widthOf } from "./objective/network.ts";
import type { Rows } from "./objective/rows.ts";
import type { Context } from "./training/context.ts";
import {
  type Curvature,
  type Factored,
  factorise,
  measuredCurvature,
  spanSize,
  unitDirections,
} from "./training/curvature.ts";
import { hermiteCurvature } from "./training/hermite-curvature.ts";
import { Jacobian } from "./training/jacobian.ts";
import { dampingOf } from "./training/train.ts";

/** Standard errors. */
export interface NeuronErrors {
  /** Of the direction, in radians. */
  readonly angle: number;
  /** The larger of those of the weights' length and of the output, each as a share of itself. */
  readonly size: number;
}

/** A parameter whose variance the others inflate this much is not determined at all. */
const SINGULAR = 1e10;
/** Up to this many parameters within the span, the curvature is measured. Beyond, that for Gaussian inputs serves. */
const MOST_MEASURED = 400;

interface Inverse {
  readonly factored: Factored;
  /** The diagonal of the inverse of the curvature within the span. */
  readonly variances: Float64Array;
}

function invert(curvature: Curvature, network: Network): Inverse | null {
  const entries = diagonal(curvature.within);
  const factored = factorise(curvature, dampingOf(network, 0));
  if (!factored) return null;
  const variances = inverseDiagonal(factored.withinFactor);
  return entries.some((entry, i) => Math.max(entry, 1e-3) * variances[i] > SINGULAR) ? null : { factored, variances };
}

function inverseCurvature(rows: Rows, network: Network, { buffers }: Context): Inverse | null {
  if (spanSize(network) > MOST_MEASURED) return invert(hermiteCurvature(network, buffers), network);
  const jacobian = new Jacobian(rows, network, "single", buffers);
  const measure = (rowsPerParameter: number): Inverse | null =>
    invert(measuredCurvature(rows, network, jacobian, rowsPerParameter), network);
  // A neuron that seldom fires may be missed by the leading rows.
  return measure(4) ?? measure(Number.POSITIVE_INFINITY);
}

/** `variance` is that of the noise over the number of rows. Null if some change of the parameters changes nothing. */
export function neuronErrors(rows: Rows, network: Network, variance: number, context: Context): NeuronErrors[] | null {
  const inverted = inverseCurvature(rows, network, context);
  if (!inverted) return null;
  const { factored, variances } = inverted;
  const width = widthOf(network);
  const span = factored.axes.rows;
  const offSpan = diagonal(factored.acrossInverse);
  const { units, lengths } = unitDirections(network, factored.axes);
  const { slopes, values } = layoutOf(network);
  return units.map((unit, i) => {
    const total = (rows.cols - span) * offSpan[i] + sum(variances.subarray(i * span, i * span + unit.length));
    const lengthening = new Float64Array(variances.length);
    lengthening.set(unit, i * span);
    const along = dot(lengthening, choleskySolve(factored.withinFactor, lengthening));
    const output = isScaleFree(network) ? 0 : variances[slopes * span + values - width + i] / network.outputs[i] ** 2;
    return {
      angle: Math.sqrt(variance * Math.max(0, total - along)) / lengths[i],
      size: Math.sqrt(variance * Math.max(along / lengths[i] ** 2, output)),
    };
  });
}
