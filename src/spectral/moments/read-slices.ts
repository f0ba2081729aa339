import { InputError } from "../../numeric/errors.ts";
import type { MomentSums } from "../../passes/moments.ts";
import { thinBlock } from "../../table/encode/block.ts";
import { inLeastPrecision } from "./precision.ts";
import { type Frame, frameOf, type Problem } from "./problem.ts";
import { type Slices, slicedMomentsPass, slicesOf } from "./slices.ts";
import { MOST_SLICED_RESPONSES, sliceResponses } from "./slicing.ts";

/** Of the doubles in all the slices' squares: 1 GiB. */
const MOST_CELLS = 2 ** 27;

/** No more slices than fit in 128 MiB, or in 32 MiB for a stream, which holds several partial sums at once. */
export function affordableSlices({ dataset }: Problem, wanted: number): number {
  return Math.min(wanted, Math.max(3, Math.floor(2 ** (dataset.isWhole ? 24 : 22) / dataset.sample.x.cols ** 2)));
}

/** The one pass of a sliced method. The slices come back in the table's own units. */
export async function readSlices(
  problem: Problem,
  count: number,
  keep: "means" | "covariances" | "covariances given y",
): Promise<{ frame: Frame; slices: Slices; warnings: string[] }> {
  const { dataset, centre, fences, classes, unit, task } = problem;
  const { x, y, weights } = dataset.sample;
  // The classical methods are defined by exact quantiles and match other programs; a learned filter needs no such care.
  const isLearned = keep === "covariances given y";
  const cut = thinBlock({ x: y, y, weights }, isLearned ? 10_000 : y.rows);
  const slicing = sliceResponses(cut.y, cut.weights, count, classes, unit);
  const pooled = keep === "means";
  if ((pooled ? 1 : slicing.count) * x.cols ** 2 > MOST_CELLS) {
    throw new InputError(
      `${slicing.count} slices of ${x.cols} columns need too much memory. Use fewer slices or columns, or the method sir.`,
    );
  }
  const sum = (single: boolean): Promise<MomentSums> =>
    dataset.run(slicedMomentsPass, { centre, fences, slicing, pooled, single }, task);
  const sums = await (isLearned ? inLeastPrecision(problem, sum) : sum(false));
  const someIgnored = !isLearned && y.cols > MOST_SLICED_RESPONSES;
  return {
    frame: frameOf(problem, sums),
    slices: slicesOf(sums, x.cols, isLearned),
    warnings: someIgnored
      ? [`Only the first ${MOST_SLICED_RESPONSES} responses were sliced; filtered-pca uses them all.`]
      : [],
  };
}
