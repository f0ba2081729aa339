/** The posterior's precision matrix: how it is estimated, and solving with it. */

import { cholesky, choleskySolve } from "../../numeric/cholesky.ts";
import type { Solver } from "../../numeric/gauss-newton.ts";
import type { Matrix } from "../../numeric/matrix.ts";
import { diagonal } from "../../numeric/matrix.ts";
import { exp } from "../../numeric/portable.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import type { Law } from "../laws/law.ts";
import type { Candidate, Problem } from "./candidate.ts";
import type { CurvatureRequest } from "./likelihood.ts";

/** Single precision lets rounding steer the search a little, so only fits that are large enough to need its speed use it. */
const LEAST_SINGLE = 250;

/** Roughly the most information that one row has about a head. */
function sharpness(law: Law): number {
  if (law.kind === "continuous") return 1 / (law.floor + exp(law.logScale)) ** 2;
  return law.kind === "count" ? exp(law.logMean) : 1;
}

export function curvatureFor({ block }: Problem, { link, laws }: Pick<Candidate, "link" | "laws">): CurvatureRequest {
  const size = link.parameters.length;
  // Single precision's rounding must not exceed the priors, or it would count as information.
  const single =
    size > LEAST_SINGLE && totalWeight(block.x.rows, block.weights) * Math.max(...laws.map(sharpness)) < 5e6;
  return { rows: Math.max(800, 3 * size), single };
}

/** The Cholesky factor of the posterior precision. Its diagonal is raised just enough to outweigh rounding. */
export function posteriorFactor(fisher: Matrix, precisions: Float64Array, single: boolean, damping = 0): Matrix | null {
  const information = diagonal(fisher);
  for (let slack = single ? 3e-7 : 1e-15; slack < 1; slack *= 30) {
    const factor = cholesky(
      fisher,
      precisions.map((precision, i) => precision + damping + slack * information[i]),
    );
    if (factor) return factor;
  }
  return null;
}

export function dampedSolver(
  fisher: Matrix,
  precisions: Float64Array,
  single: boolean,
): (damping: number) => Solver | null {
  return (damping) => {
    const factor = posteriorFactor(fisher, precisions, single, damping);
    return factor && ((vector) => choleskySolve(factor, vector));
  };
}
