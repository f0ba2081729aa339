// The exact Gaussian risk of a relu student against the teacher e_1, ..., e_k, with all outputs 1.
import { Elementary } from "./elementary.inline";
import { Doubles, Lanes } from "./lanes.inline";
import { addProduct64 } from "./products";

// 1, pi / 2 and 1 / (2 pi).
const RISK_NUMBERS = memory.data<f64>([1, 1.5707963267948966, 0.15915494309189535]);
// acos(x) / sqrt(1 - x) on [0, 1], interpolated at Chebyshev points. The error is 2e-14.
const ARC_COSINE = memory.data<f64>([
  1.5707963267948761, -0.2146018365945399, 0.08904862197535979, -0.050792797379124455, 0.033681005619735416,
  -0.02437145270342711, 0.018652458800474392, -0.014789224288620062, 0.011869274303080601, -0.009293960447394056,
  0.006721617424773285, -0.004193314001895487, 0.0020895818015560508, -0.000759257934987545, 0.0001757713034749031,
  -1.9252300262451172e-5,
]);

class Arcs {
  @inline static twoTerms(x: v128, index: i32): v128 {
    return Lanes.multiplyAdd<f64>(
      Elementary.constant(ARC_COSINE, index),
      x,
      Elementary.constant(ARC_COSINE, index + 1),
    );
  }

  @inline static fourTerms(x: v128, x2: v128, index: i32): v128 {
    return Lanes.multiplyAdd<f64>(Arcs.twoTerms(x, index), x2, Arcs.twoTerms(x, index + 2));
  }

  /** For x from 0 to 1. */
  @inline static cosine(x: v128): v128 {
    const x2 = f64x2.mul(x, x);
    const x4 = f64x2.mul(x2, x2);
    let series = Lanes.multiplyAdd<f64>(Arcs.fourTerms(x, x2, 8), x4, Arcs.fourTerms(x, x2, 12));
    series = Lanes.multiplyAdd<f64>(Arcs.fourTerms(x, x2, 4), x4, series);
    series = Lanes.multiplyAdd<f64>(Arcs.fourTerms(x, x2, 0), x4, series);
    return f64x2.mul(series, f64x2.sqrt(f64x2.sub(Elementary.constant(RISK_NUMBERS, 0), x)));
  }
}

/** Turns each cosine c into (pi - angle) / (2 pi), and writes sine / (2 pi): the arc-cosine kernel's two parts. */
function arcTerms(cosines: usize, sines: usize, count: i32): void {
  for (let i = 0; i < count; i += 2) {
    const one = Elementary.constant(RISK_NUMBERS, 0);
    const right = Elementary.constant(RISK_NUMBERS, 1);
    const perTurn = Elementary.constant(RISK_NUMBERS, 2);
    const cosine = v128.load(Doubles.at(cosines, i));
    const size = f64x2.pmin(f64x2.abs(cosine), one);
    const arcSine = v128.xor(f64x2.sub(right, Arcs.cosine(size)), v128.xor(cosine, f64x2.abs(cosine)));
    const sine = f64x2.sqrt(f64x2.mul(f64x2.sub(one, size), f64x2.add(one, size)));
    v128.store(Doubles.at(cosines, i), f64x2.mul(f64x2.add(right, arcSine), perTurn));
    v128.store(Doubles.at(sines, i), f64x2.mul(sine, perTurn));
  }
}

/**
 * Writes the gradient of half the risk in the n x k `weights`, none of which may be 0, and returns half the risk less
 * that of an empty student. `scratch` holds 4 (n + k + 1)² doubles.
 */
export function reluRiskAgainstAxes(gradient: usize, weights: usize, n: i32, k: i32, scratch: usize): f64 {
  const pairs = n * n + n * k;
  // The student's cosines with itself come first, then those with the axes, which are just its unit vectors.
  const slopes = scratch;
  const toAxes = Doubles.at(slopes, n * n);
  const sines = Doubles.at(slopes, pairs + 1);
  const transposed = Doubles.at(sines, pairs + 1);
  const lengths = Doubles.at(transposed, n * k);
  for (let i = 0; i < n; i++) {
    const own = Doubles.at(weights, i * k);
    const length = sqrt(Lanes.dot(own, own, k));
    const inverse = 1 / length;
    Doubles.set(lengths, i, length);
    for (let j = 0; j < k; j++) {
      Doubles.set(toAxes, i * k + j, Doubles.get(own, j) * inverse);
      Doubles.set(transposed, j * n + i, Doubles.get(own, j) * inverse);
    }
  }
  memory.fill(slopes, 0, 8 * n * n);
  addProduct64(slopes, n, toAxes, k, 1, transposed, n, n, n, k, 1, false);
  for (let i = 0; i < n; i++) Doubles.set(slopes, i * n + i, 1);
  arcTerms(slopes, sines, pairs);

  // The risk's student part has degree 2 in the weights and its cross part degree 1, so Euler's rule gives each.
  memory.fill(gradient, 0, 8 * n * k);
  addProduct64(gradient, k, slopes, n, 1, weights, k, n, k, n, 1, false);
  let value = 0.5 * Lanes.dot(gradient, weights, n * k) - Lanes.dot(toAxes, weights, n * k);
  Lanes.addScaled(gradient, toAxes, -1, n * k);
  for (let i = 0; i < n; i++) {
    const among = Lanes.dot(Doubles.at(sines, i * n), lengths, n);
    let across: f64 = 0;
    for (let j = 0; j < k; j++) across += Doubles.get(sines, n * n + i * k + j);
    const length = Doubles.get(lengths, i);
    value += length * (0.5 * among - across);
    Lanes.addScaled(Doubles.at(gradient, i * k), Doubles.at(weights, i * k), (among - across) / length, k);
  }
  return value;
}
