/**
 * Sobol's main and total indices of the saved model, with each column drawn from its own values and independently of
 * the others. The number of predictions that this takes hardly depends on the table.
 */

import type { Model } from "../../model/predictions.ts";
import {
  column,
  fromRows,
  row,
  rowsOf,
  scaledColumns,
  selectColumns,
  selectRows,
  toRows,
} from "../../numeric/matrix.ts";
import { gram } from "../../numeric/products.ts";
import { Random } from "../../numeric/random.ts";
import { variance } from "../../numeric/statistics.ts";
import { dot, orderOf, range, sum } from "../../numeric/vector.ts";
import { standardise } from "../../sample/standardise.ts";
import { type Block, thinBlock } from "../../table/encode/block.ts";
import { observedIn } from "../check/scores.ts";
import { NEGLIGIBLE_SHARE } from "../check/validation.ts";
import { type Marginal, marginalOf, sourcesOf } from "./marginals.ts";
import { drawRows, type Means, type Sweep, sweepAll, varianceOf } from "./sweeps.ts";

export interface Importance {
  /** A column of the table. A category is one column. */
  readonly column: string;
  /** The share of the predictions' variance that the column accounts for alone. */
  readonly main: number;
  /** The same with all of its interactions. */
  readonly total: number;
  /** Of the hypothesis that the directions do not involve the column: for a category, any of its levels. */
  readonly pValue: number | null;
}

/** The mean prediction as one column varies, averaged over the others. */
export interface Effect {
  readonly column: string;
  /** Numbers in the column's own units, or a category's levels. */
  readonly at: readonly (number | string)[];
  /** A list for each response, or for each of its classes. */
  readonly means: number[][];
}

export interface Ranking {
  readonly importance: readonly Importance[];
  readonly effects: readonly Effect[];
  readonly correlated: readonly string[];
}

const MOST_CELLS = 1e6;
/** Sixteen nodes follow a curve. Four only tell which columns of a wide table deserve that. */
const DEPTH = { fine: 3, coarse: 1 };
const MOST_FINE_COLUMNS = 64;
/** The base rows of the first look at every column, and the pool that they are chosen from. */
const PILOT = { rows: 4, pool: 64 };
/** The base rows of the second look, which the leading columns share out by their effects. */
const REFINED = { columns: 24, rows: 400, least: 6 };
const VARIANCE_ROWS = 1024;
const MOST_EFFECTS = 6;
/** A correlation counts if it passes this, and chance by so many standard errors. */
const CORRELATION = { least: 0.3, errors: 4 };

/** The base rows are spread over the predictions, so that they cannot all lie where the link is flat. */
function pilotSweeps(means: Means, marginals: readonly Marginal[], random: Random): Sweep[] {
  const { x } = drawRows(marginals, PILOT.pool, random);
  const order = orderOf(row(means(x), 0));
  const base = selectRows(
    x,
    range(PILOT.rows).map((i) => order[Math.floor(((i + 0.5) * PILOT.pool) / PILOT.rows)]),
  );
  return sweepAll(
    means,
    marginals,
    marginals.map(() => base),
  );
}

function correlatedAmong(leading: readonly Marginal[], { x, weights }: Block): string[] {
  const owners = leading.flatMap(({ input, columns }) => columns.map(() => input.name));
  const columns = leading.flatMap((own) => own.columns);
  if (columns.length < 2) return [];
  const products = gram(standardise({ x: selectColumns(x, columns), weights }).x, { weights });
  const bar = Math.max(CORRELATION.least, CORRELATION.errors / Math.sqrt(x.rows));
  const isCorrelated = (name: string, a: number): boolean =>
    row(products, a).some((value, b) => owners[b] !== name && Math.abs(value) > bar * row(products, a)[a]);
  return [...new Set(owners.filter(isCorrelated))];
}

/** `all` are the rows fitted, in the table's own units. `test` takes the encoded columns of one column of the table. */
export function rankColumns(
  { predictor, encoding, responses }: Model,
  all: Block,
  seed: number,
  test?: (columns: readonly number[]) => number | null,
  exposure: number | null = null,
): Ranking {
  const rows = thinBlock(all, Math.ceil(MOST_CELLS / all.x.cols));
  const random = new Random(seed);
  const means: Means = (x) => {
    const counts = fromRows(predictor.means(x).flatMap(rowsOf));
    // It is the rate that the inputs act on.
    return exposure === null
      ? counts
      : scaledColumns(
          counts,
          column(x, exposure).map((amount) => 1 / amount),
        );
  };
  // Each response counts in units of its own variance.
  const units = observedIn(rows, responses).flatMap(({ outputs, weights }) => {
    const spread = sum(rowsOf(outputs).map((values) => variance(values, weights)));
    return range(outputs.rows).map(() => 1 / (spread || 1));
  });
  const effectOf = ({ total }: Sweep): number => dot(total, units);
  const byEffect = (a: Sweep, b: Sweep): number => effectOf(b) - effectOf(a);

  const sources = sourcesOf(encoding.inputs);
  const isWide = sources.length > MOST_FINE_COLUMNS;
  const marginals = sources.map((source) => marginalOf(source, rows, isWide ? DEPTH.coarse : DEPTH.fine));
  const pilot = pilotSweeps(means, marginals, random).sort(byEffect);
  const ranked = pilot.map(({ marginal }, rank) =>
    isWide && rank < REFINED.columns ? marginalOf(marginal, rows, DEPTH.fine) : marginal,
  );
  const leading = pilot.slice(0, REFINED.columns);
  const perEffect = REFINED.rows / (sum(pilot.map(effectOf)) || 1);
  const bases = leading.map((own) => drawRows(ranked, REFINED.least + Math.round(perEffect * effectOf(own)), random).x);
  const refined = sweepAll(means, ranked.slice(0, leading.length), bases);
  const sweeps = [...refined, ...pilot.slice(leading.length)].sort(byEffect);

  // Sampling error must not let the main effects sum to more than the whole, nor a total effect exceed it.
  const whole = Math.max(
    dot(varianceOf(means, sweeps, VARIANCE_ROWS, random), units),
    sum(sweeps.map(({ main }) => dot(main, units))),
    effectOf(sweeps[0]),
    Number.MIN_VALUE,
  );
  const notable = sweeps.slice(0, REFINED.columns).filter((own) => effectOf(own) / whole > NEGLIGIBLE_SHARE);
  return {
    importance: sweeps
      .filter(({ marginal }) => marginal.columns[0] !== exposure)
      .map(({ marginal, main, total }) => ({
        column: marginal.input.name,
        main: dot(main, units) / whole,
        total: dot(total, units) / whole,
        pValue: test?.(marginal.columns) ?? null,
      })),
    effects: notable.slice(0, MOST_EFFECTS).map(({ marginal, curves }) => ({
      column: marginal.input.name,
      at: marginal.nodes.map(({ at }) => at),
      means: toRows(curves),
    })),
    correlated: correlatedAmong(
      notable.map(({ marginal }) => marginal),
      rows,
    ),
  };
}

export const UNRANKED = { importance: null, effects: null, correlated: null } as const;
