/** A function of y that brings out a low Hermite order. The candidates are bounded and short enough to type. */
import { mapInPlace } from "../numeric/elementwise.ts";
import { type Matrix, rowsOf, selectColumns } from "../numeric/matrix.ts";
import { combineRows } from "../numeric/products.ts";
import { mean, quantiles, variance } from "../numeric/statistics.ts";
import { norm, orderOf, range } from "../numeric/vector.ts";
import { evaluateBasis, hermiteBasis, type Projected, termsOfOrder } from "./basis.ts";
import type { Transform } from "./result.ts";
import { hermiteSpectrum, leadingOrder } from "./spectrum.ts";

/** tanh((y - centre) / width) to this power: a smooth step, or a bump. */
interface Shape {
  readonly centre: number;
  readonly width: number;
  readonly power: 1 | 2;
}

const CENTRES = [0.02, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.98];
const CURVE_POINTS = 101;

/** Both numbers are rounded, so that the formula is exactly what is applied. */
function shapesAt(place: number, spread: number): Shape[] {
  const width = Number(spread.toPrecision(2));
  const grain = 10 ** Math.floor(Math.log10(width / 10));
  const centre = Number((Math.round(place / grain) * grain).toPrecision(15));
  return ([1, 2] as const).map((power) => ({ centre, width, power }));
}

function formulaOf({ centre, width, power }: Shape): string {
  const shifted = centre === 0 ? "y" : `(y ${centre < 0 ? "+" : "-"} ${Math.abs(centre)})`;
  return `tanh(${shifted} / ${width})${power === 2 ? "^2" : ""}`;
}

/** The size of the shape's sum with these terms, for each unit of its spread. `values` is scratch. */
function strengthOf(
  { centre, width, power }: Shape,
  { y, weights }: Projected,
  terms: Matrix,
  lengths: Float64Array,
  values: Float64Array,
): number {
  for (let i = 0; i < y.length; i++) values[i] = (y[i] - centre) / width;
  mapInPlace("mapTanh", values);
  if (power === 2) for (let i = 0; i < y.length; i++) values[i] *= values[i];
  const level = mean(values, weights);
  const deviation = Math.sqrt(variance(values, weights));
  let noise = 0;
  for (let i = 0; i < y.length; i++) {
    values[i] = (weights ? weights[i] : 1) * (values[i] - level);
    noise += (values[i] * lengths[i]) ** 2;
  }
  // Taking off two standard errors passes over a candidate that rests on a few rows.
  return deviation > 1e-6 ? (norm(combineRows(terms, values)) - 2 * Math.sqrt(noise)) / deviation : 0;
}

/** The candidate with the largest term of this order, if its spectrum then starts below `toBeat`. */
export function suggestTransform(rows: Projected, order: number, toBeat: number): Transform | null {
  const { z, y, weights } = rows;
  const places = quantiles(y, CENTRES, weights);
  const spread = (places[5] - places[3]) / 2 || Math.sqrt(variance(y, weights));
  const shapes = places.flatMap((place) => [spread, spread / 4].flatMap((width) => shapesAt(place, width)));
  const basis = hermiteBasis(z.cols);
  const terms = selectColumns(evaluateBasis(basis, z), termsOfOrder(basis, order));
  const lengths = Float64Array.from(rowsOf(terms), norm);
  const scratch = new Float64Array(y.length);
  const strengths = shapes.map((shape) => strengthOf(shape, rows, terms, lengths, scratch));
  const best = orderOf(strengths.map((strength) => -strength))[0];
  if (!(strengths[best] > 0)) return null;
  const { centre, width, power } = shapes[best];
  const formula = formulaOf(shapes[best]);
  const apply = (label: number): number => Math.tanh((label - centre) / width) ** power;
  const spectrum = hermiteSpectrum({ ...rows, y: y.map(apply) });
  const informationExponent = leadingOrder(spectrum);
  if (informationExponent === null || informationExponent >= toBeat) return null;
  const labels = quantiles(
    y,
    range(CURVE_POINTS).map((i) => (i + 0.5) / CURVE_POINTS),
    weights,
  );
  return { formula, informationExponent, spectrum, curve: [...new Set(labels)].map((label) => [label, apply(label)]) };
}
