/** The rough link that peeling fits along the directions it has: ridge regression on random relu features. */
import { cholesky, choleskySolve } from "../numeric/cholesky.ts";
import { column, fromRows, type Matrix, matrix, row, rowsOf } from "../numeric/matrix.ts";
import { gram, multiply, multiplyTransposed, transposeMultiply } from "../numeric/products.ts";
import type { Random } from "../numeric/random.ts";
import { totalWeight, type Weights } from "../numeric/statistics.ts";
import { addScaled, normalise, range } from "../numeric/vector.ts";

/** The features are relu(u·z + b) for each unit, then z, then 1. */
export interface Units {
  readonly slopes: Matrix;
  readonly biases: Float64Array;
}

export interface Link extends Units {
  /** targets x features. */
  readonly coefficients: Matrix;
}

export function randomUnits(count: number, dimension: number, random: Random): Units {
  const slopes = random.normalMatrix(count, dimension);
  for (const slope of rowsOf(slopes)) normalise(slope);
  return { slopes, biases: new Float64Array(count).map(() => random.uniform(-2, 2)) };
}

function features(z: Matrix, { slopes, biases }: Units): Matrix {
  const units = biases.length;
  const width = units + z.cols + 1;
  const result = new Float64Array(z.rows * width);
  for (let i = 0; i < z.rows; i++) {
    for (let unit = 0; unit < units; unit++) {
      let value = biases[unit];
      for (let j = 0; j < z.cols; j++) value += slopes.data[unit * z.cols + j] * z.data[i * z.cols + j];
      result[i * width + unit] = 0.5 * (value + Math.abs(value));
    }
    for (let j = 0; j < z.cols; j++) result[i * width + units + j] = z.data[i * z.cols + j];
    result[(i + 1) * width - 1] = 1;
  }
  return matrix(z.rows, width, result);
}

function weighRows(a: Matrix, weights: Weights): Matrix {
  return weights
    ? matrix(
        a.rows,
        a.cols,
        a.data.map((value, at) => value * weights[Math.floor(at / a.cols)]),
      )
    : a;
}

function residualsFrom(all: Matrix, targets: Matrix, coefficients: Matrix): Matrix {
  return matrix(
    targets.rows,
    targets.cols,
    addScaled(targets.data.slice(), multiplyTransposed(all, coefficients).data, -1),
  );
}

export function fitLink(z: Matrix, targets: Matrix, weights: Weights, units: Units): { link: Link; residuals: Matrix } {
  const all = features(z, units);
  const total = totalWeight(z.rows, weights);
  const ridge = range(all.cols).map((j) => total * (j < units.biases.length ? 1e-5 : 1e-13));
  const factor = cholesky(gram(all, { weights }), ridge);
  if (!factor) throw new RangeError("fitLink: the features are not finite");
  const crossed = transposeMultiply(weighRows(targets, weights), all);
  const coefficients = fromRows(rowsOf(crossed).map((values) => choleskySolve(factor, values)));
  return { link: { ...units, coefficients }, residuals: residualsFrom(all, targets, coefficients) };
}

/** For each row, the sum over targets of residual x gradient; and the sum over rows of the gradients' squares. */
export function linkScores(
  z: Matrix,
  targets: Matrix,
  weights: Weights,
  link: Link,
): { scores: Matrix; curvature: Matrix } {
  const all = features(z, link);
  const residuals = residualsFrom(all, targets, link.coefficients);
  const units = link.biases.length;
  for (let at = 0; at < all.data.length; at++) all.data[at] = +(all.data[at] > 0);
  const scores = matrix(z.rows, z.cols);
  const curvature = matrix(z.cols, z.cols);
  rowsOf(link.coefficients).forEach((coefficients, target) => {
    // The last feature is 1 everywhere, so it carries the linear part's gradient.
    const slopes = matrix(all.cols, z.cols);
    for (let unit = 0; unit < units; unit++) addScaled(row(slopes, unit), row(link.slopes, unit), coefficients[unit]);
    row(slopes, all.cols - 1).set(coefficients.subarray(units, units + z.cols));
    const gradients = multiply(all, slopes);
    addScaled(curvature.data, gram(gradients, { weights }).data);
    addScaled(scores.data, weighRows(gradients, column(residuals, target)).data);
  });
  return { scores: weighRows(scores, weights), curvature };
}
