import { Doubles } from "./lanes.inline";

/** Folds rows into each column's least value, greatest value and weighted sum. Null weights are ones. */
export function addExtents(
  lows: usize,
  highs: usize,
  sums: usize,
  source: usize,
  rows: i32,
  cols: i32,
  weights: usize,
): void {
  // With an odd number of columns, the last lane lands in the arrays' overhang.
  for (let j = 0; j < cols; j += 2) {
    let low = v128.load(Doubles.at(lows, j));
    let high = v128.load(Doubles.at(highs, j));
    let sum = f64x2.splat(0);
    for (let i = 0; i < rows; i++) {
      const values = v128.load(Doubles.at(source, i * cols + j));
      low = f64x2.pmin(low, values);
      high = f64x2.pmax(high, values);
      sum = f64x2.add(sum, weights ? f64x2.mul(values, v128.load_splat<f64>(Doubles.at(weights, i))) : values);
    }
    v128.store(Doubles.at(lows, j), low);
    v128.store(Doubles.at(highs, j), high);
    v128.store(Doubles.at(sums, j), f64x2.add(sum, v128.load(Doubles.at(sums, j))));
  }
}

/** Packs the first `cols` of every `stride` values. False if one is NaN or outside its column's bounds. */
export function packWithin(
  target: usize,
  source: usize,
  rows: i32,
  cols: i32,
  stride: i32,
  lows: usize,
  highs: usize,
): bool {
  let inside = i64x2.splat(-1);
  // With an odd number of columns, the last pair overlaps the one before it.
  for (let i = 0; i < rows; i++) {
    for (let next = 0; next < cols; next += 2) {
      const j = min(next, cols - 2);
      const values = v128.load(Doubles.at(source, i * stride + j));
      const within = v128.and(
        f64x2.ge(values, v128.load(Doubles.at(lows, j))),
        f64x2.le(values, v128.load(Doubles.at(highs, j))),
      );
      inside = v128.and(inside, within);
      v128.store(Doubles.at(target, i * cols + j), values);
    }
  }
  return i64x2.all_true(inside);
}
