/** Solves for a damped Gauss-Newton step by conjugate gradients, and decides when to renew the preconditioner. */

import type { BufferPool } from "../../numeric/buffer-pool.ts";
import { addScaled, dot, scale } from "../../numeric/vector.ts";
import type { Network } from "../objective/network.ts";
import type { Rows } from "../objective/rows.ts";
import { type Factored, factorise, measuredCurvature, solveFactored, spanSize } from "./curvature.ts";
import { hermiteCurvature } from "./hermite-curvature.ts";
import type { Jacobian } from "./jacobian.ts";

export interface StepContext {
  /** The factor by which the last step shrank the residual. A step is worth solving about that closely. */
  readonly progress: number;
  /** True after a rejected step. */
  readonly retry: boolean;
}

/** Far from a minimum a step is solved only to this tolerance, or by so many iterations. */
const ROUGH = 0.3;
const FEW_ITERATIONS = 4;
/** Building and factorising a matrix of size s takes about as long as KEEPING s³ + OVERHEAD operations of a product. */
const KEEPING = 2;
const OVERHEAD = 4e6;
/** Measuring a larger matrix on the rows costs more than the iterations that it saves. */
const MOST_MEASURED = 800;

/** In place. */
export function multiplyEach(target: Float64Array, factors: Float64Array): Float64Array {
  for (let i = 0; i < target.length; i++) target[i] *= factors[i];
  return target;
}

export class StepSolver {
  private readonly rows: Rows;
  private readonly careful: boolean;
  private readonly buffers: BufferPool;
  private factored: Factored | null = null;
  /** Operations spent on products since the last factorisation. */
  private spent = 0;

  /** Valid until another solver uses the same buffers. */
  constructor(rows: Rows, careful: boolean, buffers: BufferPool) {
    this.buffers = buffers;
    this.rows = rows;
    this.careful = careful;
  }

  /** Null if the damped curvature is not positive definite. */
  prepare(
    network: Network,
    jacobian: Jacobian,
    damping: Float64Array,
    { progress, retry }: StepContext,
  ): ((vector: Float64Array) => Float64Array) | null {
    // A wide network's factorisation costs several steps, so it is kept until the steps have cost as much.
    const measured = this.careful && spanSize(network) <= MOST_MEASURED;
    if (!this.factored || retry || measured || this.spent > OVERHEAD + KEEPING * this.factored.withinFactor.rows ** 3) {
      const curvature = measured
        ? measuredCurvature(this.rows, network, jacobian)
        : hermiteCurvature(network, this.buffers);
      this.factored = factorise(curvature, damping);
      this.spent = 0;
    }
    const { factored } = this;
    if (!factored) return null;
    const tolerance = this.careful ? 0.03 : progress < 0.3 ? Math.max(0.003, progress / 3) : ROUGH;
    const iterations = tolerance < ROUGH ? 15 : FEW_ITERATIONS;
    return (vector) => this.conjugateGradients(jacobian, damping, factored, vector, iterations, tolerance);
  }

  private conjugateGradients(
    jacobian: Jacobian,
    damping: Float64Array,
    factored: Factored,
    vector: Float64Array,
    iterations: number,
    tolerance: number,
  ): Float64Array {
    const solution = new Float64Array(vector.length);
    const rest = vector.slice();
    const direction = solveFactored(factored, rest);
    let energy = dot(rest, direction);
    const enough = tolerance * tolerance * energy;
    for (let left = iterations; left > 0 && energy > enough; left--) {
      const damped = multiplyEach(direction.slice(), damping);
      this.spent += 2 * jacobian.cost;
      if (left === 1) {
        const curvature = jacobian.curvatureAlong(direction) + dot(direction, damped);
        return addScaled(solution, direction, energy / curvature);
      }
      const product = addScaled(damped, jacobian.curvatureTimes(direction));
      const length = energy / dot(direction, product);
      addScaled(solution, direction, length);
      const preconditioned = solveFactored(factored, addScaled(rest, product, -length));
      const next = dot(rest, preconditioned);
      addScaled(scale(direction, next / energy), preconditioned);
      energy = next;
    }
    return solution;
  }
}
