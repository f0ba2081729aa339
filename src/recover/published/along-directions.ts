import { cholesky, choleskySolve } from "../../numeric/cholesky.ts";
import { identity, type Matrix, row, rowsOf } from "../../numeric/matrix.ts";
import { multiplyTransposed } from "../../numeric/products.ts";
import { pick, range } from "../../numeric/vector.ts";
import { curvatureOf, leastSquares } from "./least-squares.ts";
import { type PublishedNeuron, type PublishedProblem, type PublishedResult, randomRows } from "./problem.ts";
import { squaredError } from "./squared-error.ts";
import { pack, unpack } from "./student.ts";

const ORIENTING_ROWS = 10_000;

/** Regresses y on σ(t) and σ(-t) for each coordinate t, and keeps the one with more weight. */
function orientedNeurons(problem: PublishedProblem): PublishedNeuron[] {
  const { z, activation, random } = problem;
  const both = rowsOf(identity(z.cols)).flatMap((axis) =>
    [1, -1].map((sign) => ({ weights: axis.map((entry) => sign * entry), bias: 0, output: 0 })),
  );
  const rows = randomRows(problem, ORIENTING_ROWS, random);
  const start = pack(both, 0);
  const linear = range(both.length + 1).map((j) => j * (z.cols + 2));
  const factor = cholesky(curvatureOf(rows, activation, start, linear), 1e-6);
  const descent = pick(squaredError(rows, activation, start).gradient, linear).map((slope) => -slope);
  const outputs = (factor ? choleskySolve(factor, descent) : descent).subarray(1);
  return range(z.cols).map((j) => ({
    ...both[2 * j + (Math.abs(outputs[2 * j + 1]) > Math.abs(outputs[2 * j]) ? 1 : 0)],
    output: outputs[2 * j] + outputs[2 * j + 1],
  }));
}

/** A neuron on each of these unit directions, with its sign, length, bias and output fitted. No direction moves. */
export async function neuronsAlong(
  problem: PublishedProblem,
  directions: Matrix,
): Promise<Omit<PublishedResult, "warnings">> {
  const width = directions.rows;
  const along = { ...problem, z: multiplyTransposed(problem.z, directions) };
  // A homogeneous neuron's length and output do the same job.
  const own = (j: number): number[] => [...(problem.activation.homogeneity === null ? [j] : []), width, width + 1];
  const free = [0, ...range(width).flatMap((j) => own(j).map((offset) => 1 + j * (width + 2) + offset))];
  const { parameters, converged } = await leastSquares(along, pack(orientedNeurons(along), 0), { rounds: 15, free });
  const { neurons, intercept } = unpack(parameters, width);
  return {
    neurons: neurons.map((neuron, j) => ({
      ...neuron,
      weights: row(directions, j).map((entry) => neuron.weights[j] * entry),
    })),
    intercept,
    converged,
  };
}
