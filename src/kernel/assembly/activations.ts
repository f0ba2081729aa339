// Activations and their first derivatives over arrays of doubles, to about 1e-15 times max(1, |t|).
// Either output may be the source. A null `slopes` skips the derivatives.
import { Elementary } from "./elementary.inline";
import { Doubles } from "./lanes.inline";

enum Shape {
  Leaky = 0,
  Square = 1,
  Sigmoid = 2,
  Tanh = 3,
  Erf = 4,
  Softplus = 5,
  Gelu = 6,
  Silu = 7,
}

// 1, 1/2, 3, the largest argument of erfc, 2/sqrt(pi), 1/sqrt(2) and 1/sqrt(2 pi).
const NUMBERS = memory.data<f64>([1, 0.5, 3, 8, 1.1283791670955126, 0.7071067811865476, 0.3989422804014327]);
// exp(x²) erfc(x) = 1 + u (c0 + c1 u + ...) with u = x / (x + 3): a weighted least-squares fit.
const ERFC = memory.data<f64>([
  -3.3851375012865637, 5.6148624987185904, -5.695962509363085, 3.1823874880434073, -0.3690578310478908,
  -0.5882343859558287, 0.1476993869044848, 0.15729699415464643, -0.023086598961551127, -0.04953364115110416,
  -0.010163869628673411, 0.015114249915888363, 0.012436836744287664, -0.008718974923297868,
]);

class Activations {
  @inline static term(u: v128, index: i32): v128 {
    return f64x2.add(Elementary.constant(ERFC, index), f64x2.mul(u, Elementary.constant(ERFC, index + 1)));
  }

  /** exp(x²) erfc(x) for x >= 0. Pairing the terms halves the chain of dependent operations. */
  @inline static scaledErfc(x: v128): v128 {
    const clamped = f64x2.pmin(x, Elementary.constant(NUMBERS, 3));
    const u = f64x2.div(clamped, f64x2.add(clamped, Elementary.constant(NUMBERS, 2)));
    const u2 = f64x2.mul(u, u);
    let series = f64x2.add(f64x2.mul(u2, Activations.term(u, 12)), Activations.term(u, 10));
    series = f64x2.add(f64x2.mul(u2, series), Activations.term(u, 8));
    series = f64x2.add(f64x2.mul(u2, series), Activations.term(u, 6));
    series = f64x2.add(f64x2.mul(u2, series), Activations.term(u, 4));
    series = f64x2.add(f64x2.mul(u2, series), Activations.term(u, 2));
    series = f64x2.add(f64x2.mul(u2, series), Activations.term(u, 0));
    return f64x2.add(f64x2.mul(u, series), Elementary.constant(NUMBERS, 0));
  }

  /** `shape` is a constant at every call, so the compiler keeps one branch. */
  @inline static map(shape: Shape, values: usize, slopes: usize, source: usize, count: i32, leak: f64): void {
    const zero = f64x2.splat(0);
    const leaks = f64x2.splat(leak);
    for (let i = 0; i < count; i += 2) {
      const t = v128.load(Doubles.at(source, i));
      const one = Elementary.constant(NUMBERS, 0);
      const positive = f64x2.gt(t, zero);
      let value = t;
      let slope = t;
      if (shape === Shape.Leaky) {
        slope = v128.bitselect(one, leaks, positive);
        value = f64x2.mul(t, slope);
      } else if (shape === Shape.Square) {
        slope = f64x2.add(t, t);
        value = f64x2.mul(t, t);
      } else if (shape === Shape.Tanh) {
        value = Elementary.tanh(t);
        slope = f64x2.sub(one, f64x2.mul(value, value));
      } else if (shape === Shape.Sigmoid || shape === Shape.Silu) {
        const half = Elementary.constant(NUMBERS, 1);
        const gate = f64x2.add(half, f64x2.mul(half, Elementary.tanh(f64x2.mul(half, t))));
        value = shape === Shape.Silu ? f64x2.mul(t, gate) : gate;
        slope = f64x2.mul(value, f64x2.sub(one, gate));
        if (shape === Shape.Silu) slope = f64x2.add(gate, slope);
      } else if (shape === Shape.Softplus) {
        const small = Elementary.exp(f64x2.neg(f64x2.abs(t)));
        const total = f64x2.add(one, small);
        value = f64x2.add(v128.and(t, positive), Elementary.log(total));
        slope = f64x2.div(v128.bitselect(one, small, positive), total);
      } else {
        const size = shape === Shape.Erf ? f64x2.abs(t) : f64x2.mul(f64x2.abs(t), Elementary.constant(NUMBERS, 5));
        const bell = Elementary.exp(f64x2.neg(f64x2.mul(size, size)));
        const tail = f64x2.mul(bell, Activations.scaledErfc(size));
        if (shape === Shape.Erf) {
          value = v128.bitselect(f64x2.sub(one, tail), f64x2.sub(tail, one), positive);
          slope = f64x2.mul(bell, Elementary.constant(NUMBERS, 4));
        } else {
          const halfTail = f64x2.mul(tail, Elementary.constant(NUMBERS, 1));
          const gate = v128.bitselect(f64x2.sub(one, halfTail), halfTail, positive);
          value = f64x2.mul(t, gate);
          slope = f64x2.add(gate, f64x2.mul(t, f64x2.mul(bell, Elementary.constant(NUMBERS, 6))));
        }
      }
      if (i + 1 < count) {
        if (slopes) v128.store(Doubles.at(slopes, i), slope);
        v128.store(Doubles.at(values, i), value);
      } else {
        if (slopes) v128.store_lane<f64>(Doubles.at(slopes, i), slope, 0);
        v128.store_lane<f64>(Doubles.at(values, i), value, 0);
      }
    }
  }
}

/** t above 0 and leak * t below. */
export function activateLeaky(values: usize, slopes: usize, source: usize, count: i32, leak: f64): void {
  Activations.map(Shape.Leaky, values, slopes, source, count, leak);
}

export function activateSquare(values: usize, slopes: usize, source: usize, count: i32): void {
  Activations.map(Shape.Square, values, slopes, source, count, 0);
}

export function activateSigmoid(values: usize, slopes: usize, source: usize, count: i32): void {
  Activations.map(Shape.Sigmoid, values, slopes, source, count, 0);
}

export function activateTanh(values: usize, slopes: usize, source: usize, count: i32): void {
  Activations.map(Shape.Tanh, values, slopes, source, count, 0);
}

export function activateErf(values: usize, slopes: usize, source: usize, count: i32): void {
  Activations.map(Shape.Erf, values, slopes, source, count, 0);
}

export function activateSoftplus(values: usize, slopes: usize, source: usize, count: i32): void {
  Activations.map(Shape.Softplus, values, slopes, source, count, 0);
}

export function activateGelu(values: usize, slopes: usize, source: usize, count: i32): void {
  Activations.map(Shape.Gelu, values, slopes, source, count, 0);
}

export function activateSilu(values: usize, slopes: usize, source: usize, count: i32): void {
  Activations.map(Shape.Silu, values, slopes, source, count, 0);
}
