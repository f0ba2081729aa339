import { correctedSolve, type Point, type Secant, secantBetween } from "../../numeric/gauss-newton.ts";
import { addScaled, dot, norm, scale } from "../../numeric/vector.ts";
import type { Task } from "../../passes/task.ts";

export type Objective = (parameters: Float64Array) => { value: number; gradient: Float64Array };

const MOST_STEPS = 2000;
const MEMORY = 12;
const MOST_HALVINGS = 40;

/** L-BFGS with a backtracking line search, to a local minimum of a smooth objective in parameters of order 1. */
export async function minimise(objective: Objective, start: Float64Array, task: Task): Promise<Point> {
  const at = (parameters: Float64Array): Point => ({ parameters, ...objective(parameters) });
  let point = at(start);
  const secants: Secant[] = [];
  let inverseCurvature = 0.1 / norm(point.gradient);
  for (let step = 0; step < MOST_STEPS; step++) {
    await task.checkpoint();
    const direction = await correctedSolve(point.gradient, secants, (rest) => scale(rest, inverseCurvature));
    const slope = dot(direction, point.gradient);
    if (!(slope > 0 && norm(direction) > 1e-8)) break;
    let next = point;
    let length = Math.min(1, 1 / norm(direction));
    for (let halving = 0; halving < MOST_HALVINGS; halving++, length /= 2) {
      next = at(addScaled(point.parameters.slice(), direction, -length));
      if (next.value <= point.value - 1e-4 * length * slope) break;
    }
    if (!(next.value < point.value)) break;
    const secant = secantBetween(point, next);
    if (secant) {
      if (secants.push(secant) > MEMORY) secants.shift();
      inverseCurvature = dot(secant.step, secant.gradientChange) / dot(secant.gradientChange, secant.gradientChange);
    } else {
      // Near a saddle the remembered curvature is wrong, and longer steps leave sooner.
      secants.length = 0;
      inverseCurvature *= 2;
    }
    point = next;
  }
  return point;
}
