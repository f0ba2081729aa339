/**
 * The damped Gauss-Newton (Levenberg-Marquardt) driver. A problem supplies its objective and a
 * solver for its damped curvature; this file owns the steps and the damping. Where curvature is
 * costly or only approximate, several steps share it and correct it as L-BFGS does.
 */
import { addScaled, dot } from "./vector.ts";

export interface Point {
  readonly parameters: Float64Array;
  readonly value: number;
  readonly gradient: Float64Array;
}

/** Returns (curvature + damping)⁻¹ vector, exactly or roughly, as a new array. */
export type Solver = (vector: Float64Array) => Float64Array | Promise<Float64Array>;

export interface Linearisation<P extends Point> {
  /** The point again: a problem may retune its penalties here, which changes value and gradient. */
  readonly point: P;
  /** Null if the damped curvature is not positive definite. */
  solver(damping: number): Solver | null;
}

export interface DampedProblem<P extends Point> {
  /** May move the parameters to an equivalent or constrained point. */
  evaluate(parameters: Float64Array): P | Promise<P>;
  linearise(point: P, round: number): Linearisation<P> | Promise<Linearisation<P>>;
}

export interface DampedOptions<P extends Point> {
  /** The most linearisations. */
  readonly rounds: number;
  /** The most steps on each linearisation. */
  readonly stepsPerRound?: number;
  readonly damping: number;
  readonly leastDamping?: number;
  /** Asked after each round, with what the round took off the objective. */
  readonly isDone: (gain: number, point: P, round: number) => boolean;
}

export interface DampedResult<P extends Point> {
  readonly point: P;
  readonly damping: number;
  /** "stalled" means that no step lowers the objective, as at an exact minimum. */
  readonly status: "converged" | "stalled" | "step-limit";
  /** What the last round took off the objective. */
  readonly gain: number;
}

/** False if the rounds ran out while the last one still gained more than `negligible`. */
export function hasConverged({ status, gain }: DampedResult<Point>, negligible: number): boolean {
  return status !== "step-limit" || gain <= negligible;
}

const MOST_REJECTIONS = 8;

export interface Secant {
  readonly step: Float64Array;
  readonly gradientChange: Float64Array;
}

/** The L-BFGS two-loop recursion: the inverse curvature times `gradient`, starting from `solve`. */
export async function correctedSolve(
  gradient: Float64Array,
  secants: readonly Secant[],
  solve: Solver,
): Promise<Float64Array> {
  const rest = gradient.slice();
  const shares: number[] = [];
  for (let i = secants.length - 1; i >= 0; i--) {
    const { step, gradientChange } = secants[i];
    shares[i] = dot(step, rest) / dot(step, gradientChange);
    addScaled(rest, gradientChange, -shares[i]);
  }
  const direction = await solve(rest);
  secants.forEach(({ step, gradientChange }, i) => {
    addScaled(direction, step, shares[i] - dot(gradientChange, direction) / dot(step, gradientChange));
  });
  return direction;
}

/** Null if the objective does not curve upward between the points. */
export function secantBetween(from: Point, to: Point): Secant | null {
  const step = addScaled(to.parameters.slice(), from.parameters, -1);
  const gradientChange = addScaled(to.gradient.slice(), from.gradient, -1);
  return dot(step, gradientChange) > -0.05 * dot(step, from.gradient) ? { step, gradientChange } : null;
}

interface Step<P> {
  readonly point: P;
  /** The gain over that which the quadratic model promised; 0 for a shortened step. */
  readonly agreement: number;
}

/** Tries the full step against `direction`, then a shorter one. */
async function descend<P extends Point>(
  problem: DampedProblem<P>,
  from: P,
  direction: Float64Array,
): Promise<Step<P> | null> {
  const slope = dot(direction, from.gradient);
  if (!(slope > 0)) return null;
  const full = await problem.evaluate(addScaled(from.parameters.slice(), direction, -1));
  if (full.value < from.value) return { point: full, agreement: (2 * (from.value - full.value)) / slope };
  const parabolaMinimum = slope / (2 * (full.value - from.value + slope));
  const length = Math.max(parabolaMinimum || 0, 0.2);
  const short = await problem.evaluate(addScaled(from.parameters.slice(), direction, -length));
  return short.value < from.value ? { point: short, agreement: 0 } : null;
}

export async function minimiseDamped<P extends Point>(
  problem: DampedProblem<P>,
  start: P,
  { rounds, stepsPerRound = 1, damping: firstDamping, leastDamping = 0, isDone }: DampedOptions<P>,
): Promise<DampedResult<P>> {
  let point = start;
  let damping = firstDamping;
  let gain = 0;
  for (let round = 0; round < rounds; round++) {
    const local = await problem.linearise(point, round);
    point = local.point;
    let solve: Solver | null = null;
    let step: Step<P> | null = null;
    for (let attempt = 0; attempt < MOST_REJECTIONS && !step; attempt++) {
      if (attempt > 0) damping *= 2 ** (attempt + 2);
      solve = local.solver(damping);
      if (solve) step = await descend(problem, point, await solve(point.gradient));
    }
    if (!step || !solve) return { point, damping: firstDamping, status: "stalled", gain: 0 };
    damping = Math.max(leastDamping, damping * (step.agreement > 0.6 ? 0.2 : step.agreement > 0.25 ? 1 : 3));

    const secants: Secant[] = [];
    for (let taken = 1; step; taken++) {
      const previous = point;
      point = step.point;
      const exhausted = previous.value - point.value < 0.02 * (local.point.value - point.value);
      if (taken === stepsPerRound || exhausted) break;
      const secant = secantBetween(previous, point);
      if (secant) secants.push(secant);
      step = await descend(problem, point, await correctedSolve(point.gradient, secants, solve));
    }
    gain = local.point.value - point.value;
    if (isDone(gain, point, round)) return { point, damping, status: "converged", gain };
  }
  return { point, damping, status: "step-limit", gain };
}
