import { blockRange } from "../../table/encode/block.ts";
import type { Problem } from "../objective/candidate.ts";

/** The first `count` rows, unless they are most of them anyway. */
export function firstRows(problem: Problem, count: number): Problem {
  return problem.block.x.rows > 1.5 * count ? { ...problem, block: blockRange(problem.block, 0, count) } : problem;
}

/** As few rows as will do for a search, and then more, for a direction too faint for those. They may be the same. */
export function searchStages(whole: Problem): Problem[] {
  const { cols } = whole.block.x;
  return [Math.max(1200, 30 * cols), 250 * (cols + 20)].map((count) => firstRows(whole, count));
}
