/**
 * A response that turns often or sharply along one line, as it does along an hour of the day, has no low moment to show
 * for it. But the likely lines are few: the table's own columns, and the directions already known. So a staircase is
 * fitted to the residuals along each, and the best gets a unit for each of its rises and falls.
 */

import { partsOf } from "../../model/link.ts";
import { column, type Matrix, row, rowRange, rowsOf } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { apply, multiplyTransposed } from "../../numeric/products.ts";
import { mean, variance } from "../../numeric/statistics.ts";
import { projectOff } from "../../numeric/subspace.ts";
import { norm, normalise, scale } from "../../numeric/vector.ts";
import { weightsOf } from "../../table/encode/block.ts";
import type { Candidate } from "../objective/candidate.ts";
import type { Design } from "../objective/design.ts";
import { admitting } from "../objective/prior.ts";
import { requiredGain } from "./gain.ts";
import { extended, withHidden } from "./moves.ts";
import { clippedFilter, residualsOf } from "./residuals.ts";
import { BIN_WIDTH, type Staircase, type Step, turningStaircases } from "./staircase.ts";

/** A line that is nearer than this to the known span is taken to be in it, and only its estimate to be off. */
const LEAST_OFFSET = 0.3;

/** A unit along these weights on the coordinates, as wide as the flight. */
function unitFor(flight: readonly Step[], along: Float64Array): Float64Array {
  const places = Float64Array.from(flight.flatMap(({ ends }) => ends));
  const sizes = Float64Array.from(flight.flatMap(({ rise }) => [Math.abs(rise), Math.abs(rise)]));
  const slope = 1 / Math.sqrt(variance(places, sizes) + (1.5 * BIN_WIDTH) ** 2);
  return Float64Array.of(...scale(along.slice(), slope), -slope * mean(places, sizes));
}

/** The same function with those units, and with their line as a further direction if it is one and `mayExtend`. */
export function startAtTurns(design: Design, holder: Candidate, mayExtend: boolean): Candidate | null {
  const { block, unwhitened, loadings } = design;
  const known = partsOf(holder.link).directions;
  const targets = residualsOf(block, holder).map((residuals) => clippedFilter(block, residuals));
  const bar = 2 * (requiredGain(design, holder) + log(unwhitened.cols * targets.length));
  const clearIn = (z: Matrix): Staircase[] =>
    turningStaircases(z, weightsOf(block), targets).filter(({ gain }) => gain > bar);
  const lines = [
    ...clearIn(multiplyTransposed(block.x, known)).map((own) => ({ ...own, direction: row(known, own.column) })),
    ...clearIn(rowRange(unwhitened, 0, block.x.rows)).map((own) => ({
      ...own,
      direction: normalise(column(loadings, own.column)),
    })),
  ];
  const offKnown = (direction: Float64Array): Float64Array => projectOff(direction.slice(), rowsOf(known));
  const isNew = (direction: Float64Array): boolean => norm(offKnown(direction)) > LEAST_OFFSET;
  const line = lines.sort((a, b) => b.gain - a.gain).find(({ direction }) => mayExtend || !isNew(direction));
  if (!line) return null;
  const base = isNew(line.direction) ? extended(holder, normalise(offKnown(line.direction))) : holder;
  const along = apply(partsOf(base.link).directions, line.direction);
  const start = withHidden(
    base,
    line.flights.map((flight) => unitFor(flight, along)),
  );
  return { ...start, prior: admitting(start.prior, start.link) };
}
