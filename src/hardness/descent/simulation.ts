/** Noisy descent run from correlational queries alone, which is why query bounds apply to it. */
import { column, type Matrix, matrix, row } from "../../numeric/matrix.ts";
import { addScaled, norm } from "../../numeric/vector.ts";
import { type Grid, gridFor, meanProduct } from "../grid.ts";
import type { CorrelationalOracle } from "../queries/oracles.ts";
import type { Target } from "../target.ts";
import { gaussianCoupling, gaussianTotalVariation } from "./coupling.ts";
import { checkSchedule, type Descent, type DescentOptions, descend, meanStep } from "./noisy-descent.ts";

/** The part of the step that involves y takes one query for each parameter; the rest needs only the law of x. */
function simulatedStep(
  oracle: CorrelationalOracle,
  options: DescentOptions,
  grid: Grid,
  parameters: Float64Array,
): ReturnType<typeof meanStep> {
  const derivatives = (x: Matrix): Matrix => {
    const result = matrix(x.rows, parameters.length);
    for (let i = 0; i < x.rows; i++) options.model(parameters, row(x, i), row(result, i));
    return result;
  };
  const step = meanStep(options, grid, new Float64Array(grid.x.rows), parameters);
  let known = { x: grid.x, derivatives: derivatives(grid.x) };
  const onGrid = known.derivatives;
  for (let j = 0; j < parameters.length; j++) {
    const derivative = column(onGrid, j);
    const size = Math.sqrt(meanProduct(grid, derivative, derivative));
    if (size === 0) continue;
    const answer = oracle.ask({
      values(x) {
        if (x !== known.x) known = { x, derivatives: derivatives(x) };
        return column(known.derivatives, j).map((value) => value / size);
      },
    });
    step.mean[j] += 2 * options.stepSize * size * answer;
  }
  return step;
}

/** Noisy descent by a learner that never sees a label. */
export function simulatedDescent(oracle: CorrelationalOracle, options: DescentOptions): Descent {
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
  checkSchedule(options);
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
