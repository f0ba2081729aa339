/** How much each model counts in the blend, from its predictions for rows that it has not seen. */

import { mixed } from "../../model/blend.ts";
import { addToDiagonal, diagonal, type Matrix, matrix } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { Random } from "../../numeric/random.ts";
import { addScaled, dot, range, scale, sum } from "../../numeric/vector.ts";
import { type Observed, squaredErrors } from "./scores.ts";

/** The rows are dealt into this many parts, which are the units that are resampled and left out. */
const PARTS = 25;
const ROUNDS_LEFT_OUT = 5;
const RESAMPLES = 20;
/** A pull towards equal shares, worth this many rows. */
const PRIOR_ROWS = 6;
/** A model with less is not worth saving. */
const LEAST_SHARE = 0.04;

/** The shares, summing to 1, with the least squared error, given the Gram matrix of the models' errors. */
function leastError({ rows: size, data }: Matrix): Float64Array {
  const squares = range(size).map((k) => data[k * (size + 1)]);
  const shares = new Float64Array(size);
  shares[squares.indexOf(Math.min(...squares))] = 1;
  const slope = (k: number): number => dot(data.subarray(k * size, (k + 1) * size), shares);
  // Each move passes the best amount from one model to another.
  for (let sweep = 0; sweep < 20; sweep++) {
    for (let a = 0; a < size; a++) {
      for (let b = 0; b < a; b++) {
        const curvature = squares[a] + squares[b] - 2 * data[a * size + b];
        if (!(curvature > 1e-9 * (squares[a] + squares[b]))) continue;
        const amount = Math.max(-shares[a], Math.min(shares[b], (slope(b) - slope(a)) / curvature));
        shares[a] += amount;
        shares[b] -= amount;
      }
    }
  }
  return shares;
}

/** The mean over random reweightings of the parts, so that a few lucky rows cannot give one model everything. */
function steadyShares(parts: readonly Matrix[], rows: number): Float64Array {
  const random = new Random();
  const shares = new Float64Array(parts[0].rows);
  for (let draw = 0; draw < RESAMPLES; draw++) {
    const errors = mixed(
      parts,
      parts.map(() => -log(random.uniform())),
    );
    addToDiagonal(errors, (Math.min(...diagonal(errors)) * PRIOR_ROWS) / rows);
    addScaled(shares, leastError(errors), 1 / RESAMPLES);
  }
  const kept = shares.map((share) => (share < LEAST_SHARE ? 0 : share));
  return scale(kept, 1 / sum(kept));
}

/** The blend gives way to one model that has less than this share of its error, as when another is wild on a few rows. */
const FAR_BETTER = 0.7;

/** The shares, and the blend's means with each row's shares chosen without that row. */
export function chooseShares(
  { outputs, weights, groups }: Observed,
  members: readonly Matrix[],
): { shares: number[]; means: Matrix } {
  const errors = members.map(({ data }) => addScaled(data.slice(), outputs.data, -1));
  const units = groups ? [...new Set(groups)] : null;
  const places = new Map(units?.map((group, place) => [group, place]));
  const count = Math.min(PARTS, units?.length ?? outputs.cols);
  const partOf = (i: number): number => (groups ? (places.get(groups[i]) as number) : i) % count;
  const parts = range(count).map(() => matrix(members.length, members.length));
  for (let at = 0; at < outputs.data.length; at++) {
    const i = at % outputs.cols;
    const { data } = parts[partOf(i)];
    for (let a = 0; a < errors.length; a++) {
      for (let b = 0; b < errors.length; b++) data[a * errors.length + b] += weights[i] * errors[a][at] * errors[b][at];
    }
  }
  const blends = range(Math.min(count, ROUNDS_LEFT_OUT)).map((round) =>
    mixed(
      members,
      steadyShares(
        parts.filter((_, part) => count === 1 || part % ROUNDS_LEFT_OUT !== round),
        outputs.cols,
      ),
    ),
  );
  const data = outputs.data.map((_, at) => blends[partOf(at % outputs.cols) % ROUNDS_LEFT_OUT].data[at]);
  const errorOf = (means: Matrix): number => dot(squaredErrors({ outputs, weights, groups }, means), weights);
  const alone = members.map(errorOf);
  const best = alone.indexOf(Math.min(...alone));
  if (alone[best] < FAR_BETTER * errorOf({ ...outputs, data }))
    return { shares: alone.map((_, k) => Number(k === best)), means: members[best] };
  return { shares: Array.from(steadyShares(parts, outputs.cols)), means: { ...outputs, data } };
}
