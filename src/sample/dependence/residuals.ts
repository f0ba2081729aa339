/** What a model leaves unexplained, in a form that a few outliers cannot distort. */
import { column, fromRows, type Matrix, row, rowsOf } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { midRanks, quantiles } from "../../numeric/statistics.ts";
import { orthonormalise, projectOff } from "../../numeric/subspace.ts";
import type { Response } from "../../table/encode/schema.ts";

/** In deviance, beyond Akaike's allowance. */
const CLEAR_MARGIN = 6;
const TAIL = 0.02;

/** One number for each row: a response, or a class's indicator. */
export interface Outcome {
  /** About its mean. */
  readonly total: Float64Array;
  /** About its regression on the model's predictions. */
  readonly residuals: Float64Array;
}

/** A response that is rarely off its usual value has nothing else to show, and is left as it is. */
function winsorised(values: Float64Array): Float64Array {
  const [low, high] = quantiles(values, [TAIL, 1 - TAIL]);
  return high > low ? values.map((value) => Math.max(low, Math.min(high, value))) : values;
}

function lessRegression(values: Float64Array, predictors: readonly Float64Array[]): Float64Array {
  const ones = new Float64Array(values.length).fill(1);
  return projectOff(values.slice(), rowsOf(orthonormalise(fromRows([ones, ...predictors]), 1e-8)));
}

export function outcomeOf(values: Float64Array, predicted?: Float64Array): Outcome {
  const target = winsorised(values);
  const total = lessRegression(target, []);
  if (!predicted?.every(Number.isFinite)) return { total, residuals: total };
  return { total, residuals: lessRegression(target, [winsorised(predicted), midRanks(predicted)]) };
}

/** For each response, its outcomes. `means` has each response's predicted mean, or a row for each of its classes. */
export function outcomesOf(y: Matrix, responses: readonly Response[], means?: readonly Matrix[]): Outcome[][] {
  return responses.map(({ classes }, q) => {
    const values = column(y, q);
    const targets = classes?.map((_, c) => values.map((value) => Number(value === c))) ?? [values];
    return targets.map((target, k) => outcomeOf(target, means && row(means[q], k)));
  });
}

/** The totals of some outcomes, and their residuals. */
export function bothParts(outcomes: readonly Outcome[]): Float64Array[][] {
  return [outcomes.map(({ total }) => total), outcomes.map(({ residuals }) => residuals)];
}

/** What a model explains of the differences within groups, or from step to step. Dependence alone explains none. */
export interface LocalFit {
  readonly share: number;
  /** The deviance saved, beyond what the model's degrees of freedom could save by chance. Both are 0 if that is nothing. */
  readonly gain: number;
}

/** Of a model that leaves this `ratio` of a sum of `count` squares. */
export function localFit(ratio: number, count: number, freedom: number): LocalFit {
  const gain = -count * log(ratio) - 2 * freedom - CLEAR_MARGIN;
  return gain > 0 ? { share: 1 - ratio, gain } : { share: 0, gain: 0 };
}
