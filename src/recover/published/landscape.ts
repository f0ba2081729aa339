/** Recovery by the designed objectives of Ge, Lee and Ma (2018). The directions are the objectives' own, unpolished. */

import { cholesky, invertLower } from "../../numeric/cholesky.ts";
import { congruence } from "../../numeric/congruence.ts";
import { symmetricEigen } from "../../numeric/eigen.ts";
import { InputError } from "../../numeric/errors.ts";
import { counted } from "../../numeric/format.ts";
import { copyOf, identity, type Matrix, matrix, rowsOf, transpose } from "../../numeric/matrix.ts";
import { multiply, multiplyTransposed } from "../../numeric/products.ts";
import { dot, norm, normalise, orderOf, scale } from "../../numeric/vector.ts";
import { neuronsAlong } from "./along-directions.ts";
import { type EvenMoments, pairProducts, sampleMoments, secondAsMatrix } from "./even-moments.ts";
import { minimise, type Objective } from "./minimise.ts";
import { designedValue, truncatedValue } from "./objectives.ts";
import type { PublishedOptions } from "./options.ts";
import type { PublishedProblem, PublishedResult } from "./problem.ts";
import { coefficient, requireCoefficient, requireOneSign, secondOrderSpan, spanWarnings } from "./second-order.ts";

const RESTARTS = 4;
/** The theorem's mu of 0.01 or less conditions the problem badly, and hides the signal under the sampling noise. */
const MU = 1;
/** Rows of G's minimiser are orthogonal in the right metric; a larger cosine shows that the model fails. */
const MOST_COSINE = 0.4;

interface Found {
  /** A row for each neuron, of any length. */
  readonly directions: Matrix;
  readonly warnings: readonly string[];
}

/** The lowest minimum from several random square matrices, each followed by `extra`. */
async function bestMinimum(
  { random, task }: PublishedProblem,
  objective: Objective,
  size: number,
  extra: readonly number[] = [],
): Promise<Matrix> {
  task.begin("Minimising the objective");
  const minima = [];
  for (let restart = 0; restart < RESTARTS; restart++) {
    const rows = scale(random.normals(size * size), 1 / Math.sqrt(size));
    minima.push(await minimise(objective, Float64Array.from([...rows, ...extra]), task));
  }
  const { parameters } = minima[orderOf(minima.map(({ value }) => value))[0]];
  return matrix(size, size, parameters.subarray(0, size * size));
}

/** Projects on the neurons' span, finds the directions there, and fits everything else along them. */
async function recoverInSpan(
  method: string,
  problem: PublishedProblem,
  search: (moments: EvenMoments, outputSign: number) => Promise<Found>,
): Promise<PublishedResult> {
  const { z, activation, width, task } = problem;
  const c2 = coefficient(activation, 2);
  if ((width ?? 0) > z.cols) {
    throw new InputError(
      `${method} needs independent neurons, so at most ${z.cols} here, but the width is ${width}; use the method auto`,
    );
  }
  if (c2 === 0 && width !== z.cols) {
    throw new InputError(
      `${activation.name} has c_2 = 0, so ${method} cannot find the neurons' span; it needs the width ${z.cols}, a neuron for each input`,
    );
  }
  task.begin("Estimating moments");
  const span = secondOrderSpan(problem, width);
  if (method === "landscape" && c2 !== 0) requireOneSign(method, span);
  const warnings = c2 === 0 ? [] : spanWarnings(method, problem, span);
  if (span.axes.rows === 0) return { neurons: [], intercept: 0, warnings };
  const moments = await sampleMoments({ ...problem, z: multiplyTransposed(z, span.axes) }, task);
  const found = await search(moments, Math.sign(c2 * span.eigenvalues[0]) || 1);
  const directions = multiply(found.directions, span.axes);
  rowsOf(directions).forEach(normalise);
  task.begin("Fitting the outputs");
  return { ...(await neuronsAlong(problem, directions)), warnings: [...warnings, ...found.warnings] };
}

function overlapWarnings(rows: Matrix, assumed: string): string[] {
  const units = rowsOf(copyOf(rows)).map(normalise);
  const overlaps = units.some((a, j) => units.some((b, k) => k < j && Math.abs(dot(a, b)) > MOST_COSINE));
  const cause = `The rows may be too few, the neurons not ${assumed}, or their biases large.`;
  return overlaps ? [`The objective's minimum does not separate the neurons. ${cause}`] : [];
}

/**
 * For independent weights the rows' lengths are measured by M, the sum of a_i w_i w_i' = L L'. The search runs over
 * C = B L, where that metric is the identity. Its minimiser B is a dual basis, and the neurons lie along B M = C L'.
 */
async function designedDirections(
  problem: PublishedProblem,
  moments: EvenMoments,
  { sign, toMetric }: { sign: number; toMetric: number | null },
): Promise<Found> {
  const size = moments.inputs;
  const metric = toMetric === null ? null : scale(moments.second.slice(), toMetric);
  const factor = metric ? cholesky(secondAsMatrix({ ...moments, second: metric })) : identity(size);
  if (!factor) {
    throw new InputError(
      `the second moments do not show ${counted(size, "independent neuron")} of one sign; give a smaller width or more rows`,
    );
  }
  const inverse = invertLower(factor);
  const axes = transpose(inverse);
  // lambda must outweigh the quartic term, whose size is that of the tensor in the search's coordinates.
  const pairs = pairProducts(inverse);
  const lambda = norm(congruence(pairs, moments.fourth).data) + 1e-12;
  const objective: Objective = (c) => {
    const b = multiplyTransposed(matrix(size, size, c), axes);
    const { value, gradient } = designedValue(moments, { sign, mu: MU, lambda, metric }, b);
    return { value, gradient: multiplyTransposed(gradient, inverse).data };
  };
  const rows = await bestMinimum(problem, objective, size);
  return {
    directions: multiplyTransposed(rows, factor),
    warnings: overlapWarnings(rows, metric ? "independent" : "orthogonal"),
  };
}

/** The objective G, whose local minima are all global. It needs c_4 ≠ 0 and output weights of one sign. */
export async function landscape(problem: PublishedProblem, options: PublishedOptions = {}): Promise<PublishedResult> {
  const c4 = requireCoefficient("landscape", problem.activation, 4);
  const c2 = coefficient(problem.activation, 2);
  const fallback = c2 === 0 ? "orthogonal" : "independent";
  const independent = (options.assume ?? fallback) === "independent";
  if (independent) requireCoefficient("landscape for independent weights", problem.activation, 2);
  return recoverInSpan("landscape", problem, (moments, outputSign) =>
    designedDirections(problem, moments, {
      sign: Math.sign(c4) * outputSign,
      toMetric: independent ? outputSign / (Math.SQRT2 * c2) : null,
    }),
  );
}

/** The risk cut to orders 2 and 4. That it has no spurious minima is a conjecture. Output weights may have any sign. */
export async function truncated(problem: PublishedProblem): Promise<PublishedResult> {
  const [c4, c2] = [4, 2].map((order) => requireCoefficient("truncated", problem.activation, order));
  return recoverInSpan("truncated", problem, async (moments) => {
    const size = moments.inputs;
    const objective: Objective = (parameters) => {
      const rows = matrix(size, size, parameters.subarray(0, size * size));
      const { value, gradient, outputGradient } = truncatedValue(
        moments,
        [c2, c4],
        rows,
        parameters.subarray(size * size),
      );
      return { value, gradient: Float64Array.from([...gradient.data, ...outputGradient]) };
    };
    // Independent neurons have as many positive outputs as M has positive eigenvalues.
    const outputs = Array.from(symmetricEigen(secondAsMatrix(moments)).values, (value) => value / (Math.SQRT2 * c2));
    return { directions: await bestMinimum(problem, objective, size, outputs), warnings: [] };
  });
}
