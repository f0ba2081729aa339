/**
 * The Hermite spectrum of a response, with error bars.
 *
 * The plain estimate of a coefficient, the mean of y h(z), has such heavy tails for a polynomial link that He_4 takes
 * tens of thousands of rows to show. Least squares on Hermite terms is sharp for those links, but extrapolates wildly
 * for others and finds terms that are not there. So a polynomial is fitted only to the degree that clearly predicts
 * left-out rows better, tails included, and the higher terms are plain means of its residual.
 */
import { departuresFromNormal, effectiveRows } from "../../gaussian/normality.ts";
import { cholesky, invertLower } from "../../numeric/cholesky.ts";
import {
  addToDiagonal,
  diagonal,
  fromRows,
  type Matrix,
  matrix,
  rowRange,
  selectColumns,
} from "../../numeric/matrix.ts";
import { apply, combineRows, gram, multiply, multiplyTransposed } from "../../numeric/products.ts";
import { mean, totalWeight, variance } from "../../numeric/statistics.ts";
import { addScaled, dot, pick, range, scale, sum } from "../../numeric/vector.ts";
import { type Basis, derivativeAlong, evaluateBasis, hermiteBasis, type Projected, termsOfOrder } from "./basis.ts";
import type { SpectrumTerm } from "./result.ts";
import { SIGNIFICANCE, squaredLengthTail } from "./significance.ts";

const ROWS_PER_TERM = 10;
/** A higher degree must cut the error by this factor to be used. */
const REQUIRED_GAIN = 2;
/** A term that varies this many times less on the rows than under the normal law cannot be fitted from them. */
const MOST_INFLATION = 10;

interface PolynomialFit {
  readonly degree: number;
  /** For every term of the basis; 0 above the degree. */
  readonly coefficients: Float64Array;
  readonly residuals: Float64Array;
  /** The residuals had each row been left out. */
  readonly heldOut: Float64Array;
  /** Each row's pull on the fitted coefficients, for each unit of its residual. */
  pulls(): Matrix;
}

/** Gram-Schmidt on the terms, in order, under the rows' own distribution. A term that adds nothing becomes 0. */
function orthonormalOnRows(terms: Matrix, shares: Float64Array): { inverse: Matrix; orthonormal: Matrix } {
  const normal = gram(terms, { weights: shares });
  const factor = cholesky(
    normal,
    diagonal(normal).map((entry) => 1e-10 * (1 + entry)),
  );
  if (!factor) throw new RangeError("the Hermite terms are not finite");
  const inverse = invertLower(factor);
  return { inverse, orthonormal: multiplyTransposed(terms, inverse) };
}

/** The least-squares fit of each degree with few enough terms. The degrees are nested, so one factor serves all. */
function polynomialFits(
  basis: Basis,
  terms: Matrix,
  y: Float64Array,
  shares: Float64Array,
  mostTerms: number,
): PolynomialFit[] {
  const ends = basis.ends.filter((end) => end === 1 || end <= mostTerms);
  const used = selectColumns(terms, range(ends[ends.length - 1]));
  const { inverse, orthonormal } = orthonormalOnRows(used, shares);
  const loadings = combineRows(
    orthonormal,
    y.map((value, i) => value * shares[i]),
  );
  const residuals = y.slice();
  const leverages = new Float64Array(y.length);
  const pinned = (end: number): boolean => Math.max(...diagonal(inverse).subarray(0, end)) < MOST_INFLATION;
  return ends.filter(pinned).map((end, degree) => {
    for (let i = 0; i < y.length; i++) {
      for (let j = ends[degree - 1] ?? 0; j < end; j++) {
        const value = orthonormal.data[i * used.cols + j];
        residuals[i] -= loadings[j] * value;
        leverages[i] += shares[i] * value * value;
      }
    }
    const toTerms = rowRange(inverse, 0, end);
    const coefficients = new Float64Array(terms.cols);
    coefficients.set(combineRows(toTerms, loadings.subarray(0, end)));
    return {
      degree,
      coefficients,
      residuals: residuals.slice(),
      heldOut: residuals.map((residual, i) => residual / Math.max(1e-6, 1 - leverages[i])),
      pulls: () => multiply(selectColumns(orthonormal, range(end)), toTerms),
    };
  });
}

/** The simplest good fit, and the best one. */
function chooseFits(
  fits: readonly PolynomialFit[],
  basis: Basis,
  terms: Matrix,
  shares: Float64Array,
): PolynomialFit[] {
  // A row counts as much as it does in the coefficients up to order 4.
  const importance = shares.map((share, i) => {
    const low = terms.data.subarray(i * terms.cols, i * terms.cols + basis.ends[4]);
    return share * share * dot(low, low);
  });
  const errors = fits.map(({ heldOut }) =>
    dot(
      importance,
      heldOut.map((residual) => residual * residual),
    ),
  );
  const least = Math.min(...errors) + 1e-12 * errors[0];
  return [REQUIRED_GAIN, 1].map((slack) => fits[errors.findIndex((error) => error <= slack * least)]);
}

/**
 * How the fitted coefficients move with one standard error of each mean and covariance of z, times the root of the
 * number of rows. A slight shift or stretch of He_4 has real terms of orders 3 and 2.
 */
function standardisationShifts(basis: Basis, coefficients: Float64Array): Matrix {
  const derivatives = range(basis.degrees[0].length).map((axis) => derivativeAlong(basis, axis));
  const first = derivatives.map((derivative) => derivative(coefficients));
  const second = first.flatMap((series) => derivatives.map((derivative) => scale(derivative(series), Math.SQRT1_2)));
  return fromRows([...first, ...second]);
}

function termOf(order: number, coefficients: Float64Array, covariance: Matrix, deviation: number): SpectrumTerm {
  const square = dot(coefficients, coefficients);
  const noise = sum(diagonal(covariance));
  const along = square > 0 ? dot(coefficients, apply(covariance, coefficients)) / square : noise;
  const pValue = squaredLengthTail(square, [covariance]);
  return {
    order,
    // Noise across the estimate only lengthens it.
    size: Math.sqrt(Math.max(0, square - (noise - along))) / deviation,
    standardError: Math.sqrt(along) / deviation,
    pValue,
    significant: pValue < SIGNIFICANCE,
  };
}

/** Orders 1 to 6, or to 4 or 5 with many directions. y must vary. */
export function hermiteSpectrum({ z, y: response, weights }: Projected): SpectrumTerm[] {
  const [centre, unit] = [mean(response, weights), Math.sqrt(variance(response, weights))];
  const y = response.map((value) => (value - centre) / unit);
  const total = totalWeight(y.length, weights);
  const shares = y.map((_, i) => (weights ? weights[i] : 1) / total);
  const rows = effectiveRows(y.length, weights);
  const basis = hermiteBasis(z.cols);
  // Where z is not normal, the polynomials of its own distribution still split the variance by order.
  const isNormal = !departuresFromNormal(z, weights).some(Boolean);
  const terms = isNormal ? evaluateBasis(basis, z) : orthonormalOnRows(evaluateBasis(basis, z), shares).orthonormal;
  const affordable = isNormal ? rows / ROWS_PER_TERM : 0;
  const [fit, rival] = chooseFits(polynomialFits(basis, terms, y, shares, affordable), basis, terms, shares);

  const coefficients = addScaled(
    combineRows(
      terms,
      fit.residuals.map((residual, i) => residual * shares[i]),
    ),
    fit.coefficients,
  );
  const explained = fit.coefficients.subarray(1);
  const deviation = Math.sqrt(dot(explained, explained) + variance(fit.residuals, weights));
  const squares = fit.heldOut.map((residual, i) => (residual * shares[i]) ** 2);
  const shifts = standardisationShifts(basis, fit.coefficients);
  const pulls = fit.pulls();
  return range(basis.ends.length)
    .slice(1)
    .map((order) => {
      const indices = termsOfOrder(basis, order);
      const covariance = gram(selectColumns(order <= fit.degree ? pulls : terms, indices), { weights: squares });
      addScaled(covariance.data, gram(selectColumns(shifts, indices)).data, 1 / rows);
      if (order <= fit.degree) {
        // A term that the rival fit does not confirm must not be significant.
        const doubt = addScaled(pick(rival.coefficients, indices), pick(fit.coefficients, indices), -1);
        addScaled(covariance.data, gram(matrix(1, indices.length, doubt)).data, 1 / 9);
      }
      // The fit says nothing of z beyond the rows seen. So no error is taken to be below that of a plain mean of
      // independent noise, which is also the least that a learner could make use of.
      const floor = deviation ** 2 / rows;
      addToDiagonal(
        covariance,
        diagonal(covariance).map((entry) => Math.max(0, floor - entry)),
      );
      return termOf(order, pick(coefficients, indices), covariance, deviation);
    });
}

/** The first significant order, provided that every lower term is known to be smaller than it. */
export function leadingOrder(spectrum: readonly SpectrumTerm[]): number | null {
  const leading = spectrum.find(({ significant }) => significant);
  if (!leading) return null;
  const lower = spectrum.slice(0, leading.order - 1);
  const isSmaller = ({ size, standardError }: SpectrumTerm): boolean =>
    leading.size - size > 2 * Math.hypot(standardError, leading.standardError);
  return lower.every(isSmaller) ? leading.order : null;
}
