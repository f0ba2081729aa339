/** What a learner is up against: a law for x, and the mean of y given x. */

import type { Activation } from "../../gaussian/activations.ts";
import { requireMethods, requireRandom } from "../../gaussian/inputs.ts";
import { InputError, requireInteger } from "../../numeric/errors.ts";
import { type Matrix, matrix, row } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";

/** The sum over units i of outputs[i] σ(weights[i] · x). */
export interface Units {
  readonly activation: Activation;
  readonly weights: Matrix;
  readonly outputs: Float64Array;
}

/** A function of x that is evaluated many rows at a time. */
export interface BatchFunction {
  values(x: Matrix): Float64Array;
  /** Given if the function is one hidden layer without biases. Gaussian means then follow from the kernel. */
  units?(): Units;
}

export type InputFunction = ((x: Float64Array) => number) | BatchFunction;

export interface InputLaw {
  readonly columns: number;
  /** Independent standard normals, or independent fair signs. */
  readonly inputs: "gaussian" | "signs";
}

export interface Target extends InputLaw, BatchFunction {
  /** A real label is the value itself. A Boolean label is -1 or 1, drawn with the value as its mean. */
  readonly labels: "real" | "boolean";
  /** Orthonormal rows that span all the target depends on, if they are known. */
  readonly directions?: Matrix;
}

export interface Sample {
  readonly x: Matrix;
  readonly y: Float64Array;
}

export function valuesOf(f: InputFunction, x: Matrix): Float64Array {
  if (typeof f !== "function") {
    return requireMethods("a query", f, ["values"], "a function of x, or a network from networkTarget").values(x);
  }
  const values = new Float64Array(x.rows);
  for (let i = 0; i < x.rows; i++) values[i] = f(row(x, i));
  return values;
}

export function requireColumns(x: Matrix, columns: number): void {
  if (x?.cols !== columns) throw new InputError(`x must be a matrix with ${columns} columns, got ${x?.cols}`);
}

export function requireLaw<Law extends InputLaw>(name: string, law: Law): Law {
  if (Number.isInteger(law?.columns) && ["gaussian", "signs"].includes(law.inputs)) return law;
  throw new InputError(`${name} must have a number of columns, and inputs that are "gaussian" or "signs"`);
}

export function requireTarget<Given extends Target>(target: Given): Given {
  requireMethods("the target", target, ["values"], "one from parity, networkTarget or a family's member");
  return requireLaw("the target", target);
}

export function drawInputs({ columns, inputs }: InputLaw, rows: number, random: Random): Matrix {
  if (inputs === "gaussian") return random.normalMatrix(rows, columns);
  const x = matrix(rows, columns);
  for (let i = 0; i < x.data.length; i++) x.data[i] = random.sign();
  return x;
}

/** `noise` is the standard deviation added to a real label, or the chance that a Boolean one is flipped. */
export function drawLabels(target: Target, x: Matrix, random: Random, noise = 0): Float64Array {
  const means = target.values(x);
  if (target.labels === "boolean")
    return means.map((mean) => (random.uniform(-1, 1) < (1 - 2 * noise) * mean ? 1 : -1));
  return noise > 0 ? means.map((mean) => mean + noise * random.normal()) : means;
}

/** 2 GB of doubles. */
export const MOST_VALUES_IN_MEMORY = 2 ** 28;

export function drawSample(target: Target, rows: number, random: Random): Sample {
  requireTarget(target);
  requireRandom(random);
  const x = drawInputs(
    target,
    requireInteger("rows", rows, 1, Math.floor(MOST_VALUES_IN_MEMORY / target.columns)),
    random,
  );
  return { x, y: drawLabels(target, x, random) };
}
