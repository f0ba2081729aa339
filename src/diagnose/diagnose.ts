import { departuresFromNormal } from "../gaussian/normality.ts";
import { InputError, listNames } from "../numeric/errors.ts";
import { counted } from "../numeric/format.ts";
import { type Matrix, rowRange, toRows } from "../numeric/matrix.ts";
import { multiplyTransposed } from "../numeric/products.ts";
import { type Data, toDataset } from "../passes/dataset.ts";
import { finishedResult } from "../passes/result.ts";
import { Task } from "../passes/task.ts";
import { type Sample, sampleOf, standardisedWeights } from "../sample/sample.ts";
import type { Response, Schema } from "../table/encode/schema.ts";
import { productDirections, significantProduct } from "./column-products.ts";
import { heldOutCoordinates, standardised } from "./coordinates.ts";
import { type Found, findDirections } from "./directions.ts";
import { type Exponents, exponentsOf, UNDETERMINED } from "./exponents.ts";
import { implicationsOf } from "./implications.ts";
import { type Departures, normalityWarnings, restsOnNonNormalColumns } from "./inputs.ts";
import type { DiagnoseOptions } from "./options.ts";
import type { DiagnoseResult } from "./result.ts";

/** The tests rest on normal approximations, which fewer rows do not support. */
const LEAST_ROWS = 50;
const PLOTTED_ROWS = 3000;

function singleResponse({ responses }: Schema): Response {
  const [response] = responses;
  if (responses.length > 1) {
    throw new InputError(`diagnose takes one response at a time, got ${listNames(responses.map(({ name }) => name))}`);
  }
  if (response.classes && response.classes.length > 2) {
    throw new InputError(
      `diagnose needs a response that is a number or has two classes, but "${response.name}" has ` +
        `${response.classes.length}; make a column that marks one class against the rest`,
    );
  }
  return response;
}

interface Study {
  readonly sample: Sample;
  readonly columns: readonly string[];
  readonly departures: Departures;
  readonly task: Task;
}

interface Measured {
  readonly directions: Matrix;
  /** Each row's standardised coordinates on them. */
  readonly z: Matrix;
  readonly exponents: Exponents;
  readonly warnings: readonly string[];
}

async function measure({ sample, departures, task }: Study, { directions, refit, warnings }: Found): Promise<Measured> {
  const { block, deviations } = sample;
  const { rows } = block.x;
  const onColumns = standardisedWeights(directions, deviations);
  const z = standardised(multiplyTransposed(block.x, onColumns), block.weights);
  const unmeasured = { directions, z, exponents: UNDETERMINED, warnings };
  if (directions.rows === 0) return unmeasured;
  const heldOut = rows < LEAST_ROWS ? null : refit ? await heldOutCoordinates(block, z, refit) : z;
  if (!heldOut) {
    const tooFew = `${counted(rows, "distinct row")} cannot both find the directions and test them.`;
    return { ...unmeasured, warnings: [...warnings, tooFew] };
  }
  task.begin("Measuring the spectrum");
  await task.checkpoint();
  const isNotNormal = restsOnNonNormalColumns(onColumns, departures);
  return {
    ...unmeasured,
    exponents: exponentsOf({ z: heldOut, y: block.y.data, weights: block.weights, isNotNormal }),
  };
}

/** The measurement along a product of columns, if one settles the exponent that `first` has left open. */
async function measureProduct(study: Study, first: Measured): Promise<Measured | null> {
  const { sample, columns, task } = study;
  task.begin("Trying products of columns");
  const support = await significantProduct(sample.block, task);
  if (!support || first.exponents.spectrum.some(({ order, significant }) => significant && order < support.length))
    return null;
  const names = listNames(support.map((j) => columns[j]));
  const warnings = [
    ...first.warnings,
    `The directions come from the product of ${names}, which fit may miss. Other columns may matter too.`,
  ];
  const second = await measure(study, { directions: productDirections(sample, support), refit: null, warnings });
  if (second.exponents.informationExponent !== support.length) return null;
  // A low order that a function of y has shown along the first directions is there all the same.
  const { generativeExponent, transform } = first.exponents;
  const keepsFirst =
    second.exponents.generativeExponent === null &&
    transform !== null &&
    transform.informationExponent < support.length;
  return keepsFirst ? { ...second, exponents: { ...second.exponents, generativeExponent, transform } } : second;
}

/** Tells whether gradient descent will stall on this table, and what would help. `options` have been checked. */
export async function diagnose(data: Data, options: DiagnoseOptions = {}): Promise<DiagnoseResult> {
  options.signal?.throwIfAborted();
  const dataset = toDataset(data, options);
  const { columns } = dataset.schema;
  const response = singleResponse(dataset.schema);
  const sample = sampleOf(dataset);
  const { block, deviations, isWhole } = sample;
  const { rows } = block.x;
  const study = { sample, columns, departures: departuresFromNormal(block.x, block.weights), task: new Task(options) };
  const first = await measure(study, await findDirections(dataset, sample, options));
  const isOpen = first.exponents.informationExponent === null && options.dims === undefined;
  const { directions, z, exponents, warnings } = (isOpen && (await measureProduct(study, first))) || first;
  const dimension = directions.rows;
  const farFromNormal = normalityWarnings(columns, study.departures, departuresFromNormal(z, block.weights));
  const { reading } = dataset;
  const sampled =
    isWhole || dimension === 0 ? [] : [`The spectrum comes from ${counted(rows, "row")} spread over the table.`];
  const plotted = Math.min(rows, PLOTTED_ROWS);
  return finishedResult(
    {
      dimension,
      ...exponents,
      columns,
      response,
      directions: toRows(directions),
      deviations: Array.from(deviations),
      gaussianInputs: farFromNormal.length === 0,
      implications: implicationsOf({ dimension, ...exponents }),
      reading: { ...reading, notes: [...reading.notes, ...sampled] },
      warnings: [...warnings, ...farFromNormal],
    },
    { sample: { z: toRows(rowRange(z, 0, plotted)), y: Array.from(block.y.data.subarray(0, plotted)) } },
  );
}
