// Maps over arrays of doubles. The target may be the source.
import { Elementary } from "./elementary.inline";
import { Doubles, Lanes } from "./lanes.inline";

class Pairs {
  @inline static put(target: usize, index: i32, count: i32, values: v128): void {
    if (index + 1 < count) v128.store(Doubles.at(target, index), values);
    else v128.store_lane<f64>(Doubles.at(target, index), values, 0);
  }
}

export function mapExp(target: usize, source: usize, count: i32): void {
  for (let i = 0; i < count; i += 2) Pairs.put(target, i, count, Elementary.exp(v128.load(Doubles.at(source, i))));
}

export function mapLog(target: usize, source: usize, count: i32): void {
  for (let i = 0; i < count; i += 2) Pairs.put(target, i, count, Elementary.log(v128.load(Doubles.at(source, i))));
}

export function mapTanh(target: usize, source: usize, count: i32): void {
  for (let i = 0; i < count; i += 2) Pairs.put(target, i, count, Elementary.tanh(v128.load(Doubles.at(source, i))));
}

/** Writes up to three values past the end of the target. */
function centreRows<T>(target: usize, source: usize, rows: i32, cols: i32, centre: usize, weights: usize): void {
  for (let i = 0; i < rows; i++) {
    const weight = f64x2.splat(weights ? Doubles.get(weights, i) : 1);
    const from = Doubles.at(source, i * cols);
    const to = target + <usize>(i * cols) * sizeof<T>();
    for (let j = 0; j < cols; j += 4) {
      const values = Doubles.at(from, j);
      const centres = Doubles.at(centre, j);
      const low = f64x2.mul(weight, f64x2.sub(v128.load(values), v128.load(centres)));
      const high = f64x2.mul(weight, f64x2.sub(v128.load(values, 16), v128.load(centres, 16)));
      if (sizeof<T>() === 4) {
        v128.store(to + ((<usize>j) << 2), Lanes.narrow(low, high));
      } else {
        v128.store(Doubles.at(to, j), low);
        v128.store(Doubles.at(to, j), high, 16);
      }
    }
  }
}

/** target[i][j] = weights[i] * (source[i][j] - centre[j]); null weights are ones. Not in place. */
export function centreRows64(target: usize, source: usize, rows: i32, cols: i32, centre: usize, weights: usize): void {
  centreRows<f64>(target, source, rows, cols, centre, weights);
}

/** The same, into floats. */
export function centreRows32(target: usize, source: usize, rows: i32, cols: i32, centre: usize, weights: usize): void {
  centreRows<f32>(target, source, rows, cols, centre, weights);
}

/** For square matrices: totals[i] gets the inner product of row i of `a` with row i of `b`. */
export function rowProducts(totals: usize, a: usize, b: usize, size: i32): void {
  for (let i = 0; i < size; i++)
    Doubles.set(totals, i, Lanes.dot(Doubles.at(a, i * size), Doubles.at(b, i * size), size));
}

/** target = a * b, entry by entry. It may be written one value past its end. */
export function multiplyEntries(target: usize, a: usize, b: usize, count: i32): void {
  for (let i = 0; i < count; i += 2)
    v128.store(Doubles.at(target, i), f64x2.mul(v128.load(Doubles.at(a, i)), v128.load(Doubles.at(b, i))));
}

export function addScaledEntries(target: usize, source: usize, factor: f64, count: i32): void {
  Lanes.addScaled(target, source, factor, count);
}
