import { cholesky, choleskyInverse } from "../../numeric/cholesky.ts";
import { InputError } from "../../numeric/errors.ts";
import { counted } from "../../numeric/format.ts";
import type { Point } from "../../numeric/gauss-newton.ts";
import { row } from "../../numeric/matrix.ts";
import { combineRows, multiplyTransposed } from "../../numeric/products.ts";
import { addScaled, orderOf, range } from "../../numeric/vector.ts";
import { curvatureOf, leastSquares } from "./least-squares.ts";
import { type PublishedProblem, type PublishedResult, randomRows } from "./problem.ts";
import { requireCoefficient, requireOneSign, secondOrderSpan, spanWarnings } from "./second-order.ts";
import { pack, randomWeights, unpack } from "./student.ts";

const RESTARTS = 4;
/** The dense fit takes time as the cube of this. */
const MOST_PARAMETERS = 1500;

/** Drops the neuron that the others' outputs can best make up for (Hassibi and Stork 1993). */
function withoutWeakest(problem: PublishedProblem, parameters: Float64Array): Float64Array {
  const stride = problem.z.cols + 2;
  const linear = range((parameters.length - 1) / stride + 1).map((j) => j * stride);
  const curvature = curvatureOf(problem, problem.activation, parameters, linear);
  const factor = cholesky(curvature, 1e-9 * Math.max(...curvature.data));
  if (!factor) return parameters.slice(0, -stride);
  const inverse = choleskyInverse(factor);
  const outputs = Float64Array.from(linear, (index) => parameters[index]);
  const weakest = orderOf(outputs.map((output, j) => (j > 0 ? output ** 2 / row(inverse, j)[j] : Infinity)))[0];
  addScaled(outputs, row(inverse, weakest), -outputs[weakest] / row(inverse, weakest)[weakest]);
  const neurons = unpack(parameters, stride - 2).neurons.map((neuron, j) => ({ ...neuron, output: outputs[j + 1] }));
  return pack(
    neurons.filter((_, j) => j + 1 !== weakest),
    outputs[0],
  );
}

/** Fits twice the width from a random start, then drops neurons down to the width. Returns each fit on the way. */
async function fitAndThin(problem: PublishedProblem, width: number, sign: number): Promise<Point[]> {
  const start = range(2 * width).map(() => ({
    weights: randomWeights(problem.z.cols, problem.random),
    bias: 0,
    output: sign / width,
  }));
  const path = [await leastSquares(problem, pack(start, 0), { rounds: 20 })];
  for (let i = 0; i < width; i++) {
    const rounds = i + 1 < width ? 4 : 20;
    path.push(await leastSquares(problem, withoutWeakest(problem, path[i].parameters), { rounds }));
  }
  return path;
}

/**
 * PCA for output weights of one sign (Diakonikolas, Kane, Kontonis and Zarifis 2020): project on the top eigenvectors
 * of E[y (z z' - I)] and fit a network there. Restarted least squares stands in for the paper's grid search, which is
 * exponential in the squared width. Blind to neurons that cancel at order 2.
 */
export async function pca(problem: PublishedProblem): Promise<PublishedResult> {
  const { activation, random, task } = problem;
  const c2 = requireCoefficient("pca", activation, 2);
  task.begin("Finding the span");
  const span = secondOrderSpan(problem, problem.width);
  requireOneSign("pca", span);
  const { axes } = span;
  const warnings = spanWarnings("pca", problem, span);
  const width = problem.width ?? axes.rows;
  if (width === 0) return { neurons: [], intercept: 0, warnings };
  const size = 2 * width * (axes.rows + 2);
  if (size > MOST_PARAMETERS) {
    throw new InputError(
      `pca fits at most ${MOST_PARAMETERS} parameters, and width ${width} needs ${size}; use the method auto`,
    );
  }

  task.begin("Fitting within the span");
  const projected = { ...problem, z: multiplyTransposed(problem.z, axes) };
  const search = { ...projected, ...randomRows(projected, Math.max(2000, 10 * size), random) };
  // The Bayesian information criterion, on the rows searched.
  const score = ({ value, parameters }: Point): number =>
    search.y.length * Math.log(value + 1e-12) + parameters.length * Math.log(search.y.length);
  const fits: Point[] = [];
  for (let restart = 0; restart < RESTARTS; restart++) {
    fits.push(...(await fitAndThin(search, width, Math.sign(c2 * span.eigenvalues[0]))));
  }
  const best = await leastSquares(projected, fits[orderOf(fits.map(score))[0]].parameters, { rounds: 8 });
  const { neurons, intercept } = unpack(best.parameters, axes.rows);
  if (neurons.length > width) {
    warnings.push(`${counted(width, "neuron")} did not fit within the span, so the network has ${neurons.length}.`);
  }
  return {
    neurons: neurons.map((neuron) => ({ ...neuron, weights: combineRows(axes, neuron.weights) })),
    intercept,
    converged: best.converged,
    warnings,
  };
}
