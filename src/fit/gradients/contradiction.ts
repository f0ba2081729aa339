/** Whether the gradients agree with the values. Between two near runs, the trapezoid rule gives the change of the response. */

import { significant } from "../../numeric/format.ts";
import { column, fromRows, type Matrix, row, rowRange, rowsOf, squaredLengths } from "../../numeric/matrix.ts";
import { multiplyTransposed } from "../../numeric/products.ts";
import { addScaled, dot, orderOf, range, sum, times } from "../../numeric/vector.ts";
import { quoted } from "../../table/cells/grid.ts";

/** Each run is paired with those at these places among its neighbours. The very nearest would differ only by noise. */
const NEIGHBOURS = [1 / 16, 1 / 8, 1 / 4];
/** The rule itself errs where the response bends, so a factor must pass this, and by so many standard errors. */
const TOLERATED = { factor: 1.5, errors: 4 };
const MOST_PAIRED_ROWS = 300;

/** Distances count only as far as the gradients say that the response moves. */
function nearPairs(x: Matrix, gradients: Matrix): (readonly [number, number])[] {
  const moves = multiplyTransposed(x, gradients);
  const squares = squaredLengths(moves);
  return rowsOf(multiplyTransposed(moves, moves)).flatMap((products, i) => {
    const order = orderOf(products.map((product, k) => squares[k] - 2 * product));
    return NEIGHBOURS.map((place) => [i, order[Math.ceil(place * (x.rows - 1))]] as const);
  });
}

/** The factor that `implied` needs to match `seen`, if it cannot be 1. Both err, so it lies between two regressions (Frisch). */
function misfit(implied: Float64Array, seen: Float64Array, runs: number): { factor: number; left: number } | null {
  const [cross, own, other] = [dot(implied, seen), dot(implied, implied), dot(seen, seen)];
  const explained = (cross * cross) / (own * other);
  const doubt = TOLERATED.errors * Math.sqrt(Math.max(0, 1 / explained - 1) / runs);
  if (!(doubt < 1)) return null;
  const factor = cross / own;
  const isOff =
    factor < 0 || factor * (1 - doubt) > TOLERATED.factor || factor / explained / (1 - doubt) < 1 / TOLERATED.factor;
  return isOff ? { factor, left: other * (1 - explained) } : null;
}

/** Tries a wrong factor on all the gradients and on each column's, and names the one that explains most. */
export function contradictions(points: Matrix, y: Float64Array, slopes: Matrix, names: readonly string[]): string[] {
  const [x, gradients] = [points, slopes].map((all) => rowRange(all, 0, Math.min(all.rows, MOST_PAIRED_ROWS)));
  const pairs = nearPairs(x, gradients);
  const terms = fromRows(
    pairs.map(([a, b]) =>
      times(addScaled(row(gradients, a).slice(), row(gradients, b)), addScaled(row(x, a).slice(), row(x, b), -1)).map(
        (twice) => twice / 2,
      ),
    ),
  );
  const implied = Float64Array.from(rowsOf(terms), sum);
  const seen = Float64Array.from(pairs, ([a, b]) => y[a] - y[b]);
  const suspects = [
    { subject: "The gradients contradict", found: misfit(implied, seen, x.rows) },
    ...range(x.cols).map((j) => {
      const own = column(terms, j);
      const rest = addScaled(addScaled(seen.slice(), implied, -1), own);
      return { subject: `The gradients in ${quoted(names[j])} contradict`, found: misfit(own, rest, x.rows) };
    }),
  ].flatMap(({ subject, found }) => (found ? { subject, ...found } : []));
  return suspects
    .sort((a, b) => a.left - b.left)
    .slice(0, 1)
    .map(
      ({ subject, factor }) =>
        `${subject} the values, and would agree if multiplied by about ${significant(factor, 2)}. Check their units and sign.`,
    );
}
