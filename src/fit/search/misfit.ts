/**
 * A law with heavy tails or a varying scale can write off rows that the link has merely failed to fit, and on data with
 * little noise the evidence rewards it for that. Misfit differs from noise in that other rows predict it.
 */

import { conditionalMeans, familyOf, fittedResponses, type Law } from "../../families/law.ts";
import { evaluateLink } from "../../model/link.ts";
import { mean, quantiles, variance } from "../../numeric/statistics.ts";
import { addScaled } from "../../numeric/vector.ts";
import { type Block, blockRange } from "../../table/encode/block.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import { afresh } from "./law-search.ts";
import { withLaws } from "./moves.ts";
import { converge, race } from "./race.ts";

/** The mean of the squared errors over their median is 2 for normal noise, and 5 for the heaviest tails on offer. */
const CONCENTRATED = 10;

/** Of each row's predicted means, over the responses' variances. */
function squaredErrors(block: Block, { link, laws }: Candidate): Float64Array {
  const errors = new Float64Array(block.x.rows);
  for (const [i, fitted] of fittedResponses(laws, block, evaluateLink(link, block.x).heads).entries()) {
    const { data } = conditionalMeans(familyOf(laws[i]).saved(laws[i], fitted, 1), fitted.heads);
    addScaled(
      errors,
      data.map((value, row) => (value - fitted.y[row]) ** 2),
      1 / variance(fitted.y, fitted.weights),
    );
  }
  return errors;
}

/**
 * The fit by least squares, whose laws are `normal`, if from half of the rows it predicts the others with under half
 * the candidate's error. Otherwise the candidate.
 */
export async function withoutMisfit(
  problem: Problem,
  candidate: Candidate,
  normal: readonly Law[],
): Promise<Candidate> {
  const { block } = problem;
  if (candidate.link.units === 0 || !normal.every((law) => familyOf(law).noise)) return candidate;
  const errors = squaredErrors(block, candidate);
  if (!(mean(errors, block.weights) > CONCENTRATED * quantiles(errors, [0.5], block.weights)[0])) return candidate;
  const middle = block.x.rows >> 1;
  const [half, rest] = [{ ...problem, block: blockRange(block, 0, middle) }, blockRange(block, middle, block.x.rows)];
  const starts = [withLaws(candidate, normal), await afresh(half, candidate, normal)];
  const rival = await converge(half, (await race(half, starts)).winner);
  const [before, after] = [candidate, rival].map((one) => mean(squaredErrors(rest, one), rest.weights));
  return after < before / 2 ? converge(problem, rival) : candidate;
}
