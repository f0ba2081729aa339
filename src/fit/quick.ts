/** The directions alone, of a table whose signal is plain, at a fraction of the default fit's cost. */

import { partsOf } from "../model/link.ts";
import type { Matrix } from "../numeric/matrix.ts";
import type { Random } from "../numeric/random.ts";
import type { Dataset } from "../passes/dataset.ts";
import type { Task } from "../passes/task.ts";
import type { Sample } from "../sample/sample.ts";
import { selectBlockRows } from "../table/encode/block.ts";
import { assessInSample } from "./inference/assessment.ts";
import { principalDirections } from "./inference/axes.ts";
import { refined } from "./objective/all-rows.ts";
import { designOf, toColumns } from "./objective/design.ts";
import { type Effort, optimise } from "./objective/optimise.ts";
import { greedySearch } from "./search/greedy.ts";
import { firstRows } from "./search/stages.ts";
import { inputWarnings, inTableUnits, varyingColumns } from "./table-terms.ts";

interface QuickOptions {
  readonly dims: number | undefined;
  readonly mostDims: number;
  readonly random: Random;
}

interface QuickFit {
  /** In the table's own units, strongest first. */
  readonly directions: Matrix;
  readonly warnings: readonly string[];
  /** The directions from only these rows of the sample, as weights on its standardised columns. */
  refit(rows: readonly number[]): Promise<Matrix>;
}

/** Past this many columns, even whitening them is better left to `fit`, which knows its own limits. */
const MOST_QUICK_COLUMNS = 600;
/** With fewer, a good start is a matter of luck, and leaving columns out may pay. */
const LEAST_ROWS_PER_COLUMN = 15;
const POLISH: Effort = { rounds: 1, tolerance: 0, fixed: true };
const REFIT: Effort = { rounds: 2, tolerance: 0, fixed: true };

/** Null if the table needs the full search. */
export async function fitQuickly(
  dataset: Dataset,
  sample: Sample,
  options: QuickOptions,
  task: Task,
): Promise<QuickFit | null> {
  const { schema } = dataset;
  const varying = varyingColumns(sample);
  const mostColumns = Math.min(MOST_QUICK_COLUMNS, sample.block.x.rows / LEAST_ROWS_PER_COLUMN);
  if (varying.length === 0 || varying.length > mostColumns) return null;
  const design = designOf(sample.block, varying, task);
  const rough = await greedySearch(design, { ...options, responses: schema.responses });
  if (!rough) return null;
  const found = await refined(dataset, sample, design, rough, POLISH);
  const { laws } = assessInSample(firstRows(design, 1000), found.candidate);
  return {
    directions: inTableUnits(design, principalDirections(found, laws).directions, sample),
    warnings: inputWarnings(schema, sample, design, found.leftOut),
    // Every direction has won clearly, so other rows would lead to the same optimum, and a refit may start from it.
    async refit(rows) {
      const { link } = await optimise(
        { ...design, block: selectBlockRows(design.block, rows) },
        found.candidate,
        REFIT,
      );
      return toColumns(design, partsOf(link).directions);
    },
  };
}
