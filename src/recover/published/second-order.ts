/** The span of the neurons, from M = E[y (z z' - I)] = sqrt(2) c_2 (the sum of a_i w_i w_i'). */
import type { Activation } from "../../gaussian/activations.ts";
import { hermiteCoefficients } from "../../gaussian/coefficients.ts";
import { departuresFromNormal } from "../../gaussian/normality.ts";
import { secondMomentMatrix, withoutLinearPart } from "../../gaussian/stein.ts";
import { symmetricEigen } from "../../numeric/eigen.ts";
import { InputError } from "../../numeric/errors.ts";
import { counted } from "../../numeric/format.ts";
import { addToDiagonal, type Matrix, row, rowRange } from "../../numeric/matrix.ts";
import { gram } from "../../numeric/products.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { dot, norm, sum } from "../../numeric/vector.ts";
import type { PublishedProblem, WeightedRows } from "./problem.ts";

/** c_order, or exactly 0 if it is lost in rounding. */
export function coefficient(activation: Activation, order: number): number {
  const series = hermiteCoefficients(activation, 8);
  return Math.abs(series[order]) > 1e-9 * norm(series) ? series[order] : 0;
}

export function requireCoefficient(method: string, activation: Activation, order: number): number {
  const value = coefficient(activation, order);
  if (value !== 0) return value;
  throw new InputError(
    `${method} needs an activation whose Hermite coefficient c_${order} is not 0, but ${activation.name} has ` +
      `c_${order} = 0; use the method auto`,
  );
}

/** The eigenvalue that noise alone seldom reaches: the semicircle's edge, with a margin that matters for few inputs. */
function noiseLevel({ z, y, weights }: WeightedRows): number {
  const total = totalWeight(z.rows, weights);
  const squares = y.map((value, i) => (((weights ? weights[i] : 1) * value) / total) ** 2);
  const spread = gram(z, {
    weights: squares.map((square, i) => square * (dot(row(z, i), row(z, i)) - 2)),
    precision: "single",
  });
  addToDiagonal(spread, sum(squares));
  return (2 + 2.2 / Math.sqrt(z.cols)) * Math.sqrt(Math.max(0, symmetricEigen(spread).values[0]));
}

export interface SecondOrderSpan {
  /** Orthonormal rows: as many as the width, if that is given and is at most the number of inputs. */
  readonly axes: Matrix;
  /** Of M along the axes, by falling magnitude. */
  readonly eigenvalues: Float64Array;
  /** How many eigenvalues of M stand clear of the noise. */
  readonly clear: number;
  /** True if those have both signs. */
  readonly mixed: boolean;
}

export function secondOrderSpan({ z, y, weights }: WeightedRows, width?: number): SecondOrderSpan {
  const rest = withoutLinearPart(z, y, weights);
  const { values, vectors } = symmetricEigen(secondMomentMatrix(z, rest, weights), "magnitude");
  const level = Math.max(1e-9, noiseLevel({ z, y: rest, weights }));
  const clear = values.filter((value) => Math.abs(value) > level);
  const count = Math.min(z.cols, width ?? clear.length);
  return {
    axes: rowRange(vectors, 0, count),
    eigenvalues: values.slice(0, count),
    clear: clear.length,
    mixed: clear.some((value) => value * clear[0] < 0),
  };
}

export function requireOneSign(method: string, { mixed }: SecondOrderSpan): void {
  if (!mixed) return;
  throw new InputError(
    `${method} needs Gaussian inputs and output weights of one sign, but E[y (x x' - I)] has clear eigenvalues of ` +
      "both signs; use the method auto",
  );
}

export function spanWarnings(method: string, { z, weights }: PublishedProblem, span: SecondOrderSpan): string[] {
  const warnings: string[] = [];
  const departure = departuresFromNormal(z, weights).find((phrase) => phrase !== null);
  if (departure)
    warnings.push(`${method} assumes Gaussian inputs, but one has ${departure}, so its directions are biased.`);
  if (span.clear === 0 || span.clear !== span.axes.rows) {
    const cause =
      span.clear > span.axes.rows
        ? "The width is too small."
        : "Neurons may be too weak for this many rows, or may cancel.";
    warnings.push(`The second moments show ${counted(span.clear, "direction")} clear of the noise. ${cause}`);
  }
  return warnings;
}
