/** Folds that keep the classes' shares. Otherwise a fold's most common class is the other rows' rarest. */

import { column } from "../../numeric/matrix.ts";
import { range } from "../../numeric/vector.ts";
import { type Fold, foldsOf } from "../../sample/folds.ts";
import type { Block } from "../../table/encode/block.ts";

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
