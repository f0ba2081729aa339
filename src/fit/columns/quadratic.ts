/**
 * The best quadratic surface on a few rows. Here the evidence is exact, under a mixture of Zellner's g-priors, where a
 * network's Laplace evidence is a poor guide.
 */

import { cholesky, choleskySolve } from "../../numeric/cholesky.ts";
import { column, fromRows, type Matrix, matrix } from "../../numeric/matrix.ts";
import { exp, log, log1p } from "../../numeric/portable.ts";
import { apply, multiplyTransposed } from "../../numeric/products.ts";
import { mean } from "../../numeric/statistics.ts";
import { projectOff } from "../../numeric/subspace.ts";
import { dot, norm, normalise, range, sum, times } from "../../numeric/vector.ts";
import { type Block, weightsOf } from "../../table/encode/block.ts";
import { MARGIN } from "../search/gain.ts";
import { screenColumns } from "./screening.ts";
import { logSubsetPrior } from "./selection.ts";

/** Signal-to-noise ratios for each row, from 1 up to rounding. Each is half as likely as the last, as in Zellner and Siow's prior. */
const SIGNAL_RATIOS = range(24).map((j) => 4 ** j);

/** Of a regression with so many terms, over the constant, if it leaves this share of the variance unexplained. */
export function logBayesFactor(observations: number, terms: number, unexplained: number): number {
  const logs = SIGNAL_RATIOS.map((ratio, j) => {
    const g = observations * ratio;
    const misfit = (observations - 1) * log1p(g * Math.max(0, unexplained));
    return 0.5 * ((observations - 1 - terms) * log1p(g) - misfit) - (j + 1) * Math.LN2;
  });
  const largest = Math.max(...logs);
  return largest + log(sum(logs.map((value) => exp(value - largest))));
}

interface Term {
  /** One column, or the two whose product it is. */
  readonly factors: readonly number[];
  readonly mean: number;
  /** Centred, and times the root of each row's weight. */
  readonly values: Float64Array;
}

interface Scored {
  readonly terms: readonly Term[];
  readonly columns: readonly number[];
  readonly unexplained: number;
  /** The log Bayes factor over the constant, with the prior of these terms among those that the columns allow. */
  readonly gain: number;
  /** The same with the prior of the columns. */
  readonly score: number;
}

/** y = intercept + slopes · x + x' curvature x, in the standardised `columns`. */
export interface Surface extends Omit<Scored, "terms" | "score"> {
  readonly intercept: number;
  readonly slopes: Float64Array;
  readonly curvature: Matrix;
  readonly termCount: number;
}

/** Products are tried among this many columns, and a surface has at most so many terms. */
const MOST_FACTORS = 12;
const MOST_TERMS = 30;
/** A term with less of its length off the others' span is aliased with them. */
const ALIASED = 1e-5;

type Scorer = (terms: readonly Term[], unexplained: number) => Scored;

/** Every number of linear terms is equally likely beforehand, and so is every number of products. */
function scorer(observations: number, available: number): Scorer {
  const logPrior = (used: number, among: number): number => logSubsetPrior(used, among) - log(among + 1);
  return (terms, unexplained) => {
    const columns = [...new Set(terms.flatMap(({ factors }) => factors))].sort((a, b) => a - b);
    const linear = terms.filter(({ factors }) => factors.length === 1).length;
    const pairs = (columns.length * (columns.length + 1)) / 2;
    const prior = logPrior(linear, columns.length) + logPrior(terms.length - linear, pairs);
    const gain = logBayesFactor(observations, terms.length, unexplained) + prior;
    return { terms, columns, unexplained, gain, score: gain + logSubsetPrior(columns.length, available) };
  };
}

/** Scores that differ by rounding are tied, as those of aliased terms are, and the earlier stands. */
const best = (models: readonly Scored[]): Scored => models.reduce((a, b) => (b.score > a.score + 1e-6 ? b : a));

/** Adds the best term, again and again. `target` has unit length. */
function forward(pool: readonly Term[], target: Float64Array, most: number, scored: Scorer): Scored[] {
  const residual = target.slice();
  const remainders = new Map(pool.map((term) => [term, normalise(term.values.slice())]));
  const models: Scored[] = [];
  while (models.length < most && remainders.size > 0) {
    const [chosen, unexplained] = [models.at(-1)?.terms ?? [], dot(residual, residual)];
    const next = best(
      Array.from(remainders, ([term, rest]) =>
        scored([...chosen, term], unexplained - dot(rest, residual) ** 2 / dot(rest, rest)),
      ),
    );
    models.push(next);
    const added = [normalise((remainders.get(next.terms[chosen.length]) as Float64Array).slice())];
    projectOff(residual, added);
    for (const [term, rest] of remainders) if (norm(projectOff(rest, added)) < ALIASED) remainders.delete(term);
  }
  return models;
}

/** Of terms that are not aliased. */
function leastSquares(terms: readonly Term[], target: Float64Array): { coefficients: Float64Array; explained: number } {
  const values = fromRows(terms.map((term) => term.values));
  const products = apply(values, target);
  const coefficients = choleskySolve(cholesky(multiplyTransposed(values, values), 1e-13) as Matrix, products);
  return { coefficients, explained: dot(coefficients, products) };
}

/** Drops the least useful term, again and again. */
function backward(start: Scored, target: Float64Array, scored: Scorer): Scored[] {
  if (start.terms.length === 1) return [start];
  const smaller = start.terms
    .map((_, i) => start.terms.toSpliced(i, 1))
    .map((terms) => scored(terms, 1 - leastSquares(terms, target).explained));
  return [start, ...backward(best(smaller), target, scored)];
}

/** The surface on the fewest of the `available` columns that is within the margin of the most probable. Null if there are too few rows. */
export function bestSurface(block: Block, available: readonly number[]): Surface | null {
  const { x, y } = block;
  const weights = weightsOf(block);
  const termOf = (factors: readonly number[], raw: Float64Array): Term => {
    const level = mean(raw, weights);
    return { factors, mean: level, values: raw.map((value, i) => (value - level) * Math.sqrt(weights[i])) };
  };
  const response = termOf([], y.data);
  const target = normalise(response.values.slice());
  const factors = available.length > MOST_FACTORS ? screenColumns(x, y.data, [], [], MOST_FACTORS) : available;
  const linear = available.map((j) => termOf([j], column(x, j)));
  const products = factors
    .flatMap((j, place) => factors.slice(0, place + 1).map((k) => termOf([j, k], times(column(x, j), column(x, k)))))
    .filter(({ values }) => norm(values) > ALIASED);
  const most = Math.min(MOST_TERMS, Math.min(x.rows, sum(weights)) - 3);
  if (most < 1) return null;

  const scored = scorer(sum(weights), available.length);
  const models = [linear, [...linear, ...products]].flatMap((pool) =>
    backward(best(forward(pool, target, most, scored)), target, scored),
  );
  const bar = best(models).score - MARGIN;
  const plausible = models.filter(({ score }) => score > bar);
  const fewest = Math.min(...plausible.map(({ columns }) => columns.length));
  const { terms, columns, gain, unexplained } = best(plausible.filter((model) => model.columns.length === fewest));

  const { coefficients } = leastSquares(terms, response.values);
  const slopes = new Float64Array(fewest);
  const curvature = matrix(fewest, fewest);
  for (const [i, term] of terms.entries()) {
    const [j, k] = term.factors.map((factor) => columns.indexOf(factor));
    if (k === undefined) slopes[j] = coefficients[i];
    else for (const at of [j * fewest + k, k * fewest + j]) curvature.data[at] += coefficients[i] / 2;
  }
  const intercept =
    response.mean -
    dot(
      coefficients,
      terms.map((term) => term.mean),
    );
  return { columns, gain, unexplained, intercept, slopes, curvature, termCount: terms.length };
}
