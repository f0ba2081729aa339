import { InputError } from "../../numeric/errors.ts";
import { type Matrix, matrix, row } from "../../numeric/matrix.ts";
import { addScaled } from "../../numeric/vector.ts";
import type { MomentSums } from "../../passes/moments.ts";
import { type FixedFilter, filteredMomentsPass, filterValues } from "../moments/filtered-pass.ts";
import { conclude, whitened } from "../moments/filtered-spectrum.ts";
import { inLeastPrecision } from "../moments/precision.ts";
import { type Finding, frameOf, type Problem } from "../moments/problem.ts";
import { slicedMomentsPass } from "../moments/slices.ts";
import { cutAt } from "../moments/slicing.ts";

/** A threshold is a step function, so three slices give its moments and the plain ones for one Gram matrix. */
async function thresholdMoments(problem: Problem, threshold: number): Promise<MomentSums[]> {
  const { dataset, centre, fences, task } = problem;
  const slicing = cutAt(Float64Array.of(-threshold, threshold * (1 - Number.EPSILON / 2)));
  const all = await inLeastPrecision(problem, (single) =>
    dataset.run(slicedMomentsPass, { centre, fences, slicing, pooled: false, single }, task),
  );
  // The filter's positive part is the outer slices, and it has no negative part.
  const outer = (slices: Matrix): Matrix => {
    const parts = matrix(2, slices.cols);
    addScaled(addScaled(row(parts, 0), row(slices, 0)), row(slices, 2));
    return parts;
  };
  const weights = outer(matrix(3, 1, all.weights)).data;
  return [{ ...all, weights, sums: outer(all.sums), squares: outer(all.squares) }, all];
}

/** Filtered PCA (Chen, Klivans and Meka 2020). Directions are ranked by how far they stand out of their side of the noise. */
export async function fixedFilter(problem: Problem, filter: FixedFilter): Promise<Finding> {
  const { dataset, centre, fences, task } = problem;
  const values = filterValues(dataset.sample, filter);
  if (values.every((column) => column.every((value) => value === column[0]))) {
    const remedy = "threshold" in filter ? "Choose a threshold within the range of |y|." : "It must vary with y.";
    throw new InputError(
      `The filter has the same value in every row${dataset.isWhole ? "" : " of the sample"}. ${remedy}`,
    );
  }
  const pass = { ...filteredMomentsPass, local: typeof filter === "function" };
  const moments =
    "threshold" in filter && values.length === 1
      ? await thresholdMoments(problem, filter.threshold)
      : (await dataset.run(pass, { centre, fences, filter, responseFences: null, plain: true }, task)).moments;
  const frame = frameOf(problem, moments[values.length]);
  const matrices = values.map((_, j) => whitened(problem, frame, moments[j]));
  return conclude(problem, frame, matrices, values, dataset.sample.weights, "height");
}
