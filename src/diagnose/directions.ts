/** The directions to diagnose, and a way to find them again without some of the rows. */

import { fit } from "../fit/fit.ts";
import { effectiveRows } from "../gaussian/normality.ts";
import { fromRows, type Matrix } from "../numeric/matrix.ts";
import { type Dataset, datasetInMemory } from "../passes/dataset.ts";
import type { TaskOptions } from "../passes/task.ts";
import type { Sample } from "../sample/sample.ts";
import { selectBlockRows } from "../table/encode/block.ts";
import { MOST_DIRECTIONS } from "./basis.ts";
import type { Refit } from "./coordinates.ts";

export interface Found {
  /** In the table's own units, strongest first. */
  readonly directions: Matrix;
  readonly warnings: readonly string[];
  /** Null if the rows are so many that none has swayed the directions. */
  readonly refit: Refit | null;
}

/** The diagnosis has held-out tests of its own, and is of the inputs as they are. */
const UNCHECKED = { quick: true, log: "none" } as const;

type SearchOptions = TaskOptions & { readonly dims?: number };

/** Fitting p weights to n rows biases a term by about p / n at most. Here that is under half of its error, 1 / √n. */
function areRowsAmple(directions: Matrix, { block }: Sample): boolean {
  return (2 * directions.data.length) ** 2 < effectiveRows(block.x.rows, block.weights);
}

export async function findDirections(dataset: Dataset, sample: Sample, options: SearchOptions): Promise<Found> {
  const { schema, reading } = dataset;
  const { dims, seed, threads, signal, onProgress } = options;
  const found = await fit(dataset, { ...UNCHECKED, dims, seed, threads, signal, onProgress });
  const directions = fromRows(found.directions.slice(0, MOST_DIRECTIONS), schema.columns.length);
  const stage = "Testing the directions on held-out rows";
  const again = {
    ...UNCHECKED,
    dims: directions.rows,
    seed,
    threads,
    signal,
    onProgress: () => onProgress?.({ stage }),
  };
  const refit: Refit = async (training) => {
    const block = selectBlockRows(sample.block, training);
    const part = datasetInMemory({ schema, reading: { ...reading, rows: block.x.rows }, block });
    return fromRows((await fit(part, again)).directions, schema.columns.length);
  };
  const cut = `Only the strongest ${directions.rows} of ${found.dimension} directions were diagnosed.`;
  return {
    directions,
    warnings: found.dimension > directions.rows ? [...found.warnings, cut] : found.warnings,
    // A direction that was asked for may be all noise, and then the bias is as large as the root of p / n.
    refit: dims === undefined && areRowsAmple(directions, sample) ? null : refit,
  };
}
