import type { Activation } from "../../gaussian/activations.ts";
import { InputError } from "../../numeric/errors.ts";
import { fromRows, type Matrix, rowsOf } from "../../numeric/matrix.ts";
import { apply } from "../../numeric/products.ts";
import type { Random } from "../../numeric/random.ts";
import { mean } from "../../numeric/statistics.ts";
import { norm, normalise, range, scale } from "../../numeric/vector.ts";
import { type Layer, layerValues } from "../layers.ts";

export interface TeacherShape {
  readonly columns: number;
  readonly width: number;
  readonly depth: number;
  readonly bias: number;
}

const PROBE_ROWS = 256;
const CANDIDATES = 8;

/**
 * A narrow deep network with plain random weights is often constant, or linear after its first layer. So a later
 * unit is the candidate whose input is positive on closest to half of the probe rows, scaled to mean square 1.
 */
function laterUnit(probe: Matrix, random: Random): Float64Array {
  const candidates = range(CANDIDATES).map(() => {
    const weights = random.normals(probe.cols);
    const input = apply(probe, weights);
    // Negating gives a unit that is never on the chance to be always on.
    if (input.every((value) => value <= 0)) scale(weights, -1);
    const imbalance = Math.abs(mean(input.map(Math.sign)));
    return { weights: scale(weights, Math.sqrt(probe.rows) / norm(input)), imbalance };
  });
  const { weights } = candidates.reduce((best, other) => (other.imbalance < best.imbalance ? other : best));
  if (weights.every(Number.isFinite)) return weights;
  throw new InputError("a layer of this teacher is identically zero; raise the width, or lower the depth or bias");
}

/** First-layer weights are random unit vectors. Outputs have a random sign, and a size from 0.5 to 1.5. */
export function randomTeacher(
  activation: Activation,
  { columns, width, depth, bias }: TeacherShape,
  random: Random,
): { layers: Required<Layer>[]; outputs: Float64Array } {
  const first = random.normalMatrix(width, columns);
  rowsOf(first).forEach(normalise);
  const outputs = Float64Array.from(range(width), () => random.sign() * random.uniform(0.5, 1.5));
  const withBiases = (weights: Matrix) => ({ weights, biases: random.normals(width).map((draw) => bias * draw + 0) });
  const layers = [withBiases(first)];
  let probe: Matrix | undefined;
  while (layers.length < depth) {
    const hidden = layerValues(
      activation,
      layers[layers.length - 1],
      probe ?? random.normalMatrix(PROBE_ROWS, columns),
    );
    layers.push(withBiases(fromRows(range(width).map(() => laterUnit(hidden, random)))));
    probe = hidden;
  }
  return { layers, outputs };
}
