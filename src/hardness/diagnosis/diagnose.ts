import { departuresFromNormal } from "../../gaussian/normality.ts";
import { InputError, listNames, requireInteger } from "../../numeric/errors.ts";
import { counted } from "../../numeric/format.ts";
import { fromRows, type Matrix, rowRange, toRows } from "../../numeric/matrix.ts";
import { multiplyTransposed } from "../../numeric/products.ts";
import { type Data, type Dataset, datasetInMemory, toDataset } from "../../passes/dataset.ts";
import { finishedResult } from "../../passes/result.ts";
import { Task, type TaskOptions } from "../../passes/task.ts";
import { fit } from "../../ridge/fit.ts";
import { sampleOf, standardisedWeights } from "../../ridge/sample.ts";
import type { Block } from "../../table/block.ts";
import type { Response, Schema } from "../../table/schema.ts";
import type { TableOptions } from "../../table/table.ts";
import { MOST_DIRECTIONS, type Projected } from "./basis.ts";
import { heldOutCoordinates, standardised } from "./coordinates.ts";
import { implicationsOf } from "./implications.ts";
import { generativeOrder, labelPValues, ordersShown } from "./label-orders.ts";
import type { DiagnoseResult } from "./result.ts";
import { hermiteSpectrum, leadingOrder } from "./spectrum.ts";
import { suggestTransform } from "./transform.ts";

export interface DiagnoseOptions extends TableOptions, TaskOptions {
  /** The number of directions, at most 6. By default the data decides. */
  readonly dims?: number;
}

type Exponents = Pick<DiagnoseResult, "informationExponent" | "generativeExponent" | "spectrum" | "transform">;

const UNDETERMINED: Exponents = { informationExponent: null, generativeExponent: null, spectrum: [], transform: null };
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

function exponentsOf(rows: Projected): Exponents {
  const spectrum = hermiteSpectrum(rows);
  const information = leadingOrder(spectrum);
  // Every function of two values is a line through them.
  if (new Set(rows.y).size === 2) {
    return { informationExponent: information, generativeExponent: information, spectrum, transform: null };
  }
  const pValues = labelPValues(rows);
  const generative = generativeOrder(pValues, spectrum, rows.z.cols);
  const [lowest = Infinity] = ordersShown(pValues, spectrum);
  const toBeat = information ?? Infinity;
  const transform = lowest < toBeat ? suggestTransform(rows, lowest, toBeat) : null;
  return { informationExponent: information, generativeExponent: generative, spectrum, transform };
}

function normalityWarnings(block: Block, z: Matrix, columns: readonly string[]): string[] {
  const far = (values: Matrix, name: (j: number) => string): string[] =>
    departuresFromNormal(values, block.weights).flatMap((phrase, j) => (phrase ? `${name(j)} has ${phrase}` : []));
  const found = [...far(block.x, (j) => `"${columns[j]}"`), ...far(z, (j) => `direction ${j + 1}`)];
  if (found.length === 0) return [];
  const more = found.length > 3 ? `, and ${found.length - 3} more are far from normal` : "";
  return [
    `The inputs are not Gaussian, so the exponents may not predict how training goes: ${found.slice(0, 3).join(", ")}${more}.`,
  ];
}

function part({ schema, reading }: Dataset, block: Block): Dataset {
  return datasetInMemory({ schema, reading: { ...reading, rows: block.x.rows }, block });
}

/** Tells whether gradient descent will stall on this table, and what would help. */
export async function diagnose(data: Data, options: DiagnoseOptions = {}): Promise<DiagnoseResult> {
  if (options.dims !== undefined) requireInteger("dims", options.dims, 1, MOST_DIRECTIONS);
  options.signal?.throwIfAborted();
  const dataset = toDataset(data, options);
  const { columns } = dataset.schema;
  const response = singleResponse(dataset.schema);
  const task = new Task(options);
  const { dims, seed, threads, signal, onProgress } = options;
  const found = await fit(dataset, { dims, seed, threads, signal, onProgress });
  const directions = fromRows(found.directions.slice(0, MOST_DIRECTIONS), columns.length);
  const dimension = directions.rows;

  const { block, deviations, isWhole } = sampleOf(dataset);
  const { rows } = block.x;
  const z = standardised(multiplyTransposed(block.x, standardisedWeights(directions, deviations)), block.weights);
  const warnings = [...found.warnings];
  let exponents = UNDETERMINED;
  if (dimension > 0) {
    const stage = "Testing the directions on held-out rows";
    const again = { dims: dimension, seed, threads, signal, onProgress: () => onProgress?.({ stage }) };
    const refit = async (rest: Block): Promise<Matrix> =>
      fromRows((await fit(part(dataset, rest), again)).directions, columns.length);
    const heldOut = rows >= LEAST_ROWS ? await heldOutCoordinates(block, z, refit) : null;
    task.begin("Measuring the spectrum");
    await task.checkpoint();
    if (heldOut) exponents = exponentsOf({ z: heldOut, y: block.y.data, weights: block.weights });
    else warnings.push(`${counted(rows, "distinct row")} cannot both find the directions and test them.`);
  }
  if (found.dimension > dimension) {
    warnings.push(`Only the strongest ${dimension} of ${found.dimension} directions were diagnosed.`);
  }
  const farFromNormal = normalityWarnings(block, z, columns);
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
      implications: implicationsOf({ dimension, ...exponents }, deviations.filter((deviation) => deviation > 0).length),
      reading: { ...reading, notes: [...reading.notes, ...sampled] },
      warnings: [...warnings, ...farFromNormal],
    },
    { sample: { z: toRows(rowRange(z, 0, plotted)), y: Array.from(block.y.data.subarray(0, plotted)) } },
  );
}
