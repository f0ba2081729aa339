// Cholesky factors of row-major n x n matrices of doubles.
import { Doubles, Lanes } from "./lanes.inline";
import { addDots64, addProduct64 } from "./products";

const PANEL = 64;

/** Subtracts what the factor's columns from..to contribute to `count` columns starting at `to`. */
function eliminate(a: usize, n: i32, from: i32, to: i32, count: i32): void {
  const done = Doubles.at(a, to * n + from);
  if (to > from) addDots64(Doubles.at(a, to * n + to), n, done, n, done, n, n - to, count, to - from, -1, false);
}

/** Replaces the lower triangle by L with A = L L', and zeroes the rest. False if A is not positive definite. */
export function choleskyInPlace(a: usize, n: i32): bool {
  for (let panel = 0; panel < n; panel += PANEL) {
    eliminate(a, n, 0, panel, min(PANEL, n - panel));
    for (let strip = panel; strip < min(n, panel + PANEL); strip += 4) {
      eliminate(a, n, panel, strip, min(4, n - strip));
      for (let j = strip; j < min(n, strip + 4); j++) {
        const pivotRow = Doubles.at(a, j * n);
        let inverse: f64 = 0;
        for (let i = j; i < n; i++) {
          const row = Doubles.at(a, i * n);
          let value = Doubles.get(row, j);
          for (let k = strip; k < j; k++) value -= Doubles.get(row, k) * Doubles.get(pivotRow, k);
          if (i === j) {
            if (!(value > 0 && value < Infinity)) return false;
            inverse = 1 / sqrt(value);
          }
          Doubles.set(row, j, value * inverse);
        }
      }
    }
  }
  for (let i = 0; i < n; i++) memory.fill(Doubles.at(a, i * n + i + 1), 0, (<usize>(n - i - 1)) << 3);
  return true;
}

/** Solves L L' x = b in place. */
export function choleskySolveInPlace(l: usize, n: i32, b: usize): void {
  for (let i = 0; i < n; i++) {
    const row = Doubles.at(l, i * n);
    Doubles.set(b, i, (Doubles.get(b, i) - Lanes.dot(row, b, i)) / Doubles.get(row, i));
  }
  for (let i = n - 1; i >= 0; i--) {
    const row = Doubles.at(l, i * n);
    const value = Doubles.get(b, i) / Doubles.get(row, i);
    Doubles.set(b, i, value);
    Lanes.addScaled(b, row, -value, i);
  }
}

/** Writes the inverse of the lower-triangular L to a zeroed target, 16 columns at a time to stay in cache. */
export function invertLower(target: usize, l: usize, n: i32): void {
  for (let j = 0; j < n; j += 16) {
    const width = min(16, n - j);
    for (let strip = j; strip < n; strip += 4) {
      const rows = min(4, n - strip);
      addProduct64(
        Doubles.at(target, strip * n + j),
        n,
        Doubles.at(l, strip * n + j),
        n,
        1,
        Doubles.at(target, j * n + j),
        n,
        rows,
        width,
        strip - j,
        -1,
        false,
      );
      for (let i = strip; i < strip + rows; i++) {
        const row = Doubles.at(target, i * n + j);
        if (i < j + width) Doubles.set(row, i - j, 1);
        for (let k = strip; k < i; k++) {
          Lanes.addScaled(row, Doubles.at(target, k * n + j), -Doubles.get(l, i * n + k), width);
        }
        const inverse = 1 / Doubles.get(l, i * n + i);
        for (let k = 0; k < width; k++) Doubles.set(row, k, Doubles.get(row, k) * inverse);
      }
    }
  }
}
