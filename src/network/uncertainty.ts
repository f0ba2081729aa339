/** How well the data pin each neuron down, from the inverse of the Gauss-Newton matrix. */
import { choleskyInverse } from "../numeric/cholesky.ts";
import { diagonal } from "../numeric/matrix.ts";
import { type Curvature, factorise, measuredCurvature, spanSize, unitDirections } from "./curvature.ts";
import { hermiteCurvature } from "./hermite-curvature.ts";
import { Jacobian, type Store } from "./jacobian.ts";
import { isScaleFree, layoutOf, type Network, widthOf } from "./network.ts";
import type { Rows } from "./rows.ts";
import { dampingOf } from "./train.ts";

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

function invert(curvature: Curvature, network: Network) {
  const factored = factorise(curvature, dampingOf(network, 0));
  if (!factored) return null;
  const inverse = choleskyInverse(factored.withinFactor);
  const variances = diagonal(inverse);
  const isSingular = diagonal(curvature.within).some((entry, i) => Math.max(entry, 1e-3) * variances[i] > SINGULAR);
  return isSingular ? null : { curvature, factored, inverse, variances };
}

function inverseCurvature(rows: Rows, network: Network, store: Store): ReturnType<typeof invert> {
  if (spanSize(network) > MOST_MEASURED) return invert(hermiteCurvature(network), network);
  const jacobian = new Jacobian(rows, network, "single", store);
  const measure = (rowsPerParameter: number): ReturnType<typeof invert> =>
    invert(measuredCurvature(rows, network, jacobian, rowsPerParameter), network);
  // A neuron that seldom fires may be missed by the leading rows.
  return measure(4) ?? measure(Number.POSITIVE_INFINITY);
}

/** `variance` is that of the noise over the number of rows. Null if some change of the parameters changes nothing. */
export function neuronErrors(rows: Rows, network: Network, variance: number, store: Store): NeuronErrors[] | null {
  const inverted = inverseCurvature(rows, network, store);
  if (!inverted) return null;
  const { curvature, factored, inverse, variances } = inverted;
  const width = widthOf(network);
  const span = curvature.axes.rows;
  const offSpan = diagonal(factored.acrossInverse);
  const { units, lengths } = unitDirections(network, curvature.axes);
  const { slopes, values } = layoutOf(network);
  return units.map((unit, i) => {
    let [total, along] = [(rows.cols - span) * offSpan[i], 0];
    unit.forEach((entry, a) => {
      total += variances[i * span + a];
      for (let b = 0; b < unit.length; b++)
        along += entry * unit[b] * inverse.data[(i * span + a) * inverse.cols + i * span + b];
    });
    const output = isScaleFree(network) ? 0 : variances[slopes * span + values - width + i] / network.outputs[i] ** 2;
    return {
      angle: Math.sqrt(variance * Math.max(0, total - along)) / lengths[i],
      size: Math.sqrt(variance * Math.max(along / lengths[i] ** 2, output)),
    };
  });
}
