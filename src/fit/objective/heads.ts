import { partsOf } from "../../model/link.ts";
import { addScaled } from "../../numeric/vector.ts";
import type { Candidate, Problem } from "./candidate.ts";
import { curvatureFor, headsSolver } from "./curvature.ts";
import { likelihood } from "./likelihood.ts";
import { penalised, retuneLaws } from "./optimise.ts";
import { precisionsOf } from "./prior.ts";

/** One step on the heads' weights alone. A full step from zero weights would only shrink the units. */
export function fitHeads(problem: Problem, start: Candidate): Candidate {
  const { link, laws, prior } = start;
  const { single, rows } = curvatureFor(problem, start);
  const data = likelihood(problem.block, link, laws, { curvature: { single, rows, form: "heads" } });
  const precisions = precisionsOf(link, laws, prior, problem.spectrum);
  const before = penalised(link, precisions, data);
  const shared = link.parameters.length - partsOf(link).output.data.length;
  const solve = headsSolver(data.headBlocks, precisions.subarray(shared), single, 0.1);
  if (!solve) return start;
  const step = new Float64Array(link.parameters.length);
  step.set(solve(before.gradient.subarray(shared)), shared);
  for (let length = 1; length > 0.01; length /= 3) {
    const moved = { ...link, parameters: addScaled(link.parameters.slice(), step, -length) };
    const after = likelihood(problem.block, moved, laws);
    if (penalised(moved, precisions, after).value < before.value) {
      return { ...start, link: moved, laws: retuneLaws(problem.block, laws, after.heads, start.freedom) };
    }
  }
  return start;
}
