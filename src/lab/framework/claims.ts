/** Claims that can fail. Every comparison is written so that NaN fails it. */
import { mean, variance } from "../../numeric/statistics.ts";
import type { Claim } from "./experiment.ts";

/** A true claim strays this far about once in 16,000 runs. */
export const STANDARD_ERRORS = 4;

export interface Comparison {
  readonly predicted: number;
  readonly measured: number;
  /** Default: equals. */
  readonly relation?: Claim["relation"];
  /** Default: 0. */
  readonly tolerance?: number;
  readonly basis: string;
}

export function claim(statement: string, comparison: Comparison): Claim {
  const { predicted, measured, relation = "equals", tolerance = 0, basis } = comparison;
  const gap = measured - predicted;
  const excess = relation === "equals" ? Math.abs(gap) : relation === "at most" ? gap : -gap;
  return { statement, predicted, measured, holds: excess <= tolerance, relation, tolerance, basis };
}

/** An identity, which only rounding may disturb. */
export function exactClaim(statement: string, predicted: number, measured: number, tolerance = 1e-9): Claim {
  return claim(statement, { predicted, measured, tolerance, basis: tolerance > 0 ? "rounding" : "exact" });
}

export interface Estimate {
  readonly measured: number;
  readonly standardError: number;
}

/** The mean of independent values, with its standard error. */
export function estimateMean(values: ArrayLike<number>): Estimate {
  return { measured: mean(values), standardError: Math.sqrt(variance(values) / (values.length - 1)) };
}

export function estimateRate(successes: number, trials: number): Estimate {
  const measured = successes / trials;
  return { measured, standardError: Math.sqrt((measured * (1 - measured)) / trials) };
}

/** For an estimate that is close to normal. */
export function estimateClaim(
  statement: string,
  predicted: number,
  { measured, standardError }: Estimate,
  relation?: Claim["relation"],
): Claim {
  const tolerance = STANDARD_ERRORS * standardError;
  return claim(statement, { predicted, measured, relation, tolerance, basis: `${STANDARD_ERRORS} standard errors` });
}

/**
 * For the share of independent trials that succeed. The band comes from Chernoff's bound, so it stays valid
 * for few trials and for rates near 0 or 1; elsewhere it is the usual number of standard errors.
 */
export function rateClaim(
  statement: string,
  predicted: number,
  { successes, trials }: { readonly successes: number; readonly trials: number },
  relation: Claim["relation"] = "equals",
): Claim {
  const measured = successes / trials;
  const upward = relation === "equals" ? measured >= predicted : relation === "at most";
  let inside = predicted;
  let outside = upward ? 1 : 0;
  const plausible = (rate: number): boolean => 2 * trials * divergence(rate, predicted) <= STANDARD_ERRORS ** 2;
  if (plausible(outside)) inside = outside;
  for (let halving = 0; halving < 50; halving++) {
    const middle = (inside + outside) / 2;
    if (plausible(middle)) inside = middle;
    else outside = middle;
  }
  const basis = `${STANDARD_ERRORS} standard errors, binomial`;
  return claim(statement, { predicted, measured, relation, tolerance: Math.abs(inside - predicted), basis });
}

/** Kullback-Leibler divergence between two coins. */
function divergence(p: number, q: number): number {
  const term = (a: number, b: number): number => (a > 0 ? a * Math.log(a / b) : 0);
  return term(p, q) + term(1 - p, 1 - q);
}
