/** A ridge model evaluated along its own coordinates. */
import { DEFAULT_LEVEL, type ModelFile } from "../model/model.ts";
import type { Predictor, ResponsePredictions } from "../model/predictions.ts";
import { ridgePredictor } from "../model/ridge.ts";
import { column, fromRows, identity, type Matrix, selectRows, toRows } from "../numeric/matrix.ts";
import { quantiles } from "../numeric/statistics.ts";
import { dot, orderOf, pick, range, sum } from "../numeric/vector.ts";
import { evenly, type Span, spanOf } from "./plots/frame.ts";

/** The model's view of one response, given one coordinate alone. */
export interface Profile {
  readonly at: number[];
  /** The mean at each point; for classes, a list for each class. */
  readonly means: number[][];
  /** The band that holds 90% of responses. Empty for classes. */
  readonly lower: number[];
  readonly upper: number[];
}

/** The means on a square grid over two coordinates, row by row from the bottom. */
export interface Surface {
  readonly size: number;
  readonly across: Span;
  readonly up: Span;
  readonly means: Float64Array[];
}

const PROFILE_POINTS = 41;
const MOST_NEIGHBOURS = 700;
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

/** The rows nearest to `value` in one coordinate, moved onto it, with weights that fall smoothly and sum to 1. */
function neighbours(z: Matrix, direction: number, value: number): { rows: Matrix; weights: Float64Array } {
  if (z.cols === 1) return { rows: fromRows([[value]]), weights: Float64Array.of(1) };
  const distances = column(z, direction).map((own) => Math.abs(own - value));
  const nearest = orderOf(distances).slice(0, Math.min(MOST_NEIGHBOURS, Math.max(30, Math.round(z.rows / 2))));
  const reach = 1.001 * distances[nearest[nearest.length - 1]] || 1;
  const weights = pick(distances, nearest).map((distance) => (1 - (distance / reach) ** 2) ** 2);
  const rows = selectRows(z, nearest);
  for (let i = 0; i < rows.rows; i++) rows.data[i * z.cols + direction] = value;
  const total = sum(weights);
  return { rows, weights: weights.map((weight) => weight / total) };
}

function pooledBand(intervals: readonly ResponsePredictions[], weights: Float64Array): number[] {
  const ends = intervals.flatMap((each) => (each.kind === "number" ? [each.lower, each.upper] : []));
  if (weights.length === 1) return [ends[0][0], ends[1][0]];
  const counts = Float64Array.from(ends.flatMap(() => Array.from(weights, (weight) => weight * 1e6)));
  return quantiles(Float64Array.from(ends.flat()), [(1 - DEFAULT_LEVEL) / 2, (1 + DEFAULT_LEVEL) / 2], counts);
}

/**
 * A profile for each of the first `responses`. The other coordinates are averaged over the rows nearby, not held
 * fixed, so the line runs through the cloud of dots and the band is as wide as the cloud should be.
 */
export function profilesAlong(link: Predictor, z: Matrix, direction: number, responses: number): Profile[] {
  const at = evenly(spanOf(column(z, direction)), z.cols === 1 ? 5 * PROFILE_POINTS : PROFILE_POINTS);
  const points = at.map((value) => {
    const { rows, weights } = neighbours(z, direction, value);
    const first = link.evaluate(rows, DEFAULT_LEVEL).responses.slice(0, responses);
    const levels = first.some(({ kind }) => kind === "number") ? LEVELS.slice(1) : [];
    const evaluated = [first, ...levels.map((level) => link.evaluate(rows, level).responses)];
    return first.map((response, r) => {
      const intervals = evaluated.map((each) => each[r]);
      const band = response.kind === "number" ? pooledBand(intervals, weights) : [];
      return { means: meansOf(response).map((means) => dot(means, weights)), band };
    });
  });
  return points[0].map(({ means }, r) => ({
    at,
    means: range(means.length).map((c) => points.map((point) => point[r].means[c])),
    lower: points.flatMap((point) => point[r].band.slice(0, 1)),
    upper: points.flatMap((point) => point[r].band.slice(1)),
  }));
}

/** The profile's mean at any value of its coordinate. */
export function meanAt({ at, means: [means] }: Profile, value: number): number {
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
