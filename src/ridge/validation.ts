/** How a candidate does on rows that it has not seen, and how a linear model does. */
import { evaluateLink, type Link } from "../model/link.ts";
import { fromRows, identity, type Matrix, matrix, row, rowRange } from "../numeric/matrix.ts";
import { combineRows } from "../numeric/products.ts";
import { Random } from "../numeric/random.ts";
import { orthonormalise } from "../numeric/subspace.ts";
import { range } from "../numeric/vector.ts";
import { selectBlockRows } from "../table/block.ts";
import type { Response } from "../table/schema.ts";
import { type Assessment, assess } from "./assessment.ts";
import { freshCandidate, withLaws } from "./candidates.ts";
import { constantModels } from "./law-search.ts";
import { baselineLaws, withVaryingScale } from "./laws/choices.ts";
import { weightsOf } from "./laws/law.ts";
import { type Candidate, type Effort, fitHeads, optimise, type Problem } from "./optimise.ts";
import { growPath } from "./search.ts";
import { residualsOf } from "./starts.ts";

/** With this many rows for each effective parameter, a formula for the optimism is as good as refitting. */
const AMPLE_ROWS = 15;

/** With fewer, a refit that starts from the full fit would remember the rows left out. */
const SCANT_ROWS = 2.5;
const FOLDS = 5;
const REFIT: Effort = { rounds: 5, tolerance: 0.5, fixed: true };

export function isScant({ block }: Problem, { freedom, link }: Candidate): boolean {
  return link.units > 0 && block.x.rows < SCANT_ROWS * freedom;
}

/** Searches afresh, keeping only the candidate's dimension and the form of its laws. */
async function searchedAgain(problem: Problem, { link, laws }: Candidate): Promise<Link> {
  const random = new Random();
  const constants = await constantModels(problem, [withVaryingScale(laws, false)], random);
  const { candidates, chosen } = await growPath(
    { problem, constants, random, dims: link.dimension },
    { candidates: constants, chosen: 0 },
  );
  return (await optimise(problem, withLaws(candidates[chosen], laws), REFIT)).link;
}

/** The heads at each row, from a refit without that row's fold. */
async function heldOutHeads(problem: Problem, candidate: Candidate): Promise<Matrix> {
  const { block } = problem;
  const { rows } = block.x;
  const heads = matrix(candidate.link.heads, rows);
  const folds = Math.min(rows, FOLDS);
  for (let fold = 0; fold < folds; fold++) {
    const [start, end] = [fold, fold + 1].map((edge) => Math.floor((edge * rows) / folds));
    const rest = selectBlockRows(
      block,
      range(rows).filter((i) => i < start || i >= end),
    );
    const part = { ...problem, block: rest };
    const link = isScant(problem, candidate)
      ? await searchedAgain(part, candidate)
      : (await optimise(part, candidate, REFIT)).link;
    const own = evaluateLink(link, rowRange(block.x, start, end)).heads;
    for (let head = 0; head < heads.rows; head++) heads.data.set(row(own, head), head * rows + start);
  }
  return heads;
}

export function assessInSample({ block }: Problem, { link, laws, freedom }: Candidate): Assessment {
  return assess(block, laws, evaluateLink(link, block.x).heads, freedom);
}

export async function validate(problem: Problem, candidate: Candidate): Promise<Assessment> {
  if (problem.block.x.rows >= AMPLE_ROWS * candidate.freedom) return assessInSample(problem, candidate);
  return assess(problem.block, candidate.laws, await heldOutHeads(problem, candidate), 0);
}

/** Least squares or logistic regression under the same kind of prior: a link with no units and a direction for each head. */
export async function linearModel(problem: Problem, responses: readonly Response[]): Promise<Candidate> {
  const { block } = problem;
  const random = new Random();
  const [constant] = await constantModels(problem, [baselineLaws(responses, block)], random);
  const weights = weightsOf(block);
  const slopes = residualsOf(block, constant).map((residuals) =>
    combineRows(
      block.x,
      residuals.map((value, i) => value * weights[i]),
    ),
  );
  const spanned = orthonormalise(fromRows(slopes), 1e-6);
  const start = freshCandidate(
    spanned.rows > 0 ? spanned : rowRange(identity(block.x.cols), 0, 1),
    0,
    constant.laws,
    random,
  );
  return optimise(problem, fitHeads(problem, start), { rounds: 8, tolerance: 0.1 });
}
