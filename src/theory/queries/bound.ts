/** How many correlational queries a nearly orthogonal family takes to learn (after Szörényi 2009). */
import { InputError } from "../../numeric/errors.ts";
import { significant } from "../../numeric/format.ts";
import { requireBetween, requirePositive } from "../../numeric/ranges.ts";
import type { Family } from "../families/family.ts";

export interface QueryBound {
  /** K: the most members that one query can correlate with by more than the tolerance. */
  readonly perQuery: number;
  /** The fewest queries with which a learner can be sure of a squared error below β - τ². */
  readonly queries: number;
  /** The most that the chance can be of reaching that error on a random member, after so many queries. */
  successAfter(queries: number): number;
}

/** Takes a family, or just its three numbers. */
export function queryBound(
  family: Pick<Family, "size" | "squaredNorm" | "correlationBound">,
  tolerance: number,
): QueryBound {
  const size = requireBetween("the family's size", family?.size, 1, Number.POSITIVE_INFINITY);
  const beta = requirePositive("squaredNorm", family.squaredNorm);
  const gamma = requireBetween("correlationBound", family.correlationBound, 0);
  const squared = requirePositive("tolerance", tolerance) ** 2;
  if (!(gamma < squared && squared < beta)) {
    const [low, high] = [gamma, beta].map((value) => significant(Math.sqrt(value)));
    throw new InputError(`the query bound needs a tolerance between √γ = ${low} and √β = ${high}, got ${tolerance}`);
  }
  // A ratio that is whole but for rounding counts as whole.
  const ratio = (beta - gamma) / (squared - gamma);
  const perQuery = Math.max(1, (Math.abs(ratio - Math.round(ratio)) < 1e-9 ? Math.round(ratio) : Math.ceil(ratio)) - 1);
  return {
    perQuery,
    queries: Math.ceil(size / perQuery) - 1,
    successAfter: (queries) => Math.min(1, ((requireBetween("queries", queries, 0) + 1) * perQuery) / size),
  };
}
