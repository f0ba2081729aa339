import { toActivation } from "../../../src/gaussian/activations.ts";
import { rowsOf } from "../../../src/numeric/matrix.ts";
import { Random } from "../../../src/numeric/random.ts";
import { variance } from "../../../src/numeric/statistics.ts";
import { orthonormalise } from "../../../src/numeric/subspace.ts";
import { dot, norm, normalise } from "../../../src/numeric/vector.ts";
import { Task } from "../../../src/passes/task.ts";

export function predict({ neurons, intercept }, { z, activation }) {
  return Float64Array.from(rowsOf(z), (x) =>
    neurons.reduce(
      (total, { weights, bias, output }) => total + output * activation.value(dot(weights, x) + bias),
      intercept,
    ),
  );
}

/** A problem, with its teacher's neurons as `truth`. */
export function planted({
  inputs,
  outputs,
  rows,
  seed,
  activation = "relu",
  orthogonal = false,
  bias = 0,
  length = 1,
}) {
  const random = new Random(seed);
  const raw = random.normalMatrix(outputs.length, inputs);
  const truth = rowsOf(orthogonal ? orthonormalise(raw) : raw).map((weights, j) => ({
    weights: normalise(weights).map((entry) => length * entry),
    bias: random.uniform(-bias, bias),
    output: outputs[j],
  }));
  const problem = { z: random.normalMatrix(rows, inputs), activation: toActivation(activation) };
  return {
    ...problem,
    y: predict({ neurons: truth, intercept: 5 }, problem),
    weights: null,
    random,
    task: new Task(),
    truth,
  };
}

/** The largest 1 - cos from a true neuron to its nearest found one. A neuron that points the wrong way fails. */
export function worstGap({ neurons }, { truth }) {
  const cosine = (a, b) => dot(a, b) / (norm(a) * norm(b));
  return Math.max(
    ...truth.map(({ weights }) => 1 - Math.max(...neurons.map((found) => cosine(found.weights, weights)))),
  );
}

export function unexplained(result, problem) {
  const squares = predict(result, problem).map((value, i) => (value - problem.y[i]) ** 2);
  return squares.reduce((a, b) => a + b) / squares.length / variance(problem.y);
}
