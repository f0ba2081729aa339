/** The candidates that enter a race. */

import { partsOf } from "../../model/link.ts";
import { fromRows, type Matrix, rowsOf } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import type { Detection } from "../../sample/dependence/dependence.ts";
import type { Response } from "../../table/encode/schema.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import type { Design } from "../objective/design.ts";
import { extended, freshCandidate } from "./moves.ts";
import { withUnits } from "./units.ts";

export interface Search {
  readonly problem: Design;
  readonly responses: readonly Response[];
  readonly detection: Detection;
  /** The constant model under each choice of laws. */
  readonly constants: readonly Candidate[];
  readonly random: Random;
  /** The dimension asked for, if any. */
  readonly dims?: number;
  /** The largest to try. */
  readonly most: number;
}

/** A further direction brings units of its own, so that the old ones can stay as they are. Few rows bear few units. */
export function unitCount({ block: { x } }: Problem, dimension: number, oldUnits = 0): number {
  const wanted = 4 + Math.max(4 * dimension + (x.rows > 1500 ? 4 : 0), oldUnits);
  return Math.max(oldUnits + 2, Math.min(wanted, Math.max(6, Math.floor(x.rows / 15))));
}

/** The same function, which lets a faint effect show, with one more direction and new units to use it. `share` is what it leaves unexplained. */
export function startBeyond(problem: Problem, previous: Candidate, direction: Float64Array, share: number): Candidate {
  const { dimension, units } = previous.link;
  return withUnits(problem, extended(previous, direction), unitCount(problem, dimension + 1, units) - units, share);
}

/** A new link under each choice of laws, along the directions of `previous` and these further ones. */
export function startsAlong({ problem, constants, most }: Search, previous: Candidate, further: Matrix): Candidate[] {
  const directions = fromRows([partsOf(previous.link).directions, further].flatMap(rowsOf).slice(0, most));
  // A link that the steps miss turns often, and gentle units would take it for noise.
  return constants.map(({ laws }) =>
    withUnits(problem, freshCandidate(directions, laws), unitCount(problem, directions.rows), 0),
  );
}
