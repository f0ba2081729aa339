/**
 * A response that turns often or sharply along one line, as it does along an hour of the day, has no low moment to show
 * for it. But the likely lines are few: the directions already known, the table's own columns, and mixtures of two of
 * those. So a staircase is fitted to the residuals along each, and the best gets a unit for each of its rises and falls.
 */

import { partsOf } from "../../model/link.ts";
import { column, fromRows, type Matrix, row, rowRange, rowsOf, sideBySide } from "../../numeric/matrix.ts";
import { pairCount } from "../../numeric/pairs.ts";
import { log } from "../../numeric/portable.ts";
import { apply, multiplyTransposed } from "../../numeric/products.ts";
import { mean, variance } from "../../numeric/statistics.ts";
import { orthonormalise, projectOff } from "../../numeric/subspace.ts";
import { addScaled, norm, normalise, range, scale } from "../../numeric/vector.ts";
import { weightsOf } from "../../table/encode/block.ts";
import type { Candidate } from "../objective/candidate.ts";
import { admitting } from "../objective/prior.ts";
import { requiredGain } from "./gain.ts";
import { extended, withHidden } from "./moves.ts";
import { chosenOf, type Path } from "./path.ts";
import { type Remainder, remainderOf } from "./remainder.ts";
import { roughestPair } from "./roughest-pair.ts";
import { BIN_WIDTH, type Staircase, type Step, turningStaircases } from "./staircase.ts";
import type { Search } from "./starts.ts";
import { leavesRoom, tracesOffsets } from "./turn-checks.ts";

/** A line that is nearer than this to the known span is taken to be in it, and only its estimate to be off. */
const LEAST_OFFSET = 0.3;

interface Line extends Staircase {
  readonly direction: Float64Array;
}

/** They fill a grid's cells well enough, and each costs about as much as so many operations of a matrix product. */
const GRID = { rows: 1000, cost: 300 };
/** Slopes against each of two axes. A finer fan finds no more, since the grid misses a faster wave. */
const TILTS = range(12).map((i) => i / 6 - 1);

/** Lines that fan out over the plane of the roughest two axes. Their coordinates are z. */
function fanOf({ block, targets, budget }: Remainder, z: Matrix, axis: (j: number) => Float64Array): Float64Array[] {
  const rows = Math.min(z.rows, GRID.rows);
  if (GRID.cost * rows * pairCount(z.cols) * targets.length > budget) return [];
  const pair = roughestPair(rowRange(z, 0, rows), weightsOf(block), targets);
  const [across, up] = rowsOf(orthonormalise(fromRows(pair.map(axis)), 1e-3));
  if (!up) return [];
  return TILTS.flatMap((tilt) => [addScaled(across.slice(), up, tilt), addScaled(up.slice(), across, -tilt)]).map(
    normalise,
  );
}

/** Those whose staircases gain more than `bar`, after paying for being one of many, and best first. */
function turningLines({ problem }: Search, remainder: Remainder, bar: number): Line[] {
  const { block, known, targets } = remainder;
  const z = sideBySide([multiplyTransposed(block.x, known), rowRange(problem.unwhitened, 0, block.x.rows)]);
  const axis = (j: number): Float64Array =>
    j < known.rows ? row(known, j) : normalise(column(problem.loadings, j - known.rows));
  const linesIn = (coordinates: Matrix, directionOf: (j: number) => Float64Array, choices: number): Line[] =>
    turningStaircases(coordinates, weightsOf(block), targets)
      .map((own) => ({ ...own, gain: own.gain - 2 * log(choices * targets.length) }))
      .filter(({ gain }) => gain > bar)
      .map((own) => ({ ...own, direction: directionOf(own.column) }));
  const fan = fanOf(remainder, z, axis);
  return [
    ...linesIn(z, axis, z.cols),
    ...linesIn(multiplyTransposed(block.x, fromRows(fan, block.x.cols)), (j) => fan[j], fan.length * pairCount(z.cols)),
  ].sort((a, b) => b.gain - a.gain);
}

/** A unit along these weights on the coordinates, as wide as the flight. */
function unitFor(flight: readonly Step[], along: Float64Array): Float64Array {
  const places = Float64Array.from(flight.flatMap(({ ends }) => ends));
  const sizes = Float64Array.from(flight.flatMap(({ rise }) => [Math.abs(rise), Math.abs(rise)]));
  const slope = 1 / Math.sqrt(variance(places, sizes) + (1.5 * BIN_WIDTH) ** 2);
  return Float64Array.of(...scale(along.slice(), slope), -slope * mean(places, sizes));
}

/** The chosen function with those units, and with their line as a further direction if it is one. */
export function startAtTurns(search: Search, path: Path): { start: Candidate; line: Float64Array } | null {
  const holder = chosenOf(path);
  const remainder = remainderOf(search, path);
  const offKnown = ({ direction }: Line): Float64Array => projectOff(direction.slice(), rowsOf(remainder.known));
  const isNew = (line: Line): boolean => norm(offKnown(line)) > LEAST_OFFSET;
  const lines = turningLines(search, remainder, 2 * requiredGain(search.problem, holder));
  const maySharpen = lines.length > 0 && leavesRoom(search, holder);
  const line = lines.find(
    (own) =>
      (isNew(own) ? path.chosen < search.most : maySharpen) && !tracesOffsets(search, own.direction, remainder.targets),
  );
  if (!line) return null;
  const base = isNew(line) ? extended(holder, normalise(offKnown(line))) : holder;
  const along = apply(partsOf(base.link).directions, line.direction);
  const start = withHidden(
    base,
    line.flights.map((flight) => unitFor(flight, along)),
  );
  return { start: { ...start, prior: admitting(start.prior, start.link) }, line: line.direction };
}
