/** The exact risk E[(student(x) - teacher(x))²] for standard normal x, in O(m² d) time and without tensors. */

import { InputError } from "../numeric/errors.ts";
import { lengthsOf, type Matrix, matrix, rowRange, toRows } from "../numeric/matrix.ts";
import { multiply, multiplyTransposed } from "../numeric/products.ts";
import { type ActivationLike, toActivation } from "./activations.ts";
import { hermiteCoefficients } from "./coefficients.ts";
import { requireOrder } from "./hermite.ts";
import { finiteMatrix, finiteVector, type Rows } from "./inputs.ts";
import { cosineOf, KernelTerms, type PairKernel, pairKernel } from "./kernels.ts";

/** x -> the sum of outputs[i] σ(weights[i]·x). */
export interface ShallowNetwork {
  /** A row for each neuron. */
  readonly weights: Rows;
  /** All 1 by default. */
  readonly outputs?: ArrayLike<number>;
}

/** Student less teacher as one network: the student's neurons come first, and the teacher's outputs are negated. */
export interface Difference {
  readonly weights: Matrix;
  readonly outputs: Float64Array;
  readonly studentWidth: number;
}

export function checkedNetwork(name: string, network: ShallowNetwork): { weights: Matrix; outputs: Float64Array } {
  const weights = finiteMatrix(`${name}.weights`, network?.weights);
  const outputs = network.outputs ?? new Float64Array(weights.rows).fill(1);
  return { weights, outputs: finiteVector(`${name}.outputs`, outputs, weights.rows) };
}

export function difference(student: ShallowNetwork, teacher: ShallowNetwork): Difference {
  const { weights: first, outputs: own } = checkedNetwork("student", student);
  const { weights: second, outputs: target } = checkedNetwork("teacher", teacher);
  if (first.rows > 0 && second.rows > 0 && first.cols !== second.cols) {
    throw new InputError(`the student has ${first.cols} inputs and the teacher ${second.cols}; they must agree`);
  }
  const weights = matrix(first.rows + second.rows, first.rows > 0 ? first.cols : second.cols);
  weights.data.set(first.data);
  weights.data.set(second.data, first.data.length);
  const outputs = Float64Array.from([...own, ...target.map((output) => -output)]);
  return { weights, outputs, studentWidth: first.rows };
}

/** The mean square of a network, and its gradient. */
function meanSquare(
  kernel: PairKernel,
  { weights, outputs }: Difference,
): { value: number; weights: Matrix; outputs: Float64Array } {
  const width = weights.rows;
  const lengths = lengthsOf(weights);
  const inner = multiplyTransposed(weights, weights).data;
  // Each weight's gradient is a combination of all the weights; its coefficients replace the inner products.
  const shares = inner;
  const outputGradient = new Float64Array(width);
  const terms = new KernelTerms();
  let value = 0;
  for (let i = 0; i < width; i++) shares[i * width + i] = 0;
  for (let i = 0; i < width; i++) {
    kernel(terms, lengths[i], lengths[i], 1);
    value += outputs[i] ** 2 * terms.value;
    outputGradient[i] += 2 * outputs[i] * terms.value;
    shares[i * width + i] += 2 * outputs[i] ** 2 * (terms.slopes + terms.bendFirst);
    for (let j = i + 1; j < width; j++) {
      kernel(terms, lengths[i], lengths[j], cosineOf(inner[i * width + j], lengths[i], lengths[j]));
      const pair = 2 * outputs[i] * outputs[j];
      value += pair * terms.value;
      outputGradient[i] += 2 * outputs[j] * terms.value;
      shares[i * width + j] = pair * terms.slopes;
      shares[i * width + i] += pair * terms.bendFirst;
      outputGradient[j] += 2 * outputs[i] * terms.value;
      shares[j * width + i] = pair * terms.slopes;
      shares[j * width + j] += pair * terms.bendSecond;
    }
  }
  return { value, weights: multiply(matrix(width, width, shares), weights), outputs: outputGradient };
}

export interface Risk {
  /** Without a factor 1/2. Independent label noise adds its variance. */
  readonly value: number;
  /** In the student's parameters. */
  readonly gradient: { readonly weights: number[][]; readonly outputs: number[] };
}

export function populationRisk(activation: ActivationLike, student: ShallowNetwork, teacher: ShallowNetwork): Risk {
  const both = difference(student, teacher);
  const { value, weights, outputs } = meanSquare(pairKernel(activation), both);
  return {
    value: Math.max(0, value),
    gradient: {
      weights: toRows(rowRange(weights, 0, both.studentWidth)),
      outputs: Array.from(outputs.subarray(0, both.studentWidth)),
    },
  };
}

/**
 * The part of the risk at each Hermite order from 0 to `order`. For unit weights, part n is c_n² times the squared
 * distance between the two networks' tensors of order n (Ge, Lee and Ma 2018).
 */
export function riskByOrder(
  activation: ActivationLike,
  student: ShallowNetwork,
  teacher: ShallowNetwork,
  order = 8,
): number[] {
  const sigma = toActivation(activation);
  const { weights, outputs } = difference(student, teacher);
  const lengths = Array.from(lengthsOf(weights));
  const series = lengths.map((scale) => hermiteCoefficients(sigma, order, { scale }));
  const inner = multiplyTransposed(weights, weights).data;
  const parts = new Float64Array(requireOrder(order) + 1);
  for (let i = 0; i < weights.rows; i++) {
    for (let j = 0; j <= i; j++) {
      const cosine = i === j ? 1 : cosineOf(inner[i * weights.rows + j], lengths[i], lengths[j]);
      let power = (i === j ? 1 : 2) * outputs[i] * outputs[j];
      for (let n = 0; n <= order; n++, power *= cosine) parts[n] += power * series[i][n] * series[j][n];
    }
  }
  return Array.from(parts, (part) => Math.max(0, part));
}
