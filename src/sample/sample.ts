/** The rows that a fit holds in memory, in a form that depends on neither their order nor their units. */

import { InputError } from "../numeric/errors.ts";
import { column, type Matrix, matrix, row } from "../numeric/matrix.ts";
import { combineRows } from "../numeric/products.ts";
import { addScaled, range, scale, sum } from "../numeric/vector.ts";
import { isConstant } from "../numeric/whitening.ts";
import type { Dataset } from "../passes/dataset.ts";
import { type Block, thinBlock, weightsOf } from "../table/encode/block.ts";
import { beyondFences, type Fences, fencesOf, withinFences } from "./fences.ts";
import { worthOf } from "./repeats.ts";
import { shuffleAndMerge } from "./shuffle.ts";

export interface Sample {
  /** Standardised inputs in random order, with repeated rows merged. Any run of rows is a fair fold. */
  readonly block: Block;
  readonly centre: Float64Array;
  /** 0 for a constant column. */
  readonly deviations: Float64Array;
  readonly fences: Fences;
  /** The rows outside the fences, standardised and weighted like the rest, but neither merged nor shuffled. */
  readonly outliers: Block;
  /** Their number. */
  readonly leftOut: number;
  /** What a row's own weight is multiplied by, to count independent observations. */
  readonly weightScale: number;
  /** The part of that discount which is for responses that share their errors; otherwise 1. */
  readonly overlap: number;
  /** True if these are all of the table's rows. */
  readonly isWhole: boolean;
}

const MOST_CELLS = 3e6;
const MOST_ROWS = 60_000;
const ROWS_ALWAYS_HELD = 10_000;

function standardise(block: Block): { x: Matrix; centre: Float64Array; deviations: Float64Array } {
  const { rows, cols } = block.x;
  const shares = weightsOf(block).slice();
  scale(shares, 1 / sum(shares));
  // Measuring from the first row makes a constant column exactly zero, however many rows are summed.
  const first = row(block.x, 0);
  const x = matrix(rows, cols);
  const { data } = x;
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) data[i * cols + j] = block.x.data[i * cols + j] - first[j];
  }
  const offset = combineRows(x, shares);
  const squares = new Float64Array(cols);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) squares[j] += shares[i] * (data[i * cols + j] - offset[j]) ** 2;
  }
  const centre = addScaled(offset.slice(), first);
  const deviations = squares.map((square, j) => (isConstant(centre[j], Math.sqrt(square)) ? 0 : Math.sqrt(square)));
  const factors = deviations.map((deviation) => (deviation > 0 ? 1 / deviation : 0));
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) data[i * cols + j] = (data[i * cols + j] - offset[j]) * factors[j];
  }
  return { x, centre, deviations };
}

export function sampleOf({ sample, isWhole, schema }: Dataset, furthest?: number): Sample {
  const held = thinBlock(
    sample,
    Math.max(ROWS_ALWAYS_HELD, Math.min(MOST_ROWS, Math.floor(MOST_CELLS / sample.x.cols))),
  );
  const fences = fencesOf(held, furthest);
  const inside = withinFences(held, fences);
  const { x, centre, deviations } = standardise(inside);
  const worth = worthOf(inside);
  const merged = shuffleAndMerge({ ...inside, x }, worth);
  const flat = range(merged.y.cols).find((q) => column(merged.y, q).every((value) => value === merged.y.data[q]));
  if (flat !== undefined) {
    throw new InputError(
      `the response "${schema.responses[flat].name}" has one value on all of the ${inside.x.rows} rows that the fit can use`,
    );
  }
  const far = beyondFences(held, fences);
  const centred = far.x.data.map((value, at) => value - centre[at % centre.length]);
  const outliers = {
    ...far,
    x: perDeviation({ ...far.x, data: centred }, deviations),
    weights: weightsOf(far).map((weight) => weight / worth.unit),
  };
  return {
    block: merged,
    centre,
    deviations,
    fences,
    outliers,
    leftOut: far.x.rows,
    weightScale: 1 / worth.unit,
    overlap: 1,
    isWhole: isWhole && held.x.rows === sample.x.rows,
  };
}

/** Weights on standardised columns as weights in the table's own units, or a gradient the other way. */
export function perDeviation({ rows, cols, data }: Matrix, deviations: Float64Array): Matrix {
  return matrix(
    rows,
    cols,
    data.map((value, i) => (deviations[i % cols] > 0 ? value / deviations[i % cols] : 0)),
  );
}

/** Weights in the table's own units as weights on the standardised columns. */
export function standardisedWeights({ rows, cols, data }: Matrix, deviations: Float64Array): Matrix {
  return matrix(
    rows,
    cols,
    data.map((value, i) => value * deviations[i % cols]),
  );
}
