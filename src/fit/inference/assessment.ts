/** How well a link's heads predict the responses. */

import type { Fitted } from "../../families/family.ts";
import {
  conditionalMeans,
  familyOf,
  fittedResponses,
  isForClasses,
  type Law,
  type SavedLaw,
} from "../../families/law.ts";
import { type Matrix, row } from "../../numeric/matrix.ts";
import { mean, totalWeight, variance } from "../../numeric/statistics.ts";
import { range } from "../../numeric/vector.ts";
import type { Block } from "../../table/encode/block.ts";

export interface Assessment {
  readonly laws: SavedLaw[];
  /** The mean over responses. */
  readonly r2: number;
  /** The mean over responses that are classes, if any are. */
  readonly accuracy: number | undefined;
}

function explained(law: SavedLaw, { y, weights }: Fitted, means: Matrix, optimism: number): number {
  let error = 0;
  let total = 0;
  for (let c = 0; c < means.rows; c++) {
    const target = isForClasses(law) ? y.map((label) => Number(label === c)) : y;
    error += mean(
      row(means, c).map((value, i) => (value - target[i]) ** 2),
      weights,
    );
    total += variance(target, weights);
  }
  return Math.max(-1e6, 1 - (optimism * error) / total);
}

function accuracyOf({ y, weights }: Fitted, means: Matrix): number {
  const isRight = (label: number, i: number): boolean =>
    range(means.rows).every((c) => c === label || means.data[c * y.length + i] < means.data[label * y.length + i]);
  return mean(
    y.map((label, i) => Number(isRight(label, i))),
    weights,
  );
}

/** Scores these heads. If they were fitted on the same rows, `freedom` parameters' worth of optimism is taken out. */
export function assess(block: Block, laws: readonly Law[], heads: Matrix, freedom: number): Assessment {
  const spent = Math.min(0.9, freedom / laws.length / totalWeight(block.x.rows, block.weights));
  const optimism = 1 / (1 - spent) ** 2;
  const scores = fittedResponses(laws, block, heads).map((fitted, i) => {
    const law = familyOf(laws[i]).saved(laws[i], fitted, Math.sqrt(optimism));
    const means = conditionalMeans(law, fitted.heads);
    const accuracy = isForClasses(law) ? accuracyOf(fitted, means) : undefined;
    return { laws: [law], r2: explained(law, fitted, means, optimism), accuracy };
  });
  return pooled(scores);
}

/** One assessment from that of each response. */
export function pooled(scores: readonly Assessment[]): Assessment {
  const accuracies = scores.flatMap(({ accuracy }) => accuracy ?? []);
  return {
    laws: scores.flatMap(({ laws }) => laws),
    r2: mean(scores.map(({ r2 }) => r2)),
    accuracy: accuracies.length > 0 ? mean(accuracies) : undefined,
  };
}
