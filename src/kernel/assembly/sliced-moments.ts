// Sums and products of rows (x, y), kept apart by the slice that each row belongs to.
import { Doubles, Lanes } from "./lanes.inline";
import { addProduct64 } from "./products";

/** Writes source - centre, and one value past its end. False if a value lies outside low to high. */
function centreWithin(target: usize, source: usize, count: i32, centre: usize, low: usize, high: usize): bool {
  let outside = f64x2.splat(0);
  for (let j = 0; j < count; j += 2) {
    const at = (<usize>j) << 3;
    const values = j + 1 < count ? v128.load(source + at) : v128.load_zero<f64>(source + at);
    const beyond = v128.or(f64x2.lt(values, v128.load(low + at)), f64x2.gt(values, v128.load(high + at)));
    outside = v128.or(outside, beyond);
    v128.store(target + at, f64x2.sub(values, v128.load(centre + at)));
  }
  return !v128.any_true(outside);
}

/**
 * Adds the rows labelled `slice` to its sum and to the lower triangle of its square, and returns
 * their weight. A row outside the fences has its label set to -1 instead. Each fence ends in an
 * extra 0; null weights are ones.
 */
export function addSlice(
  square: usize,
  sum: usize,
  slice: i32,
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
  tile: usize,
  tileRows: i32,
): f64 {
  const width = inputs + responses;
  let total: f64 = 0;
  let filled = 0;
  for (let i = 0; i < rows; i++) {
    const label = labels + ((<usize>i) << 2);
    if (load<i32>(label) !== slice) continue;
    const row = Doubles.at(tile, filled * width);
    if (!centreWithin(row, Doubles.at(x, i * inputs), inputs, centre, low, high)) {
      store<i32>(label, -1);
      continue;
    }
    for (let j = 0; j < responses; j++) {
      Doubles.set(row, inputs + j, Doubles.get(y, i * responses + j) - Doubles.get(centre, inputs + j));
    }
    const weight = weights ? Doubles.get(weights, i) : 1;
    total += weight;
    Lanes.addScaled(sum, row, weight, width);
    if (weight !== 1) {
      const root = sqrt(weight);
      for (let j = 0; j < width; j++) Doubles.set(row, j, root * Doubles.get(row, j));
    }
    if (++filled === tileRows) {
      addProduct64(square, width, tile, 1, width, tile, width, width, width, filled, 1, true);
      filled = 0;
    }
  }
  if (filled > 0) addProduct64(square, width, tile, 1, width, tile, width, width, width, filled, 1, true);
  return total;
}
