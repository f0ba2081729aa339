/** How a fit does on rows that it has not seen. */

import { evaluateLink, partsOf } from "../../model/link.ts";
import { type Matrix, matrix, row, rowRange } from "../../numeric/matrix.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { range } from "../../numeric/vector.ts";
import { FOLDS } from "../../sample/shuffle.ts";
import { type Block, selectBlockRows } from "../../table/encode/block.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import { type Design, designOf, toColumns } from "../objective/design.ts";
import { type Effort, optimise } from "../objective/optimise.ts";
import type { Fit } from "../objective/posterior.ts";
import { withDirections, withLaws } from "../search/moves.ts";
import { type Assessment, assess } from "./assessment.ts";
import { shrunkenLink } from "./shrinkage.ts";

/** With this many rows for each effective parameter, a formula for the optimism is as good as refitting. */
const AMPLE_ROWS = 15;
/** With fewer, a refit that starts from the full fit would remember the rows left out. */
const SCANT_ROWS = 2.5;
const REFIT: Effort = { rounds: 5, tolerance: 0.5, fixed: true };

/** Where overlapping responses have cut the weights, a row still counts as one. */
function observations({ block: { x, y, weights } }: Problem): number {
  const weight = totalWeight(x.rows, weights);
  return Math.max(weight, Math.min(x.rows, weight * y.cols));
}

export function isScant({ design, candidate }: Fit): boolean {
  return observations(design) < SCANT_ROWS * candidate.freedom;
}

export function assessInSample({ block }: Problem, { link, laws, freedom }: Candidate): Assessment {
  return assess(block, laws, evaluateLink(link, block.x).heads, freedom);
}

/** Scores the heads that `predict` gives for each fold of `block`, from the other rows. */
async function crossValidate(
  block: Block,
  { laws, link }: Candidate,
  predict: (rest: Block, x: Matrix) => Promise<Matrix>,
): Promise<Assessment> {
  const { rows } = block.x;
  const heads = matrix(link.heads, rows);
  const folds = Math.min(rows, FOLDS);
  for (let fold = 0; fold < folds; fold++) {
    const [start, end] = [fold, fold + 1].map((edge) => Math.floor((edge * rows) / folds));
    const own = await predict(
      selectBlockRows(
        block,
        range(rows).filter((i) => i < start || i >= end),
      ),
      rowRange(block.x, start, end),
    );
    for (let head = 0; head < heads.rows; head++) heads.data.set(row(own, head), head * rows + start);
  }
  return assess(block, laws, heads, 0);
}

/** For a fit whose search had no room to flatter it. */
export async function validateByRefitting({ design, candidate }: Fit): Promise<Assessment> {
  if (observations(design) >= AMPLE_ROWS * candidate.freedom) return assessInSample(design, candidate);
  return crossValidate(design.block, candidate, async (block, x) => {
    const part = { ...design, block };
    return evaluateLink(
      shrunkenLink({ design: part, candidate: await optimise(part, candidate, REFIT), coverage: 1 }),
      x,
    ).heads;
  });
}

/** Repeats the whole `search` without each fold of these rows. */
export async function validateBySearching(
  rows: Block,
  { design: own, candidate }: Fit,
  search: (block: Block) => Promise<Omit<Fit, "coverage">>,
): Promise<Assessment> {
  const heldOut = await crossValidate(rows, candidate, async (block, x) => {
    const { design, candidate: found } = await search(block);
    // The folds' heads must mean the same as the candidate's.
    const alike = await optimise(design, withLaws(found, candidate.laws), REFIT);
    const link = shrunkenLink({ design, candidate: alike, coverage: 1 });
    return evaluateLink(withDirections({ ...alike, link }, toColumns(design, partsOf(link).directions)).link, x).heads;
  });
  // The folds may have found quite other fits. They show how far off a prediction can be, but not this fit's bias.
  const inSample = assessInSample(own, candidate).laws;
  const laws = heldOut.laws.map((law, i) => {
    const fitted = inSample[i];
    return law.kind === "continuous" && fitted.kind === "continuous"
      ? { ...law, noise: { ...law.noise, atoms: fitted.noise.atoms } }
      : law;
  });
  return { ...heldOut, laws };
}

/** The same within a fit's own axes. Each fold whitens them afresh, or a direction could hide among the rows left out. */
export function validateAlongAxes(fit: Fit, search: (design: Design) => Promise<Candidate>): Promise<Assessment> {
  const { block, spectrum, task } = fit.design;
  const deviations = spectrum.map(Math.sqrt);
  const x = matrix(
    block.x.rows,
    block.x.cols,
    block.x.data.map((value, i) => value * deviations[i % block.x.cols]),
  );
  return validateBySearching({ ...block, x }, fit, async (rest) => {
    const fold = designOf(rest, range(x.cols), task);
    return { design: fold, candidate: await search(fold) };
  });
}
