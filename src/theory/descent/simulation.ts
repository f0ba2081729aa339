/** Noisy descent run from correlational queries alone, which is why query bounds apply to it. */
import { type Matrix, matrix, row } from "../../numeric/matrix.ts";
import { addScaled, norm, scale } from "../../numeric/vector.ts";
import { type CorrelationalOracle, requireOracle } from "../queries/oracles.ts";
import { type Grid, gridFor, meanProduct } from "../targets/grid.ts";
import { requireTarget, type Target } from "../targets/target.ts";
import { gaussianCoupling, gaussianTotalVariation } from "./coupling.ts";
import type { DifferentiableModel } from "./models.ts";
import {
  checkDescent,
  type Descent,
  type DescentOptions,
  descend,
  finiteStep,
  meanStep,
  type Step,
} from "./noisy-descent.ts";

/** A row of h's derivatives in each parameter, and a last row of h itself, with an entry for each row of x. */
function tabulate(model: DifferentiableModel, parameters: Float64Array, x: Matrix): Matrix {
  const table = matrix(parameters.length + 1, x.rows);
  const gradient = new Float64Array(parameters.length);
  for (let i = 0; i < x.rows; i++) {
    table.data[parameters.length * x.rows + i] = model(parameters, row(x, i), gradient);
    for (let j = 0; j < gradient.length; j++) table.data[j * x.rows + i] = gradient[j];
  }
  return table;
}

/** The part of the step that involves y takes one query for each parameter; the rest needs only the law of x. */
function simulatedStep(
  oracle: CorrelationalOracle,
  { model, stepSize }: DescentOptions,
  grid: Grid,
  parameters: Float64Array,
): Step {
  const onGrid = tabulate(model, parameters, grid.x);
  const outputs = row(onGrid, parameters.length);
  // An oracle may ask about other rows than the grid's, and is then likely to ask every query about the same.
  let other: { x: Matrix; table: Matrix } | undefined;
  const mean = parameters.slice();
  let meanSquaredGradient = 0;
  for (let j = 0; j < parameters.length; j++) {
    const derivative = row(onGrid, j);
    const size = Math.sqrt(meanProduct(grid, derivative, derivative));
    meanSquaredGradient += size * size;
    if (!(size > 0 && size < Infinity)) continue;
    const own = meanProduct(grid, derivative, outputs);
    const query = scale(derivative, 1 / size);
    const answer = oracle.ask({
      values(x) {
        if (x === grid.x) return query;
        if (x !== other?.x) other = { x, table: tabulate(model, parameters, x) };
        return scale(row(other.table, j).slice(), 1 / size);
      },
    });
    mean[j] += 2 * stepSize * (size * answer - own);
  }
  return finiteStep(mean, meanSquaredGradient);
}

/** Noisy descent by a learner that never sees a label. */
export function simulatedDescent(oracle: CorrelationalOracle, options: DescentOptions): Descent {
  requireOracle(oracle);
  checkDescent(options);
  const grid = gridFor(oracle, options.grid);
  return descend(options, (parameters) => simulatedStep(oracle, options, grid, parameters));
}

export interface CoupledDescent extends Descent {
  readonly simulated: Float64Array;
  /** The first step, counted from 1, after which the runs differed. Null if they never did. */
  readonly partedAt: number | null;
  /** The chance of parting at each step taken together, summed. Its mean over runs is the chance of parting. */
  readonly hazard: number;
}

/** Runs noisy descent and its simulation side by side, each with its own law, equal for as long as they can be. */
export function coupledDescent(target: Target, oracle: CorrelationalOracle, options: DescentOptions): CoupledDescent {
  requireTarget(target);
  requireOracle(oracle);
  checkDescent(options);
  const grid = gridFor(target, options.grid);
  const labels = target.values(grid.x);
  let parameters: Float64Array = Float64Array.from(options.start);
  let simulated = parameters;
  let partedAt: number | null = null;
  let hazard = 0;
  const gradientNorms: number[] = [];
  for (let step = 1; step <= options.steps; step++) {
    const { mean, gradientNorm } = meanStep(options, grid, labels, parameters);
    const simulatedMean = simulatedStep(oracle, options, grid, simulated).mean;
    const pair = gaussianCoupling(mean, simulatedMean, options.noise, options.random);
    if (partedAt === null) {
      hazard += gaussianTotalVariation(norm(addScaled(simulatedMean, mean, -1)), options.noise);
      if (!pair.equal) partedAt = step;
    }
    parameters = pair.first;
    simulated = pair.second;
    gradientNorms.push(gradientNorm);
  }
  return { parameters, simulated, partedAt, hazard, gradientNorms };
}
