/** The coordinates that a fit works in: whitened principal axes of some of the standardised columns. */

import { type Matrix, matrix, row, rowRange, selectColumns } from "../../numeric/matrix.ts";
import { gram, multiply, multiplyTransposed } from "../../numeric/products.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { normalise, range, scale } from "../../numeric/vector.ts";
import { type PrincipalAxes, principalAxes } from "../../numeric/whitening.ts";
import type { Task } from "../../passes/task.ts";
import type { Block } from "../../table/encode/block.ts";
import { weightsOf } from "../../table/encode/block.ts";
import type { Problem } from "./candidate.ts";

export interface Design extends Problem {
  /** The columns in use, among `width` in all. */
  readonly columns: readonly number[];
  readonly width: number;
  /** The coordinates are axes x, for x in the columns in use. */
  readonly axes: Matrix;
  readonly collinear: readonly number[];
}

/** Without more rows than columns, lesser axes add much work and nothing that the rows could determine. */
const MOST_WIDE_AXES = 300;

/** With more columns than rows, the same axes come from the rows' inner products. */
function wideAxes(block: Block): PrincipalAxes {
  const { rows, cols } = block.x;
  const weights = weightsOf(block);
  const total = totalWeight(rows, weights);
  const x = matrix(rows, cols, block.x.data.slice());
  for (let i = 0; i < rows; i++) scale(row(x, i), Math.sqrt(weights[i] / total));
  const dual = principalAxes(multiplyTransposed(x, x));
  const axes = multiply(rowRange(dual.axes, 0, Math.min(dual.axes.rows, MOST_WIDE_AXES)), x);
  for (let i = 0; i < axes.rows; i++) normalise(row(axes, i));
  return { variances: dual.variances.slice(0, axes.rows), axes, collinear: [] };
}

function tallAxes({ x, weights }: Block): PrincipalAxes {
  const correlation = gram(x, { weights });
  scale(correlation.data, 1 / totalWeight(x.rows, weights));
  return principalAxes(correlation);
}

export function designOf(standardised: Block, columns: readonly number[], task: Task): Design {
  const width = standardised.x.cols;
  const x = columns.length === width ? standardised.x : selectColumns(standardised.x, columns);
  const { variances, axes, collinear } = (x.cols >= x.rows ? wideAxes : tallAxes)({ ...standardised, x });
  for (let i = 0; i < axes.rows; i++) scale(row(axes, i), 1 / Math.sqrt(variances[i]));
  const block = { ...standardised, x: multiplyTransposed(x, axes) };
  return { block, spectrum: variances, task, columns, width, axes, collinear: collinear.map((j) => columns[j]) };
}

/** Directions as weights on every standardised column. */
export function toColumns({ axes, columns, width }: Design, directions: Matrix): Matrix {
  const used = multiply(directions, axes);
  if (columns.length === width) return used;
  const weights = matrix(used.rows, width);
  for (let i = 0; i < used.rows; i++) {
    for (let j = 0; j < columns.length; j++) weights.data[i * width + columns[j]] = used.data[i * used.cols + j];
  }
  return weights;
}

/** The adjoint of `toColumns`, which carries a gradient back. */
export function gradientInDesign({ axes, columns }: Design, gradient: Matrix): Matrix {
  return multiplyTransposed(selectColumns(gradient, columns), axes);
}

/** The directions with these weights on the columns in use. */
export function fromColumns(design: Design, weights: Matrix): Matrix {
  const directions = gradientInDesign(design, weights);
  return matrix(
    directions.rows,
    directions.cols,
    directions.data.map((value, i) => value * design.spectrum[i % directions.cols]),
  );
}

/** A design confined to the span of these weights on the standardised columns. */
export function designAlong(standardised: Block, weights: Matrix, task: Task): Design {
  const spanned = designOf(
    { ...standardised, x: multiplyTransposed(standardised.x, weights) },
    range(weights.rows),
    task,
  );
  const spectrum = spanned.spectrum.map(() => 1);
  return {
    ...spanned,
    spectrum,
    columns: range(weights.cols),
    width: weights.cols,
    axes: multiply(spanned.axes, weights),
    collinear: [],
  };
}
