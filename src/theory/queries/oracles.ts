/** Oracles: all that a statistical-query learner may know of its target. */
import { requireFunction, requireMethods, requireOptions } from "../../gaussian/inputs.ts";
import { InputError, requireChoice, requireInteger } from "../../numeric/errors.ts";
import { Random } from "../../numeric/random.ts";
import { requireBetween, requirePositive, requireProbability } from "../../numeric/ranges.ts";
import { quantiles } from "../../numeric/statistics.ts";
import { dot, sum } from "../../numeric/vector.ts";
import { type Grid, gridFor, meanProduct } from "../targets/grid.ts";
import {
  drawSample,
  type InputFunction,
  type InputLaw,
  requireLaw,
  requireTarget,
  type Sample,
  type Target,
  valuesOf,
} from "../targets/target.ts";
import { byKernel, type Query, queryValues, splitByLabel, tabulate } from "./means.ts";

type Problem = InputLaw & Pick<Target, "labels">;

export interface Oracle<Question> extends Problem {
  /** Every answer is within this of the truth. */
  readonly tolerance: number;
  /** How many questions it has answered. */
  readonly queries: number;
  ask(query: Question): number;
}

/** Answers E[q(x, y)], for q from -1 to 1. */
export type StatisticalOracle = Oracle<Query>;
/** Answers E[y q(x)], for E[q²] at most 1. */
export type CorrelationalOracle = Oracle<InputFunction>;

export interface OracleOptions {
  /**
   * Honest (the default): the exact mean. Adversarial: 0 if that is within the tolerance, or else the exact mean.
   * Sampled: a mean over fresh examples.
   */
  readonly kind?: "honest" | "adversarial" | "sampled";
  /** Only an honest oracle can do without one. */
  readonly tolerance?: number;
  /** The law of x for exact means. The cube needs none, and nor does a network query to a network target. */
  readonly grid?: Grid;
  /** The most questions it will answer. Default: 1000 if sampled, and otherwise no limit. */
  readonly budget?: number;
  /** If sampled: the chance allowed that any answer is out of tolerance. Default: 0.01. */
  readonly failure?: number;
  /** If sampled and correlational: a bound on the variance of y q(x). Boolean labels need none. */
  readonly variance?: number;
  readonly random?: Random;
}

const MOST_EXAMPLES = 1e9;
const VALUES_AT_ONCE = 2 ** 16;

export function requireOracle(oracle: CorrelationalOracle): void {
  requireMethods("the oracle", oracle, ["ask"], "one from correlationalOracle or familyAdversary");
}

/** An oracle that answers by a rule of your own, and counts. */
export function customOracle<Question>(
  problem: Problem,
  options: Pick<OracleOptions, "tolerance" | "budget">,
  answer: (query: Question) => number,
): Oracle<Question> {
  const { columns, inputs, labels } = requireLaw("the target", problem);
  const { tolerance = 0, budget } = requireOptions(options);
  requireFunction("the rule for answers", answer);
  if (budget !== undefined) requireInteger("budget", budget, 1);
  let queries = 0;
  return {
    columns,
    inputs,
    labels,
    tolerance: requireBetween("tolerance", tolerance, 0),
    get queries() {
      return queries;
    },
    ask(query) {
      if (queries === budget) throw new InputError(`the oracle has answered its budget of ${budget} queries`);
      const value = answer(query);
      queries++;
      return value;
    },
  };
}

function exactOracle<Question>(target: Target, options: OracleOptions, mean: (query: Question) => number) {
  const { kind = "honest", tolerance } = options;
  requireChoice("kind", kind, ["honest", "adversarial", "sampled"]);
  const hidden = kind === "honest" ? 0 : requirePositive("tolerance", tolerance as number);
  return customOracle(target, options, (query: Question) => {
    const truth = mean(query);
    return Math.abs(truth) <= hidden ? 0 : truth;
  });
}

/** Answers with the median of several means. `plan` gives their number and size, from ln(budget / failure) and τ². */
function sampledOracle<Question>(
  target: Target,
  { tolerance, budget = 1000, failure = 0.01, random = new Random() }: OracleOptions,
  plan: (logOdds: number, squaredTolerance: number) => number[],
  total: (query: Question, sample: Sample) => number,
): Oracle<Question> {
  const logOdds = Math.log(budget / requireProbability("failure", failure));
  const [groups, size] = plan(logOdds, requirePositive("tolerance", tolerance as number) ** 2).map(Math.ceil);
  if (groups * size > MOST_EXAMPLES) {
    throw new InputError(`a tolerance of ${tolerance} needs over a billion examples a query; use an exact oracle`);
  }
  const chunk = Math.ceil(VALUES_AT_ONCE / target.columns);
  return customOracle(target, { tolerance, budget }, (query: Question) => {
    const means = new Float64Array(groups).map(() => {
      let sofar = 0;
      for (let left = size; left > 0; left -= chunk) {
        sofar += total(query, drawSample(target, Math.min(left, chunk), random));
      }
      return sofar / size;
    });
    return quantiles(means, [0.5])[0];
  });
}

export function statisticalOracle(target: Target, options: OracleOptions = {}): StatisticalOracle {
  requireTarget(target);
  requireOptions(options);
  if (options.kind === "sampled") {
    // Hoeffding's inequality, and a union bound over the budget.
    return sampledOracle<Query>(
      target,
      options,
      (logOdds, squaredTolerance) => [1, (2 * (Math.LN2 + logOdds)) / squaredTolerance],
      (query, { x, y }) => sum(queryValues(query, x, (i) => y[i])),
    );
  }
  const grid = gridFor(target, options.grid);
  const means = target.values(grid.x);
  return exactOracle<Query>(target, options, (query) => {
    if (target.labels === "real") {
      return dot(
        grid.weights,
        queryValues(query, grid.x, (i) => means[i]),
      );
    }
    const { even, odd } = splitByLabel(query, grid.x);
    return dot(grid.weights, even) + meanProduct(grid, odd, means);
  });
}

export function correlationalOracle(target: Target, options: OracleOptions = {}): CorrelationalOracle {
  requireTarget(target);
  requireOptions(options);
  if (options.kind === "sampled") {
    const variance = options.variance ?? (target.labels === "boolean" ? 1 : undefined);
    if (variance === undefined) throw new InputError("real labels need the option variance, a bound on Var[y q(x)]");
    // y q(x) may be unbounded, so a plain mean would not concentrate.
    return sampledOracle<InputFunction>(
      target,
      options,
      (logOdds, squaredTolerance) => [8 * logOdds, (4 * requirePositive("variance", variance)) / squaredTolerance],
      (query, { x, y }) => dot(y, valuesOf(query, x)),
    );
  }
  let grid: Grid | undefined;
  let means: Float64Array | undefined;
  return exactOracle<InputFunction>(target, options, (query) => {
    const correlate = options.grid ? null : byKernel(query, target);
    if (correlate) return correlate(target);
    grid ??= gridFor(target, options.grid);
    means ??= target.values(grid.x);
    return meanProduct(grid, tabulate(query, grid), means);
  });
}

/**
 * For labels of -1 and 1 only: answers each statistical query with one correlational query, at the same tolerance.
 * So a lower bound for correlational queries binds every statistical-query learner.
 */
export function booleanReduction(oracle: CorrelationalOracle, options: { grid?: Grid } = {}): StatisticalOracle {
  requireOracle(oracle);
  if (oracle.labels !== "boolean")
    throw new InputError("the reduction needs Boolean labels; for real ones it is false");
  const grid = gridFor(oracle, requireOptions(options).grid);
  return customOracle(oracle, oracle, (query: Query) => {
    const { even, odd } = splitByLabel(query, grid.x);
    return dot(grid.weights, even) + oracle.ask({ values: (x) => (x === grid.x ? odd : splitByLabel(query, x).odd) });
  });
}
