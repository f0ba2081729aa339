// Sums and products of rows (x, y), kept apart by the slice that each row belongs to.
import { Doubles, Lanes } from "./lanes.inline";
import { addProduct64 } from "./products";

/** Writes source - centre. False if a value lies outside low to high. */
function centreWithin(target: usize, source: usize, count: i32, centre: usize, low: usize, high: usize): bool {
  let outside = f64x2.splat(0);
  const end = (<usize>(count & ~1)) << 3;
  for (let at: usize = 0; at < end; at += 16) {
    const values = v128.load(source + at);
    const beyond = v128.or(f64x2.lt(values, v128.load(low + at)), f64x2.gt(values, v128.load(high + at)));
    outside = v128.or(outside, beyond);
    v128.store(target + at, f64x2.sub(values, v128.load(centre + at)));
  }
  if (count & 1) {
    const value = load<f64>(source + end);
    if (value < load<f64>(low + end) || value > load<f64>(high + end)) return false;
    store<f64>(target + end, value - load<f64>(centre + end));
  }
  return !v128.any_true(outside);
}

function scaleRow(row: usize, factor: f64, count: i32): void {
  const factors = f64x2.splat(factor);
  for (let j = 0; j + 1 < count; j += 2)
    v128.store(Doubles.at(row, j), f64x2.mul(factors, v128.load(Doubles.at(row, j))));
  if (count & 1) Doubles.set(row, count - 1, factor * Doubles.get(row, count - 1));
}

/**
 * Adds each row to its slice's weight and sum, and puts it on the slice's tile, of which `filled`
 * counts the rows. A full tile is added to the lower triangle of the slice's square. Rows with a
 * negative label are passed over. Null weights are ones. Returns how many rows lie outside the fences.
 */
export function addToSlices(
  squares: usize,
  squareStride: i32,
  sums: usize,
  totals: usize,
  tiles: usize,
  tileRows: i32,
  filled: usize,
  labels: usize,
  x: usize,
  y: usize,
  weights: usize,
  rows: i32,
  inputs: i32,
  responses: i32,
  centre: usize,
  low: usize,
  high: usize,
): i32 {
  const width = inputs + responses;
  let leftOut = 0;
  for (let i = 0; i < rows; i++) {
    const slice = load<i32>(labels + ((<usize>i) << 2));
    if (slice < 0) continue;
    const held = <i32>Doubles.get(filled, slice);
    const tile = Doubles.at(tiles, slice * tileRows * width);
    const row = Doubles.at(tile, held * width);
    if (!centreWithin(row, Doubles.at(x, i * inputs), inputs, centre, low, high)) {
      leftOut++;
      continue;
    }
    for (let j = 0; j < responses; j++) {
      Doubles.set(row, inputs + j, Doubles.get(y, i * responses + j) - Doubles.get(centre, inputs + j));
    }
    const weight = weights ? Doubles.get(weights, i) : 1;
    Doubles.set(totals, slice, Doubles.get(totals, slice) + weight);
    Lanes.addScaled(Doubles.at(sums, slice * width), row, weight, width);
    if (weight !== 1) scaleRow(row, sqrt(weight), width);
    Doubles.set(filled, slice, held + 1 < tileRows ? held + 1 : 0);
    if (held + 1 === tileRows) {
      const square = Doubles.at(squares, slice * squareStride);
      addProduct64(square, width, tile, 1, width, tile, width, width, width, tileRows, 1, true);
    }
  }
  return leftOut;
}
