import type { Law } from "../../families/law.ts";
import { fromRows, identity, rowRange } from "../../numeric/matrix.ts";
import { combineRows } from "../../numeric/products.ts";
import { Random } from "../../numeric/random.ts";
import { orthonormalise } from "../../numeric/subspace.ts";
import { weightsOf } from "../../table/encode/block.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import { fitHeads } from "../objective/heads.ts";
import { optimise } from "../objective/optimise.ts";
import { constantModels } from "./law-search.ts";
import { freshCandidate } from "./moves.ts";
import { residualsOf, shrunk } from "./residuals.ts";

/** A link with no units and a direction for each head: with `baselineLaws`, ridge or logistic regression. */
export async function linearModel(problem: Problem, laws: readonly Law[]): Promise<Candidate> {
  const { block } = problem;
  const random = new Random();
  const [constant] = await constantModels(problem, [laws], random);
  const weights = weightsOf(block);
  const slopes = residualsOf(block, constant).map((residuals) =>
    shrunk(
      problem,
      combineRows(
        block.x,
        residuals.map((value, i) => value * weights[i]),
      ),
    ),
  );
  const spanned = orthonormalise(fromRows(slopes), 1e-6);
  const start = freshCandidate(
    spanned.rows > 0 ? spanned : rowRange(identity(block.x.cols), 0, 1),
    0,
    constant.laws,
    random,
  );
  return optimise(problem, fitHeads(problem, { ...start, prior: { ...start.prior, power: 1 } }), {
    rounds: 8,
    steps: 3,
    tolerance: 0.1 + 1e-4 * block.x.rows,
  });
}
