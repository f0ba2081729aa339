/** Spectral guesses at the directions, from the response and from what a fit has left of it. */
import { evaluateLink, partsOf } from "../model/link.ts";
import { fromRows, type Matrix, matrix, row, rowsOf, selectColumns, transpose } from "../numeric/matrix.ts";
import { apply, gram, multiplyTransposed, transposeMultiply } from "../numeric/products.ts";
import { normalQuantile } from "../numeric/special.ts";
import { mean, midRanks, variance } from "../numeric/statistics.ts";
import { offSpan, orthonormalise, projectOff } from "../numeric/subspace.ts";
import { topEigen } from "../numeric/top-eigen.ts";
import { addScaled, dot, norm, normalise, range, scale, sum } from "../numeric/vector.ts";
import { directionalRegression } from "../spectral/starts.ts";
import { type Block, blockRange } from "../table/block.ts";
import type { Design } from "./design.ts";
import { familyOf, fittedResponses, weightsOf } from "./laws/law.ts";
import type { Candidate, Problem } from "./optimise.ts";
import { axisVariances } from "./prior.ts";

/** Residuals beyond these many, as of many classes, add little to a start. */
const MOST_RESIDUALS = 12;
/** In d columns of noise, the top eigenvalue of a filter's moments times the rows is about 2 d. */
const NOISE_EDGE = 2.8;
/** A lower bar, for a start that costs only a place in the race. */
const MODULATED_EDGE = 1.8;

export function residualsOf(block: Block, { link, laws }: Candidate): Float64Array[] {
  const fitted = fittedResponses(laws, block, evaluateLink(link, block.x).heads);
  return fitted.flatMap((own, i) => familyOf(laws[i]).residuals(laws[i], own)).slice(0, MOST_RESIDUALS);
}

export function normalScores(values: Float64Array, weights: Float64Array | null): Float64Array {
  return midRanks(values, weights).map(normalQuantile);
}

function total(matrices: readonly Matrix[]): Matrix {
  return matrices.reduce((a, b) => matrix(a.rows, a.cols, addScaled(a.data.slice(), b.data)));
}

/** Directional regression on the first `axes` coordinates; zero on the others. */
export function slicedMatrix({ x, weights }: Block, residuals: readonly Float64Array[], axes: number = x.cols): Matrix {
  const leading = axes < x.cols ? selectColumns(x, range(axes)) : x;
  const slices = Math.max(4, Math.min(10, Math.floor(x.rows / (4 * axes))));
  const small = total(residuals.map((values) => directionalRegression(leading, values, weights, slices)));
  return axes < x.cols
    ? fromRows(
        range(x.cols).map((i) => (i < axes ? row(small, i) : [])),
        x.cols,
      )
    : small;
}

/** An eigenvector's sign is arbitrary, but a start's must not be, or column order would steer the search. */
function oriented({ x }: Block, direction: Float64Array): Float64Array {
  const lean = dot(
    apply(matrix(Math.min(8, x.rows), x.cols, x.data), direction),
    [1, 1.1, 1.3, 1.7, 1.9, 2.3, 2.9, 3.1],
  );
  return scale(normalise(direction), lean < 0 ? -1 : 1);
}

export function leadingDirections(block: Block, candidateMatrix: Matrix, count: number): Matrix {
  const { vectors } = topEigen(candidateMatrix, count, { tolerance: 1e-6, steps: 40 });
  return fromRows(rowsOf(vectors).map((vector) => oriented(block, vector)));
}

/** Q A Q, where Q projects off the span of `basis`. */
function restricted(a: Matrix, basis: Matrix): Matrix {
  return offSpan(transpose(offSpan(a, basis)), basis);
}

/** The number of leading axes whose second moments these rows can estimate. */
export function reliableAxes({ x }: Block): number {
  return Math.min(x.cols, Math.max(10, Math.floor(x.rows / 10)));
}

function squaredLengths({ rows, cols, data }: Matrix): Float64Array {
  const lengths = new Float64Array(rows);
  for (let i = 0; i < rows; i++) {
    for (let j = i * cols; j < (i + 1) * cols; j++) lengths[i] += data[j] * data[j];
  }
  return lengths;
}

export interface NewDirections {
  /** Along which the residuals' location seems to move. */
  readonly location: Float64Array[];
  /** Along which their size seems to. */
  readonly scale: Float64Array[];
  /** False if the best of them stands no higher than noise would. */
  readonly standsOut: boolean;
}

/** Unit directions off the candidate's span, by filtered PCA of its residuals. */
export function newDirections(
  { block, spectrum }: Problem,
  candidate: Candidate,
  effort: "glance" | "usual" | "thorough",
): NewDirections {
  const { x } = block;
  const basis = orthonormalise(partsOf(candidate.link).directions);
  const z = multiplyTransposed(x, basis);
  const weights = weightsOf(block);
  const weight = sum(weights);
  const residuals = residualsOf(block, candidate);
  // Long rows would dominate second moments of heavy-tailed inputs, so they are pulled in.
  const reach = 1.5 * (x.cols - basis.rows);
  const [lengths, inside] = [x, z].map(squaredLengths);
  const pull = lengths.map((length, i) => Math.min(1, reach / Math.max(1e-9, length - inside[i])));

  const rootPull = pull.map(Math.sqrt);
  // A filter's moments with x, with x z', which shows interactions with known directions, and with x x'.
  const filtered = (filter: Float64Array): { linear: Float64Array; joint: Matrix } => {
    const level = mean(filter, weights);
    const unit = weight * (Math.sqrt(variance(filter, weights)) || 1);
    const shares = filter.map((value, i) => ((value - level) * weights[i] * rootPull[i]) / unit);
    const second = restricted(
      gram(x, { weights: shares.map((value, i) => value * rootPull[i]), precision: "single" }),
      basis,
    );
    const lifted = matrix(x.rows, z.cols + 1);
    for (let i = 0; i < x.rows; i++) {
      lifted.data[i * lifted.cols] = shares[i];
      for (let l = 0; l < z.cols; l++) lifted.data[i * lifted.cols + l + 1] = shares[i] * z.data[i * z.cols + l];
    }
    const first = transposeMultiply(lifted, x);
    return {
      linear: row(first, 0),
      joint: matrix(x.cols, x.cols, addScaled(gram(first).data, gram(second).data, 0.5)),
    };
  };
  const scores = residuals.map((values) => normalScores(values, block.weights));
  const signed = scores.map(filtered);
  const firstOrder = signed.map(({ linear }) => linear);
  const joint = total(signed.map((moments) => moments.joint));
  const sizes = candidate.laws.some(({ kind }) => kind === "continuous")
    ? scores.map((values) => filtered(values.map(Math.abs)))
    : [];

  const top = (a: Matrix): Float64Array => leadingDirections(block, restricted(a, basis), 1).data;
  const location = rowsOf(leadingDirections(block, restricted(joint, basis), effort === "thorough" ? 2 : 1));
  if (effort !== "glance") location.push(top(slicedMatrix(block, residuals)));
  const axes = reliableAxes(block);
  if (axes < x.cols) {
    // With few rows for each column, only a shrunken linear fit and the leading axes say much.
    const shrink = axisVariances(spectrum, 1).map((variance) => variance / (variance + 0.01 / weight));
    location.push(top(gram(fromRows(firstOrder.map((moment) => moment.map((value, j) => value * shrink[j]))))));
    location.push(top(slicedMatrix(block, residuals, axes)));
  }
  const height = (moments: { joint: Matrix }): number =>
    (weight * topEigen(restricted(moments.joint, basis), 1, { tolerance: 1e-2 }).values[0]) / (x.cols + 3);
  // A direction may only scale the effect of a known one, as b does in a b², and then shows in no moment above.
  const modulated = (effort === "glance" ? [] : range(z.cols))
    .map((l) => filtered(scores[0].map((score, i) => score * z.data[i * z.cols + l])))
    .map((moments) => ({ ...moments, height: height(moments) }))
    .filter((moments) => moments.height > MODULATED_EDGE)
    .sort((a, b) => b.height - a.height);
  if (modulated.length > 0) location.push(top(modulated[0].joint));
  const standsOut = Math.max(...[...signed, ...sizes].map(height), modulated[0]?.height ?? 0) > NOISE_EDGE;
  const usable = (directions: Float64Array[]): Float64Array[] =>
    directions
      .map((direction) => projectOff(direction, rowsOf(basis)))
      .filter(
        (direction, i) =>
          norm(direction) > 0.5 && directions.slice(0, i).every((earlier) => Math.abs(dot(earlier, direction)) < 0.95),
      );
  return {
    standsOut,
    location: usable(location),
    scale: usable(sizes.length > 0 ? [top(total(sizes.map((moments) => moments.joint)))] : []),
  };
}

/** The leading eigenvalues of the spectral matrix, padded with zeros where collinear inputs span too few axes. */
export function spectralValues({ block, width }: Design, constant: Candidate): number[] {
  const rows = blockRange(block, 0, Math.min(block.x.rows, 20_000));
  const { values } = topEigen(slicedMatrix(rows, residualsOf(rows, constant)), 10, { tolerance: 1e-4, steps: 30 });
  return range(Math.min(10, width)).map((i) => Math.max(0, values[i] ?? 0));
}
