/** The designed objectives of Ge, Lee and Ma (2018), on packed moments. */
import { copyOf, type Matrix, matrix, row, rowsOf } from "../../numeric/matrix.ts";
import { combineRows, multiplyTransposed } from "../../numeric/products.ts";
import { addScaled, dot, norm, normalise, scale } from "../../numeric/vector.ts";
import { addPackedProduct, type EvenMoments, pairProducts } from "./even-moments.ts";

export interface Design {
  /** The sign of c_4 times that of the output weights. */
  readonly sign: number;
  readonly mu: number;
  readonly lambda: number;
  /** The packed matrix that measures the rows' lengths, or null for the identity. */
  readonly metric: Float64Array | null;
}

/**
 * G = sign (the sum over j ≠ k of T(b_j, b_j, b_k, b_k), less mu / 12 times that over j = k)
 * + lambda (the sum of (|b_j|² - 1)²). The first part pushes the rows apart and the second holds their lengths.
 */
export function designedValue(
  { fourth }: EvenMoments,
  { sign, mu, lambda, metric }: Design,
  b: Matrix,
): { value: number; gradient: Matrix } {
  const pairs = pairProducts(b);
  const images = multiplyTransposed(pairs, fourth);
  const total = combineRows(images, new Float64Array(b.rows).fill(1));
  const gradient = matrix(b.rows, b.cols);
  let value = 0;
  rowsOf(b).forEach((vector, j) => {
    const others = addScaled(total.slice(), row(images, j), -1 - mu / 12);
    const excess = (metric ? dot(metric, row(pairs, j)) : dot(vector, vector)) - 1;
    value += sign * dot(others, row(pairs, j)) + lambda * excess * excess;
    addPackedProduct(row(gradient, j), others, vector, 4 * sign);
    if (metric) addPackedProduct(row(gradient, j), metric, vector, 4 * lambda * excess);
    else addScaled(row(gradient, j), vector, 4 * lambda * excess);
  });
  return { value, gradient };
}

/**
 * The parts of orders 2 and 4 of the risk of a student whose rows are scaled to unit length,
 * c_2² f_2 + c_4² f_4, with its gradient in the unscaled rows and in the outputs.
 */
export function truncatedValue(
  { second, fourth }: EvenMoments,
  [c2, c4]: readonly number[],
  b: Matrix,
  outputs: Float64Array,
): { value: number; gradient: Matrix; outputGradient: Float64Array } {
  const units = copyOf(b);
  const axes = rowsOf(units).map(normalise);
  const pairs = pairProducts(units);
  const images = multiplyTransposed(pairs, fourth);
  const gradient = matrix(b.rows, b.cols);
  const outputGradient = new Float64Array(b.rows);
  const [secondShare, fourthShare] = [c2 / Math.SQRT2, c4 / Math.sqrt(24)];
  let value = dot(second, second) / 2 + dot(fourth.data, fourth.data) / 24;
  axes.forEach((axis, j) => {
    const slope = row(gradient, j);
    const withTeacher = secondShare * dot(second, row(pairs, j)) + fourthShare * dot(row(images, j), row(pairs, j));
    addPackedProduct(slope, second, axis, -2 * secondShare);
    addPackedProduct(slope, row(images, j), axis, -4 * fourthShare);
    let withStudent = 0;
    axes.forEach((other, k) => {
      const cosine = dot(axis, other);
      const quartic = (c4 * cosine) ** 2;
      withStudent += outputs[k] * cosine * cosine * (c2 * c2 + quartic);
      addScaled(slope, other, outputs[k] * cosine * (2 * c2 * c2 + 4 * quartic));
    });
    value += outputs[j] * (withStudent - 2 * withTeacher);
    outputGradient[j] = 2 * (withStudent - withTeacher);
    scale(addScaled(slope, axis, -dot(slope, axis)), (2 * outputs[j]) / (norm(row(b, j)) || 1));
  });
  return { value, gradient, outputGradient };
}
