/** The directions to diagnose, and a way to find them again without some of the rows. */
import { effectiveRows } from "../../gaussian/normality.ts";
import { partsOf } from "../../model/link.ts";
import { conventionalDirections } from "../../numeric/directions.ts";
import { requireInteger } from "../../numeric/errors.ts";
import { fromRows, type Matrix } from "../../numeric/matrix.ts";
import { DEFAULT_SEED, Random } from "../../numeric/random.ts";
import { range } from "../../numeric/vector.ts";
import { rankWarnings } from "../../numeric/whitening.ts";
import { type Dataset, datasetInMemory } from "../../passes/dataset.ts";
import { Task, type TaskOptions } from "../../passes/task.ts";
import { designOf, toColumns } from "../../ridge/design.ts";
import { fit } from "../../ridge/fit.ts";
import { principalDirections } from "../../ridge/inference/axes.ts";
import { assessInSample } from "../../ridge/inference/validation.ts";
import { perDeviation, type Sample } from "../../ridge/sample.ts";
import { finishOnAllRows } from "../../ridge/training/all-rows.ts";
import { type Effort, optimise } from "../../ridge/training/optimise.ts";
import { selectBlockRows } from "../../table/block.ts";
import { fenceWarnings } from "../../table/fences.ts";
import { MOST_DIRECTIONS } from "./basis.ts";
import type { Refit } from "./coordinates.ts";
import { firstRows, quickSearch } from "./quick-search.ts";

export interface Found {
  /** In the table's own units, strongest first. */
  readonly directions: Matrix;
  readonly warnings: readonly string[];
  /** Null if the rows are so many that none has swayed the directions. */
  readonly refit: Refit | null;
}

type SearchOptions = TaskOptions & { readonly dims?: number };

/** Past this many columns, even whitening them is better left to `fit`, which knows its own limits. */
const MOST_QUICK_COLUMNS = 600;
/** With fewer, a good start is a matter of luck, and leaving columns out may pay. */
const LEAST_ROWS_PER_COLUMN = 15;
const POLISH: Effort = { rounds: 1, tolerance: 0, fixed: true };
const REFIT: Effort = { rounds: 2, tolerance: 0, fixed: true };

/** Fitting p weights to n rows biases a term by about p / n at most. Here that is under half of its error, 1 / √n. */
function areRowsAmple(directions: Matrix, { block }: Sample): boolean {
  return (2 * directions.data.length) ** 2 < effectiveRows(block.x.rows, block.weights);
}

async function findQuickly(dataset: Dataset, sample: Sample, options: SearchOptions): Promise<Found | null> {
  const { dims, seed = DEFAULT_SEED } = options;
  const { block, deviations } = sample;
  const { columns, responses } = dataset.schema;
  const [varying, constant] = [true, false].map((varies) =>
    range(columns.length).filter((j) => deviations[j] > 0 === varies),
  );
  if (varying.length === 0 || varying.length > Math.min(MOST_QUICK_COLUMNS, block.x.rows / LEAST_ROWS_PER_COLUMN))
    return null;
  const design = designOf(block, varying, new Task(options));
  const rough = await quickSearch(design, {
    response: responses[0],
    dims,
    random: new Random(requireInteger("seed", seed, 0)),
  });
  if (!rough) return null;
  design.task.begin("Refining the directions");
  const candidate = await optimise(design, rough, POLISH);
  const held = { design, candidate, coverage: 1, leftOut: sample.leftOut };
  const finished = sample.isWhole ? held : await finishOnAllRows(dataset, sample, held);
  const { laws } = assessInSample(firstRows(design, 1000), finished.candidate);
  const axes = toColumns(design, principalDirections(finished, laws).directions);
  // Every direction has won clearly, so other rows would lead to the same optimum, and a refit may start from it.
  const refit: Refit = async (training) => {
    const { link } = await optimise({ ...design, block: selectBlockRows(design.block, training) }, candidate, REFIT);
    return toColumns(design, partsOf(link).directions);
  };
  return {
    directions: conventionalDirections(perDeviation(axes, deviations), deviations),
    warnings: [
      ...dataset.reading.warnings,
      ...rankWarnings({ constant, collinear: design.collinear }, columns),
      ...fenceWarnings(finished.leftOut),
    ],
    refit: areRowsAmple(axes, sample) ? null : refit,
  };
}

async function findThoroughly(dataset: Dataset, sample: Sample, options: SearchOptions): Promise<Found> {
  const { schema, reading } = dataset;
  const { dims, seed, threads, signal, onProgress } = options;
  const found = await fit(dataset, { dims, seed, threads, signal, onProgress });
  const directions = fromRows(found.directions.slice(0, MOST_DIRECTIONS), schema.columns.length);
  const stage = "Testing the directions on held-out rows";
  const again = { dims: directions.rows, seed, threads, signal, onProgress: () => onProgress?.({ stage }) };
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

export async function findDirections(dataset: Dataset, sample: Sample, options: SearchOptions): Promise<Found> {
  return (await findQuickly(dataset, sample, options)) ?? findThoroughly(dataset, sample, options);
}
