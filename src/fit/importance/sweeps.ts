/** Moves one column through its values, with the others held, and splits the variance that this gives the predictions. */

import { fromRows, type Matrix, matrix, row, rowRange, rowsOf } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import { variance } from "../../numeric/statistics.ts";
import { addScaled, orderOf, range, sum } from "../../numeric/vector.ts";
import type { Marginal } from "./marginals.ts";

/** From encoded rows to predictions: outputs x rows. */
export type Means = (x: Matrix) => Matrix;

/** Rows whose columns were drawn independently, with the node that each marginal gave each row. */
export interface Draw {
  readonly x: Matrix;
  readonly choices: readonly Int32Array[];
}

/** What one column does, for each output. */
export interface Sweep {
  readonly marginal: Marginal;
  /** outputs x nodes: the mean prediction with the column at each node. */
  readonly curves: Matrix;
  /** The variance of that mean, and the mean variance with the other columns held. */
  readonly main: Float64Array;
  readonly total: Float64Array;
}

const ROWS_AT_ONCE = 512;

/** Irrational rotations that share no period, so that the rows fill the space of several columns evenly (Richtmyer). */
const ROTATIONS = [(1 + Math.sqrt(5)) / 2, ...[2, 3, 7, 11, 13, 19].map(Math.sqrt)];

/** A Latin hypercube. The first marginals, which should be the strongest, are also balanced against each other. */
export function drawRows(marginals: readonly Marginal[], count: number, random: Random): Draw {
  const x = matrix(count, sum(marginals.map(({ columns }) => columns.length)));
  const choices = marginals.map(({ nodes, columns }, m) => {
    let [node, below] = [0, nodes[0].mass];
    const order =
      m < ROTATIONS.length
        ? orderOf(range(count).map((i) => ((i + 0.5) * ROTATIONS[m]) % 1))
        : random.shuffle(range(count));
    const strata = new Int32Array(count);
    for (let rank = 0; rank < count; rank++) {
      while (node < nodes.length - 1 && below < (rank + 0.5) / count) below += nodes[++node].mass;
      strata[order[rank]] = node;
    }
    for (let k = 0; k < columns.length; k++) {
      for (let i = 0; i < count; i++) x.data[i * x.cols + columns[k]] = nodes[strata[i]].values[k];
    }
    return strata;
  });
  return { x, choices };
}

/** `predictions` has a row for each output, which holds each base row's nodes in turn. */
function sweepFrom(marginal: Marginal, predictions: Matrix): Sweep {
  const masses = Float64Array.from(marginal.nodes, ({ mass }) => mass);
  const count = predictions.cols / masses.length;
  const curves = matrix(predictions.rows, masses.length);
  const total = new Float64Array(predictions.rows);
  for (const [output, values] of rowsOf(predictions).entries()) {
    for (const own of rowsOf(matrix(count, masses.length, values))) {
      addScaled(row(curves, output), own, 1 / count);
      // Measuring from the first node makes a column with no effect exactly 0.
      const changes = own.map((value) => value - own[0]);
      total[output] += variance(changes, masses) / count;
    }
  }
  // A mean of few rows keeps a little of the interactions, which is taken out.
  const main = total.map((all, output) =>
    Math.max(0, Math.min(all, (count * variance(row(curves, output), masses) - all) / (count - 1))),
  );
  return { marginal, curves, main, total };
}

/** Sweeps each marginal over its own base rows. The model is called on batches, since each call has a fixed cost. */
export function sweepAll(means: Means, marginals: readonly Marginal[], bases: readonly Matrix[]): Sweep[] {
  const batch = matrix(ROWS_AT_ONCE, bases[0].cols);
  const sizes = marginals.map(({ nodes }, m) => nodes.length * bases[m].rows);
  const all = sum(sizes);
  const outputs: Float64Array[] = [];
  let written = 0;
  const flush = (count: number): void => {
    for (const [output, values] of rowsOf(means(rowRange(batch, 0, count))).entries()) {
      outputs[output] ??= new Float64Array(all);
      outputs[output].set(values, written - count);
    }
  };
  for (const [m, { nodes, columns }] of marginals.entries()) {
    for (const base of rowsOf(bases[m])) {
      for (const { values } of nodes) {
        const start = (written++ % ROWS_AT_ONCE) * batch.cols;
        batch.data.set(base, start);
        batch.data.set(values, start + columns[0]);
        if (written % ROWS_AT_ONCE === 0 || written === all) flush(((written - 1) % ROWS_AT_ONCE) + 1);
      }
    }
  }
  let end = 0;
  return marginals.map((marginal, m) => {
    end += sizes[m];
    return sweepFrom(marginal, fromRows(outputs.map((values) => values.subarray(end - sizes[m], end))));
  });
}

/** Of each output. The sum of the main effects is a control variate, so an additive model's variance is exact. */
export function varianceOf(means: Means, sweeps: readonly Sweep[], count: number, random: Random): Float64Array {
  const { x, choices } = drawRows(
    sweeps.map(({ marginal }) => marginal),
    count,
    random,
  );
  return Float64Array.from(rowsOf(means(x)), (predictions, output) => {
    const additive = new Float64Array(count);
    let exact = 0;
    for (const [m, { curves, marginal }] of sweeps.entries()) {
      const curve = row(curves, output);
      for (let i = 0; i < count; i++) additive[i] += curve[choices[m][i]] - curve[0];
      exact += variance(
        curve,
        Float64Array.from(marginal.nodes, ({ mass }) => mass),
      );
    }
    return exact + variance(predictions) - variance(additive);
  });
}
