// Symmetric eigenproblem: Householder reduction to a tridiagonal matrix, then implicit QR with
// Wilkinson shifts (Golub and Van Loan, section 8.3). Vectors are rows, so that all updates are contiguous.
import { Doubles, Lanes } from "./lanes.inline";

/** Reads the lower triangle. Leaves reflector i, with squared length 2, in the first i entries of row i. */
function tridiagonalise(a: usize, n: i32, diagonal: usize, below: usize, work: usize): void {
  for (let i = n - 1; i > 0; i--) {
    const v = Doubles.at(a, i * n);
    Doubles.set(diagonal, i, Doubles.get(v, i));
    const last = Doubles.get(v, i - 1);
    const squared = Lanes.dot(v, v, i);
    if (squared < 1e-200) {
      Doubles.set(below, i - 1, 0);
      memory.fill(v, 0, (<usize>i) << 3);
      continue;
    }
    const image = -copysign(sqrt(squared), last);
    Doubles.set(below, i - 1, image);
    Doubles.set(v, i - 1, last - image);
    const normaliser = 1 / sqrt(squared - last * image);
    for (let j = 0; j < i; j++) Doubles.set(v, j, Doubles.get(v, j) * normaliser);

    for (let j = 0; j < i; j++) {
      const row = Doubles.at(a, j * n);
      Lanes.addScaled(work, row, Doubles.get(v, j), j);
      Doubles.set(work, j, Lanes.dot(row, v, j + 1));
    }
    Lanes.addScaled(work, v, -0.5 * Lanes.dot(work, v, i), i);
    for (let j = 0; j < i; j++) {
      const row = Doubles.at(a, j * n);
      Lanes.addScaled(row, work, -Doubles.get(v, j), j + 1);
      Lanes.addScaled(row, v, -Doubles.get(work, j), j + 1);
    }
  }
  Doubles.set(diagonal, 0, Doubles.get(a, 0));
}

function multiplyReflectors(vectors: usize, a: usize, n: i32): void {
  for (let r = 0; r < n; r++) {
    const row = Doubles.at(vectors, r * n);
    Doubles.set(row, r, 1);
    for (let i = r + 1; i < n; i++) {
      const v = Doubles.at(a, i * n);
      Lanes.addScaled(row, v, -Lanes.dot(row, v, i), i);
    }
  }
}

function rotateRows(first: usize, n: i32, cosine: f64, sine: f64): void {
  const second = Doubles.at(first, n);
  const c = f64x2.splat(cosine);
  const s = f64x2.splat(sine);
  const end = (<usize>(n & ~1)) << 3;
  for (let at: usize = 0; at < end; at += 16) {
    const x = v128.load(first + at);
    const y = v128.load(second + at);
    v128.store(first + at, f64x2.add(f64x2.mul(c, x), f64x2.mul(s, y)));
    v128.store(second + at, f64x2.sub(f64x2.mul(c, y), f64x2.mul(s, x)));
  }
  if (n & 1) {
    const x = load<f64>(first + end);
    const y = load<f64>(second + end);
    store<f64>(first + end, cosine * x + sine * y);
    store<f64>(second + end, cosine * y - sine * x);
  }
}

/** Chases the bulge of one shifted QR step from `start` down to `end`. */
function sweep(diagonal: usize, below: usize, start: i32, end: i32, vectors: usize, n: i32): void {
  const corner = Doubles.get(below, end - 1);
  const half = (Doubles.get(diagonal, end - 1) - Doubles.get(diagonal, end)) / 2;
  const shift =
    Doubles.get(diagonal, end) - (corner * corner) / (half + copysign(sqrt(half * half + corner * corner), half));
  let x = Doubles.get(diagonal, start) - shift;
  let bulge = Doubles.get(below, start);
  for (let k = start; k < end; k++) {
    const radius = sqrt(x * x + bulge * bulge);
    const c = radius > 0 ? x / radius : 1;
    const s = radius > 0 ? bulge / radius : 0;
    if (k > start) Doubles.set(below, k - 1, radius);
    const p = Doubles.get(diagonal, k);
    const q = Doubles.get(diagonal, k + 1);
    const e = Doubles.get(below, k);
    const moved = s * (s * (q - p) + 2 * c * e);
    Doubles.set(diagonal, k, p + moved);
    Doubles.set(diagonal, k + 1, q - moved);
    x = c * s * (q - p) + (c * c - s * s) * e;
    Doubles.set(below, k, x);
    if (k + 1 < end) {
      bulge = s * Doubles.get(below, k + 1);
      Doubles.set(below, k + 1, c * Doubles.get(below, k + 1));
    }
    if (vectors) rotateRows(Doubles.at(vectors, k * n), n, c, s);
  }
}

/**
 * Destroys `a`, whose largest entry should be near 1. `vectors` is zeroed n x n, or null for values
 * alone; `work` holds 2n doubles. False if 30n sweeps do not converge.
 */
export function symmetricEigenInPlace(a: usize, n: i32, values: usize, vectors: usize, work: usize): bool {
  const below = Doubles.at(work, n);
  tridiagonalise(a, n, values, below, work);
  if (vectors) multiplyReflectors(vectors, a, n);
  let end = n - 1;
  let sweeps = 0;
  while (end > 0) {
    let start = end;
    while (start > 0) {
      const neighbours = abs(Doubles.get(values, start - 1)) + abs(Doubles.get(values, start));
      if (abs(Doubles.get(below, start - 1)) <= 2e-16 * neighbours + 1e-20) break;
      start--;
    }
    if (start === end) end--;
    else if (sweeps++ > 30 * n) return false;
    else sweep(values, below, start, end, vectors, n);
  }
  return true;
}
