/** The designed objectives for callers who bring an optimiser of their own. */

import { type Activation, type ActivationLike, toActivation } from "../../gaussian/activations.ts";
import { finiteMatrix, finiteVector, type Rows } from "../../gaussian/inputs.ts";
import { checkedNetwork, type Risk, type ShallowNetwork } from "../../gaussian/risk.ts";
import type { Samples } from "../../gaussian/stein.ts";
import { InputError, requireChoice } from "../../numeric/errors.ts";
import { type Matrix, toRows } from "../../numeric/matrix.ts";
import { requirePositive } from "../../numeric/ranges.ts";
import { Task } from "../../passes/task.ts";
import { type EvenMoments, networkMoments, sampleMoments } from "./even-moments.ts";
import { designedValue, truncatedValue } from "./objectives.ts";
import { requireCoefficient } from "./second-order.ts";

async function momentsOf(activation: Activation, teacher: ShallowNetwork | Samples): Promise<EvenMoments> {
  if (typeof teacher === "object" && teacher && "x" in teacher) {
    const z = finiteMatrix("x", teacher.x);
    return sampleMoments({ z, y: finiteVector("y", teacher.y, z.rows), weights: null }, new Task());
  }
  const { weights, outputs } = checkedNetwork("teacher", teacher);
  return networkMoments(activation, weights, outputs);
}

function matching(rows: Matrix, { inputs }: EvenMoments): Matrix {
  if (rows.cols !== inputs) throw new InputError(`each row must have ${inputs} entries, got ${rows.cols}`);
  return rows;
}

export interface DesignOptions {
  /** The theorem needs mu <= 0.01 a_min / a_max. The default of 1 is far better conditioned. */
  readonly mu?: number;
  /** The theorem needs lambda >= 100 a_max, or 100 / a_min for independent weights. The default is 3. */
  readonly lambda?: number;
  /** With "independent", the minimiser's rows are dual to the teacher's. The default is "orthogonal". */
  readonly assume?: "orthogonal" | "independent";
}

/**
 * Ge, Lee and Ma's objective G as a function of a square matrix, exact for a teacher network or estimated from its
 * samples. For orthonormal neurons with positive outputs, each local minimum has one row along each neuron.
 */
export async function designedObjective(
  activation: ActivationLike,
  teacher: ShallowNetwork | Samples,
  options?: DesignOptions,
): Promise<(rows: Rows) => { value: number; gradient: number[][] }> {
  const { mu = 1, lambda = 3, assume = "orthogonal" } = options ?? {};
  const sigma = toActivation(activation);
  requirePositive("mu", mu);
  requirePositive("lambda", lambda);
  const sign = Math.sign(requireCoefficient("the designed objective", sigma, 4));
  const independent = requireChoice("assume", assume, ["orthogonal", "independent"]) === "independent";
  const c2 = independent ? requireCoefficient("the objective for independent weights", sigma, 2) : null;
  const moments = await momentsOf(sigma, teacher);
  const metric = c2 === null ? null : moments.second.map((entry) => entry / (Math.SQRT2 * c2));
  return (rows) => {
    const b = matching(finiteMatrix("rows", rows), moments);
    const { value, gradient } = designedValue(moments, { sign, mu, lambda, metric }, b);
    return { value, gradient: toRows(gradient) };
  };
}

/** The risk at Hermite orders 2 and 4 alone, as a function of a student whose rows count as scaled to unit length. */
export async function truncatedObjective(
  activation: ActivationLike,
  teacher: ShallowNetwork | Samples,
): Promise<(student: ShallowNetwork) => Risk> {
  const sigma = toActivation(activation);
  const coefficients = [2, 4].map((order) => requireCoefficient("the truncated objective", sigma, order));
  const moments = await momentsOf(sigma, teacher);
  return (student) => {
    const { weights, outputs } = checkedNetwork("student", student);
    const { value, gradient, outputGradient } = truncatedValue(
      moments,
      coefficients,
      matching(weights, moments),
      outputs,
    );
    return { value, gradient: { weights: toRows(gradient), outputs: Array.from(outputGradient) } };
  };
}
