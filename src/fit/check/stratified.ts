/** Folds that keep the classes' shares. Otherwise a fold's most common class is the other rows' rarest. */

import { column, matrix, sideBySide } from "../../numeric/matrix.ts";
import { range, sum } from "../../numeric/vector.ts";
import { type Fold, foldsOf } from "../../sample/folds.ts";
import { type Block, type RowExtras, weightsOf } from "../../table/encode/block.ts";

export function stratifiedFolds(rows: Block, response: number, count: number): Fold[] {
  if (rows.extras?.group || rows.extras?.time) return foldsOf(rows, count);
  const labels = column(rows.y, response);
  const folds = Math.min(count, labels.length);
  const places = new Int32Array(labels.length);
  let dealt = 0;
  for (const label of new Set(labels)) {
    const own = range(labels.length).filter((i) => labels[i] === label);
    // Each class takes its turn in the deal, and then its rows go to those folds in runs.
    const turns = own.map(() => dealt++ % folds).sort((a, b) => a - b);
    for (const [k, i] of own.entries()) places[i] = turns[k];
  }
  const all = range(labels.length);
  return range(folds).map((fold) => ({
    train: all.filter((i) => places[i] !== fold),
    test: all.filter((i) => places[i] === fold),
  }));
}

/** The rows of each block in turn. An extra that some block lacks is NaN there. */
export function joinBlocks(blocks: readonly Block[]): Block {
  const vector = (part: (block: Block) => Float64Array): Float64Array =>
    sideBySide(blocks.map(part).map((values) => matrix(1, values.length, values))).data;
  const rows = sum(blocks.map(({ x }) => x.rows));
  const [x, y] = (["x", "y"] as const).map((side) =>
    matrix(
      rows,
      blocks[0][side].cols,
      vector((block) => block[side].data),
    ),
  );
  const names = Object.keys(blocks[0].extras ?? {}) as (keyof RowExtras)[];
  const extras = names.map((name) => [
    name,
    vector((block) => block.extras?.[name] ?? new Float64Array(block.x.rows).fill(Number.NaN)),
  ]);
  return { x, y, weights: vector(weightsOf), extras: Object.fromEntries(extras) };
}
