/** A ridge model evaluated along its own coordinates. */
import { DEFAULT_LEVEL, type ModelFile } from "../model/model.ts";
import type { Predictor, ResponsePredictions } from "../model/predictions.ts";
import { ridgePredictor } from "../model/ridge.ts";
import { column, fromRows, identity, type Matrix, selectRows, toRows } from "../numeric/matrix.ts";
import { quantiles } from "../numeric/statistics.ts";
import { dot, orderOf, pick, range, scale, sum } from "../numeric/vector.ts";
import { evenly, type Span, spanOf, type Variable } from "./plots/frame.ts";

/** The model's view of one response, given one coordinate alone. */
export interface Profile {
  readonly at: number[];
  /** The mean at each point; for classes, a list for each class. */
  readonly means: number[][];
  /** The band that holds 90% of responses. Empty for classes. */
  readonly lower: number[];
  readonly upper: number[];
}

type Line = Pick<Profile, "at" | "means">;

/** The means on a square grid over two coordinates, row by row from the bottom. */
export interface Surface {
  readonly size: number;
  readonly across: Span;
  readonly up: Span;
  readonly means: Float64Array[];
}

const PROFILE_POINTS = 41;
const LEAST_NEIGHBOURS = 40;
const MOST_NEIGHBOURS = 600;
/** In twice the log likelihood: about three times the parameters that local averaging spends. */
const LOCAL_PRICE = 16;
const SURFACE_SIZE = 72;
/** The ends of these intervals are ten equally likely values, which stand for a row's whole law. */
const LEVELS = [DEFAULT_LEVEL, 0.7, 0.5, 0.3, 0.1];

/** The same link, taking coordinates in place of the table's columns. */
export function linkPredictor(file: Extract<ModelFile, { kind: "ridge" }>): Predictor {
  const directions = toRows(identity(file.ridge.directions.length));
  return ridgePredictor(
    structuredClone({ ...file.ridge, directions, centre: directions.map(() => 0) }),
    file.responses,
  );
}

function meansOf(response: ResponsePredictions): Float64Array[] {
  if (response.kind === "number") return [Float64Array.from(response.prediction)];
  return response.classes.map((_, c) => Float64Array.from(response.probabilities, (shares) => shares[c]));
}

/** Rows whose other coordinates stand for those at one point of a profile. The weights sum to 1. */
interface Company {
  readonly indices: readonly number[];
  readonly weights: Float64Array;
}

function nearby(own: Float64Array, value: number, radius: number): Company {
  const distances = own.map((other) => Math.abs(other - value));
  const order = orderOf(distances);
  const distanceOf = (rank: number): number => distances[order[Math.min(rank, own.length) - 1]];
  const reach = 1.001 * Math.max(distanceOf(LEAST_NEIGHBOURS), Math.min(radius, distanceOf(MOST_NEIGHBOURS))) || 1e-300;
  const indices = order.filter((i) => distances[i] < reach);
  const weights = pick(distances, indices).map((distance) => (1 - (distance / reach) ** 2) ** 2);
  return { indices, weights: scale(weights, 1 / sum(weights)) };
}

function evenCompany(rows: number, most: number): Company {
  const count = Math.min(rows, most);
  const indices = range(count).map((i) => Math.floor((i * rows) / count));
  return { indices, weights: new Float64Array(count).fill(1 / count) };
}

function pooledBand(intervals: readonly ResponsePredictions[], weights: Float64Array): number[] {
  const ends = intervals.flatMap((each) => (each.kind === "number" ? [each.lower, each.upper] : []));
  if (weights.length === 1) return [ends[0][0], ends[1][0]];
  const shares = Float64Array.from(ends.flatMap(() => [...weights]));
  return quantiles(Float64Array.from(ends.flat()), [(1 - DEFAULT_LEVEL) / 2, (1 + DEFAULT_LEVEL) / 2], shares);
}

/** The bands cost most, so each is worked out only when its profile is asked for. */
function profilesWith(link: Predictor, z: Matrix, direction: number, at: number[], companies: Company[]) {
  const points = companies.map(({ indices, weights }, k) => {
    const rows = selectRows(z, indices);
    for (let i = 0; i < rows.rows; i++) rows.data[i * z.cols + direction] = at[k];
    const evaluated: ResponsePredictions[][] = [];
    const atLevel = (level: number) => {
      evaluated[level] ??= link.evaluate(rows, LEVELS[level]).responses;
      return evaluated[level];
    };
    return {
      means: (r: number) => meansOf(atLevel(0)[r]).map((means) => dot(means, weights)),
      band: (r: number) =>
        atLevel(0)[r].kind === "number"
          ? pooledBand(
              LEVELS.map((_, level) => atLevel(level)[r]),
              weights,
            )
          : [],
    };
  });
  const line = (r: number): Line => {
    const means = points.map((point) => point.means(r));
    return { at, means: means[0].map((_, c) => means.map((each) => each[c])) };
  };
  const profile = (r: number): Profile => {
    const bands = points.map((point) => point.band(r));
    return {
      ...line(r),
      lower: bands.flatMap((band) => band.slice(0, 1)),
      upper: bands.flatMap((band) => band.slice(1)),
    };
  };
  return { line, profile };
}

function squaredError(line: Line, own: Float64Array, { values, classes }: Variable): number {
  const errors = line.means.map((_, c) =>
    sum(own.map((value, i) => (meanAt(line, value, c) - (classes ? Number(values[i] === c) : values[i])) ** 2)),
  );
  return sum(errors);
}

/**
 * A profile for each of these responses, the model's first. The other coordinates are averaged over rows, not held
 * fixed, so the line runs through the cloud of dots and the band is as wide as the cloud should be.
 *
 * Averaging over all rows is smooth, and right if the coordinates are independent. If they are not, it asks the model
 * about places with no data. So the rows nearby are used where that fits better than its extra freedom explains.
 */
export function profilesAlong(
  link: Predictor,
  z: Matrix,
  direction: number,
  responses: readonly Variable[],
): Profile[] {
  const own = column(z, direction);
  const at = evenly(spanOf(own), z.cols === 1 ? 5 * PROFILE_POINTS : PROFILE_POINTS);
  const along = (company: (value: number) => Company) => profilesWith(link, z, direction, at, at.map(company));
  const overall = along(() => evenCompany(z.rows, z.cols === 1 ? 1 : MOST_NEIGHBOURS));
  if (z.cols === 1) return responses.map((_, r) => overall.profile(r));
  const [lower, upper] = quantiles(own, [0.25, 0.75]);
  const local = along((value) => nearby(own, value, 0.7 * (upper - lower)));
  return responses.map((y, r) => {
    const gain = z.rows * Math.log(squaredError(overall.line(r), own, y) / squaredError(local.line(r), own, y));
    return (gain > LOCAL_PRICE ? local : overall).profile(r);
  });
}

/** The profile's mean at any value of its coordinate. For classes, `curve` is the class. */
export function meanAt({ at, means: curves }: Line, value: number, curve = 0): number {
  const means = curves[curve];
  const last = at.length - 1;
  const position = Math.max(0, Math.min(last, (last * (value - at[0])) / (at[last] - at[0])));
  const below = Math.min(last - 1, Math.floor(position));
  return means[below] + (position - below) * (means[below + 1] - means[below]);
}

/** A surface for each response of a model with two directions. */
export function surfacesOver(link: Predictor, z: Matrix): Surface[] {
  const [across, up] = [spanOf(column(z, 0)), spanOf(column(z, 1))];
  const grid = evenly(up, SURFACE_SIZE).flatMap((y) => evenly(across, SURFACE_SIZE).map((x) => [x, y]));
  const { responses } = link.evaluate(fromRows(grid), DEFAULT_LEVEL);
  return responses.map((response) => ({ size: SURFACE_SIZE, across, up, means: meansOf(response) }));
}
