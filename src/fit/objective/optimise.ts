/** Penalised Fisher scoring of one candidate on rows in memory, and its Laplace evidence. */

import { familyOf, fittedResponses, headShare, type Law } from "../../families/law.ts";
import { evaluateLink, type Link, partsOf } from "../../model/link.ts";
import { type DampedProblem, hasConverged, minimiseDamped, type Point } from "../../numeric/gauss-newton.ts";
import { diagonal, type Matrix } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { multiply } from "../../numeric/products.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { offSpan } from "../../numeric/subspace.ts";
import { dot, sum } from "../../numeric/vector.ts";
import type { Block } from "../../table/encode/block.ts";
import { areAdjusted, profiledInformation, readjustedLaws } from "./adjusters.ts";
import type { Candidate, Problem } from "./candidate.ts";
import type { Curvature } from "./curvature.ts";
import { curvatureFor, curvatureOf } from "./curvature.ts";
import { fisherSize } from "./information.ts";
import { kroneckerCurvature, suitsKronecker } from "./kronecker.ts";
import { type Likelihood, likelihood } from "./likelihood.ts";
import { orthonormalGauge, removeGaugeForce } from "./orthonormal.ts";
import { precisionsOf, retunePrior } from "./prior.ts";

export interface Effort {
  readonly rounds: number;
  /** Stop when a round gains less log posterior than this. */
  readonly tolerance: number;
  /** And only if the directions' turn in that round is worth less than this. */
  readonly turn?: number;
  /** The most steps in a round. */
  readonly steps?: number;
  /** Rounds before the prior is retuned: a fresh link says nothing about it yet. */
  readonly settle?: number;
  /** Leaves the laws and the prior as they are, and does not work out the evidence. */
  readonly fixed?: boolean;
  /** Uses the whole Fisher matrix wherever that is affordable. */
  readonly exact?: boolean;
}

/** Just enough to give a candidate its evidence on other rows or in other coordinates. */
export const APPRAISE: Effort = { rounds: 1, steps: 1, tolerance: 0 };

export const FIRST_DAMPING = 1;
/** The negative log posterior at a link in the orthonormal gauge. */
export function penalised(link: Link, precisions: Float64Array, data: { loss: number; gradient: Float64Array }): Point {
  const { parameters } = link;
  const gradient = data.gradient.slice();
  let value = data.loss;
  for (let i = 0; i < parameters.length; i++) {
    value += 0.5 * precisions[i] * parameters[i] ** 2;
    gradient[i] += precisions[i] * parameters[i];
  }
  removeGaugeForce(link, gradient);
  return { parameters, value, gradient };
}

export function retuneLaws(block: Block, laws: readonly Law[], heads: Matrix, freedom: number): Law[] {
  const spent = freedom / laws.length / totalWeight(block.x.rows, block.weights);
  return fittedResponses(laws, block, heads).map((fitted, i) => familyOf(laws[i]).retune(laws[i], fitted, spent));
}

const KRONECKER_STEPS = 4;

/** Steps that share a curvature are worth taking until they have cost about as much as it did. */
function stepsWorthTaking(problem: Problem, candidate: Candidate): number {
  const { rows } = problem.block.x;
  const size = candidate.link.parameters.length;
  const request = curvatureFor(problem, candidate);
  const side = fisherSize(candidate.link, request);
  const curvatureCost = side * side * (Math.min(rows, request.rows) + 2 * side);
  const stepCost = 14 * size * rows;
  return Math.max(3, Math.min(20, Math.round((0.5 * curvatureCost) / stepCost)));
}

/**
 * A direction of unit length cannot shrink, so it fits more noise than its weights' share suggests.
 * Uncounted, that lets the noise's scale collapse when the columns are nearly as many as the rows.
 */
function unshrunkFreedom({ inputs }: Link, determined: Float64Array, information: Matrix): number {
  const extra = diagonal(information).map((signal, l) => {
    const spent = sum(determined.subarray(l * inputs, (l + 1) * inputs));
    return spent * Math.min(1, spent / (signal || 1));
  });
  return sum(extra);
}

/** The log likelihood that the turn from one link's directions to another's is worth. */
function turnBetween(before: Link, after: Link, information: Matrix): number {
  const moved = offSpan(partsOf(after).directions, partsOf(before).directions);
  return 0.5 * dot(multiply(information, moved).data, moved.data);
}

function localModel(
  problem: Problem,
  link: Link,
  laws: readonly Law[],
  isFactored: boolean,
): { data: Likelihood; curvature: Curvature } {
  if (isFactored)
    return { data: likelihood(problem.block, link, laws), curvature: kroneckerCurvature(problem, link, laws) };
  const request = curvatureFor(problem, { link, laws });
  if (areAdjusted(laws) && !request.form) {
    const information = profiledInformation(problem.block, link, laws, request.rows);
    return { data: likelihood(problem.block, link, laws), curvature: curvatureOf(link, information, false) };
  }
  const data = likelihood(problem.block, link, laws, { curvature: request });
  return { data, curvature: curvatureOf(link, data, request.single) };
}

/** `laws` have the adjusters' best weights at this point. */
type RidgePoint = Point & { readonly heads: Matrix; readonly laws: readonly Law[] };

export async function optimise(
  problem: Problem,
  start: Candidate,
  { rounds, tolerance, turn, steps, settle = 0, fixed, exact = false }: Effort,
): Promise<Candidate> {
  const { block, spectrum, task } = problem;
  let { laws, prior, freedom, information } = start;
  let precisions = precisionsOf(start.link, laws, prior, spectrum);
  const isFactored = suitsKronecker(problem, start.link, exact);
  const share = headShare(laws);
  const firstHead = precisions.length - partsOf(start.link).output.data.length;
  const shares = new Float64Array(precisions.length).fill(1).fill(share, firstHead);
  let occam = Number.POSITIVE_INFINITY;
  let pace = 0;
  let latest = start.link;
  const linkAt = (parameters: Float64Array): Link => ({ ...start.link, parameters });
  const gauged = (parameters: Float64Array): Link => linkAt(orthonormalGauge(linkAt(parameters)));

  const objective: DampedProblem<RidgePoint> = {
    evaluate(parameters) {
      const link = gauged(parameters);
      const adjusted = readjustedLaws(block, link, laws);
      const data = likelihood(block, link, adjusted);
      return { ...penalised(link, precisions, data), heads: data.heads, laws: adjusted };
    },
    async linearise({ parameters, heads, laws: adjusted }, round) {
      await task.checkpoint();
      const link = linkAt(parameters);
      laws = fixed ? adjusted : retuneLaws(block, adjusted, heads, freedom);
      precisions = precisionsOf(link, laws, prior, spectrum);
      const { data, curvature } = localModel(problem, link, laws, isFactored);
      const spread = fixed ? null : curvature.spread(precisions);
      if (spread) {
        const { variances } = spread;
        ({ information } = curvature);
        const determined = variances.map((variance, i) => Math.max(0, 1 - precisions[i] * variance));
        freedom = dot(determined, shares) + unshrunkFreedom(link, determined, information);
        occam = spread.occam - (share < 1 ? (1 - share) * curvature.headsOccam(precisions.subarray(firstHead)) : 0);
        if (round >= settle) {
          const { power } = prior;
          prior = retunePrior(prior, link, determined, spectrum, block.x.rows, laws);
          // A new power waits for the next round, so that this one's factor still serves the directions.
          const next = precisionsOf(link, laws, { ...prior, power }, spectrum);
          // The factor is the old prior's; carry its determinant over one parameter at a time.
          for (let i = 0; i < next.length; i++)
            occam += 0.5 * shares[i] * log(1 - determined[i] + (determined[i] * precisions[i]) / next[i]);
          precisions = next;
        }
      }
      return {
        point: { ...penalised(link, precisions, data), heads, laws },
        solver: (damping) => curvature.solver(precisions, damping),
      };
    },
  };

  // The first linearisation fills in the value and the gradient.
  const { parameters } = gauged(start.link.parameters);
  const first = {
    parameters,
    value: Number.NaN,
    gradient: parameters,
    heads: evaluateLink(start.link, block.x).heads,
    laws: readjustedLaws(block, start.link, laws),
  };
  const result = await minimiseDamped(objective, first, {
    rounds,
    stepsPerRound: steps ?? (isFactored ? KRONECKER_STEPS : stepsWorthTaking(problem, start)),
    damping: start.damping,
    leastDamping: 1e-3,
    isDone(gain, point, round) {
      pace = gain;
      const before = latest;
      latest = linkAt(point.parameters);
      return round > settle && gain < tolerance && !(turn && turnBetween(before, latest, information) > turn);
    },
  });
  const { point, damping } = result;
  ({ laws } = point);
  const normalisers = fittedResponses(laws, block, point.heads).map((fitted, i) =>
    familyOf(laws[i]).normaliser(laws[i], fitted),
  );
  const evidence = -(point.value + sum(normalisers) + occam);
  return {
    link: linkAt(point.parameters),
    laws,
    prior,
    freedom,
    damping,
    information,
    converged: hasConverged(result, 10 * tolerance),
    pace,
    evidence: Number.isNaN(evidence) ? Number.NEGATIVE_INFINITY : evidence,
  };
}
