/** The design effect of a time series: 1 + 2 Σ ρ_x(k) ρ_e(k) (Bartlett 1935). */
import { rowsOf, selectRows, transpose } from "../../numeric/matrix.ts";
import { addScaled, dot, orderOf, pick, sum } from "../../numeric/vector.ts";
import type { Block } from "../../table/encode/block.ts";
import type { Correlation } from "./design-effect.ts";
import { bothParts, type LocalFit, localFit, type Outcome } from "./residuals.ts";

/** Even a random walk says as much as this many independent rows. */
const LEAST_OBSERVATIONS = 4;
const MOST_ORDER = 10;
const ROWS_PER_ORDER = 40;

function autocovariance(series: readonly Float64Array[], lag: number): number {
  return sum(series.map((values) => dot(values.subarray(lag), values)));
}

const autocorrelation = (series: readonly Float64Array[], lag: number): number =>
  autocovariance(series, lag) / autocovariance(series, 0);

/** What an autoregression leaves of the series' sum of squares, by Burg's method. */
function innovations(series: readonly Float64Array[]): number {
  const order = Math.min(MOST_ORDER, series[0].length / ROWS_PER_ORDER);
  let [forward, backward] = [series, series];
  let left = autocovariance(series, 0);
  for (let lag = 0; lag < order; lag++) {
    const [later, earlier] = [forward.map((own) => own.subarray(1)), backward.map((own) => own.subarray(0, -1))];
    const product = sum(later.map((own, k) => dot(own, earlier[k])));
    const reflection = (2 * product) / (autocovariance([...later, ...earlier], 0) || 1);
    forward = later.map((own, k) => addScaled(own.slice(), earlier[k], -reflection));
    backward = earlier.map((own, k) => addScaled(own.slice(), later[k], -reflection));
    left *= 1 - reflection ** 2;
  }
  return left;
}

/** The sum runs to the first lag at which the residuals no longer agree. Longer lags stand for ever more of their neighbours. */
function sumOverLags(residuals: readonly Float64Array[], columns: readonly Float64Array[]): Float64Array {
  const effects = new Float64Array(columns.length).fill(1);
  const squares = columns.map((values) => dot(values, values));
  for (let first = 1, width = 1; first < residuals[0].length / 2; first += width, width = Math.ceil(first / 3)) {
    const lag = first + ((width - 1) >> 1);
    const shared = autocorrelation(residuals, lag);
    if (!(shared > 0)) break;
    const own = columns.map((values, j) => autocovariance([values], lag) / squares[j]);
    addScaled(effects, own, 2 * width * shared);
  }
  return effects;
}

function inOrder(outcomes: readonly Outcome[], order: readonly number[]): Float64Array[][] {
  return bothParts(outcomes).map((series) => series.map((values) => pick(values, order)));
}

/**
 * Unrelated series can share their slow swings by chance, but not their steps. So only a model that predicts the steps,
 * by more than its parameters would anyway, has explained any of the drift.
 */
export function fitOfSteps(outcomes: readonly Outcome[], order: readonly number[], freedom: number): LocalFit {
  const [before, after] = inOrder(outcomes, order).map(innovations);
  return localFit(after / before, order.length, freedom);
}

export function correlationOverTime({ x }: Block, time: Float64Array): Correlation {
  const order = orderOf(time);
  const columns = rowsOf(transpose(selectRows(x, order)));
  return (outcomes, freedom) => {
    const [total, left] = inOrder(outcomes, order);
    const local = fitOfSteps(outcomes, order, freedom);
    const [residuals, spent] = local.gain > 0 ? [left, freedom] : [total, 1];
    // A fit takes most from the slow part of the noise, which is the part that counts here.
    const restored = (effect: number): number =>
      Math.min(x.rows / LEAST_OBSERVATIONS, 1 + (effect - 1) / Math.max(0.25, 1 - (spent * effect) / x.rows));
    return {
      local,
      z: autocorrelation(residuals, 1) * Math.sqrt(x.rows),
      byColumn: sumOverLags(residuals, columns).map(restored),
    };
  };
}
