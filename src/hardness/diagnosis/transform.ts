/** A function of y that brings out a low Hermite order. The candidates are bounded and short enough to type. */
import { rowsOf, selectColumns } from "../../numeric/matrix.ts";
import { combineRows } from "../../numeric/products.ts";
import { mean, quantiles, variance } from "../../numeric/statistics.ts";
import { norm, orderOf, range } from "../../numeric/vector.ts";
import { evaluateBasis, hermiteBasis, type Projected, termsOfOrder } from "./basis.ts";
import type { Transform } from "./result.ts";
import { hermiteSpectrum, leadingOrder } from "./spectrum.ts";

interface Candidate {
  readonly formula: string;
  readonly apply: (y: number) => number;
}

const CENTRES = [0.02, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.98];
const CURVE_POINTS = 101;

/** A smooth step and a bump at this place. Both numbers are rounded, and the formula is exactly what is applied. */
function shapesAt(place: number, spread: number): Candidate[] {
  const width = Number(spread.toPrecision(2));
  const grain = 10 ** Math.floor(Math.log10(width / 10));
  const centre = Number((Math.round(place / grain) * grain).toPrecision(15));
  const text = centre === 0 ? `y / ${width}` : `(y ${centre < 0 ? "+" : "-"} ${Math.abs(centre)}) / ${width}`;
  return [
    { formula: `tanh(${text})`, apply: (y) => Math.tanh((y - centre) / width) },
    { formula: `tanh(${text})^2`, apply: (y) => Math.tanh((y - centre) / width) ** 2 },
  ];
}

/** The candidate with the largest term of this order, if its spectrum then starts below `toBeat`. */
export function suggestTransform(rows: Projected, order: number, toBeat: number): Transform | null {
  const { z, y, weights } = rows;
  const places = quantiles(y, CENTRES, weights);
  const spread = (places[5] - places[3]) / 2 || Math.sqrt(variance(y, weights));
  const candidates = places.flatMap((place) => [spread, spread / 4].flatMap((width) => shapesAt(place, width)));
  const basis = hermiteBasis(z.cols);
  const terms = selectColumns(evaluateBasis(basis, z), termsOfOrder(basis, order));
  const lengths = rowsOf(terms).map(norm);
  const strengths = candidates.map(({ apply }) => {
    const values = y.map(apply);
    const centre = mean(values, weights);
    const deviation = Math.sqrt(variance(values, weights));
    const centred = values.map((value, i) => (weights ? weights[i] : 1) * (value - centre));
    // Taking off two standard errors passes over a candidate that rests on a few rows.
    const error = norm(centred.map((value, i) => value * lengths[i]));
    return deviation > 1e-6 ? (norm(combineRows(terms, centred)) - 2 * error) / deviation : 0;
  });
  const best = orderOf(strengths.map((strength) => -strength))[0];
  if (!(strengths[best] > 0)) return null;
  const { formula, apply } = candidates[best];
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
