/** The responses as the full model regresses on them: numbers, their logarithms or class indicators, standardised. */
import { column, fromRows, type Matrix, rowsOf, transpose } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { mean, quantiles, variance } from "../../numeric/statistics.ts";
import { range, sum } from "../../numeric/vector.ts";
import type { Block } from "../../table/encode/block.ts";
import type { Response } from "../../table/encode/schema.ts";

/** A response's outputs are (value - shift) / unit. */
export interface TargetScale {
  /** Null for a number. */
  readonly classes: number | null;
  /** The least value to take the logarithm of; null for none. */
  readonly logFloor: number | null;
  readonly shifts: readonly number[];
  readonly unit: number;
}

export interface Targets {
  readonly scales: readonly TargetScale[];
  /** rows x outputs. */
  readonly values: Matrix;
  /** The number of outputs, less one for each set of indicators, since those sum to 1. */
  readonly independent: number;
  /** The least variance that the noise may be given. */
  readonly leastNoise: number;
}

/** No smooth function matches indicators exactly, and trying to makes it rough. */
const LEAST_LABEL_NOISE = 0.01;
/** Chasing an exact relation any further only costs time. */
const LEAST_NUMBER_NOISE = 1e-9;

/** A number as it is, or each class's indicator: outputs x rows. */
export function outputsOf(y: Float64Array, classes: number | null): Matrix {
  return fromRows(classes === null ? [y] : range(classes).map((c) => y.map((label) => Number(label === c))), y.length);
}

function unscaled(y: Float64Array, { classes, logFloor }: Pick<TargetScale, "classes" | "logFloor">): Float64Array[] {
  return rowsOf(outputsOf(logFloor === null ? y : y.map((value) => log(Math.max(logFloor, value))), classes));
}

export function scaledTargets(y: Matrix, scales: readonly TargetScale[]): Matrix {
  const outputs = scales.flatMap((own, r) =>
    unscaled(column(y, r), own).map((values, c) => values.map((value) => (value - own.shifts[c]) / own.unit)),
  );
  return transpose(fromRows(outputs));
}

export function targetsFor(rows: Block, responses: readonly Response[], logarithmic: readonly boolean[]): Targets {
  const scales = responses.map((response, r): TargetScale => {
    const y = column(rows.y, r);
    const form = { classes: response.classes?.length ?? null, logFloor: logarithmic[r] ? quantiles(y, [0])[0] : null };
    const outputs = unscaled(y, form);
    const unit = Math.sqrt(mean(outputs.map((values) => variance(values, rows.weights)))) || 1;
    return { ...form, shifts: outputs.map((values) => mean(values, rows.weights)), unit };
  });
  return {
    scales,
    values: scaledTargets(rows.y, scales),
    independent: sum(scales.map(({ classes }) => (classes ?? 2) - 1)),
    leastNoise: scales.some(({ classes }) => classes) ? LEAST_LABEL_NOISE : LEAST_NUMBER_NOISE,
  };
}
