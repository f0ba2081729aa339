/**
 * Tells a real but far group of rows from errors. An error in an input, such as a misplaced decimal point or a code
 * for "unknown", leaves the row's response like any other. Real values that far out show in the response.
 */
import { column, fromRows, type Matrix, rowsOf, selectRows } from "../numeric/matrix.ts";
import { log } from "../numeric/portable.ts";
import { multiplyTransposed } from "../numeric/products.ts";
import { selectQuantiles } from "../numeric/selection.ts";
import { dot, range, sum } from "../numeric/vector.ts";
import { standardise, standardiseLike } from "./standardise.ts";

export interface FarRow {
  readonly row: number;
  readonly value: number;
  /** From the column's usual values. */
  readonly distance: number;
}

const TAIL = 0.05;
/** Fewer rows cannot check each other, so a fit could not tell whether it predicts them. */
const LEAST_ROWS = 3;
/** Errors are often a little related to the response, and enough rows would make any relation significant. */
const LEAST_ODDS_RATIO = 10;
/** Minus the log of a bound on the chance that errors pass. */
const LEAST_MINUS_LOG_P = 6.5;
/** A row this many times as far out as the one before starts another group. */
const GAP = 5;

/** By Chernoff's bound on the binomial tail; 0 unless the hits are far more common than `chance`. */
function minusLogPValue(hits: number, count: number, chance: number): number {
  const misses = count - hits;
  if (hits < LEAST_ROWS || hits * (1 - chance) < LEAST_ODDS_RATIO * chance * misses) return 0;
  const term = (found: number, share: number): number => (found > 0 ? found * log(found / count / share) : 0);
  return term(hits, chance) + term(misses, 1 - chance);
}

/** True if these rows crowd into a tail of some response, or onto one of its values. `usual` are typical responses. */
function showsInResponse(group: readonly FarRow[], y: Matrix, usual: Matrix): boolean {
  if (group.length < LEAST_ROWS) return false;
  return range(y.cols).some((q) => {
    // A code may fill a whole row, its response too.
    const own = group.flatMap(({ row, value }) => (y.data[row * y.cols + q] === value ? [] : y.data[row * y.cols + q]));
    const others = column(usual, q);
    const [low, high] = selectQuantiles(others, [TAIL, 1 - TAIL]);
    const [middle] = selectQuantiles(Float64Array.from(own), [0.5]);
    const events: ((value: number) => boolean)[] = [
      (value) => value <= low,
      (value) => value >= high,
      (value) => value < low || value > high,
      (value) => value === middle,
    ];
    return events.some((event) => {
      const chance = (others.filter(event).length + 1) / (others.length + 2);
      return minusLogPValue(own.filter(event).length, group.length, chance) > LEAST_MINUS_LOG_P + log(y.cols);
    });
  });
}

/** How far out the real values of one side of a column go; 0 if none of these rows seems real. Sorts `far`. */
export function realReach(far: FarRow[], y: Matrix, usual: Matrix): number {
  far.sort((a, b) => a.distance - b.distance);
  let reach = 0;
  for (let start = 0, end = 1; start < far.length; start = end++) {
    while (end < far.length && far[end].distance <= GAP * far[end - 1].distance) end++;
    if (!showsInResponse(far.slice(start, end), y, usual)) break;
    reach = far[end - 1].distance;
  }
  return reach;
}

const MOST_ANCHORS = 100;

/**
 * The same for far responses, which are real if their rows' inputs `x` stand out. They may do so along any direction,
 * so the features are the columns and each row's likeness to the other far rows, with and without its sign.
 */
export function realResponseReach(far: FarRow[], x: Matrix, usual: Matrix): number {
  if (far.length < LEAST_ROWS) return 0;
  const units = standardise({ x: usual, weights: null });
  const own = selectRows(
    x,
    far.map(({ row }) => row),
  );
  const anchors = standardiseLike(selectRows(own, range(Math.min(MOST_ANCHORS, own.rows))), units);
  const features = (rows: Matrix, holdsAnchors: boolean): Matrix => {
    const products = rowsOf(multiplyTransposed(standardiseLike(rows, units), anchors));
    return fromRows(
      rowsOf(rows).map((inputs, i) => {
        const others = products[i].filter((_, k) => !holdsAnchors || k !== i);
        return [...inputs, sum(others) / others.length, dot(others, others) / others.length];
      }),
    );
  };
  return realReach(
    far.map((one, row) => ({ ...one, row })),
    features(own, true),
    features(usual, false),
  );
}
