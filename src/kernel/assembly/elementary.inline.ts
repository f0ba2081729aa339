// V8 rebuilds a vector constant with several instructions at each use; a load from memory is one.
const EXP = memory.data<f64>([
  -708,
  709,
  1.4426950408889634,
  6755399441055744,
  0.6931471803691238,
  1.9082149292705877e-10,
  1,
  // The [6/6] Padé approximant of exp is (even + odd) / (even - odd).
  1 / 2.0,
  5 / 44.0,
  1 / 66.0,
  1 / 792.0,
  1 / 15840.0,
  1 / 665280.0,
  40,
]);
const LOG = memory.data<f64>([
  0.7071067811865476,
  6755399441055744,
  0.6931471805599453,
  1,
  2 / 3.0,
  2 / 5.0,
  2 / 7.0,
  2 / 9.0,
  2 / 11.0,
  2 / 13.0,
  2 / 15.0,
  2 / 17.0,
  2 / 19.0,
]);

/** Elementary functions of two doubles at once, accurate to a few units in the last place. */
export class Elementary {
  @inline static constant(table: usize, index: i32): v128 {
    return v128.load_splat<f64>(table + ((<usize>index) << 3));
  }

  /** exp(x), or tanh(x / 2) if `asTanh`: both are one division of the same terms. */
  @inline static exponential(x: v128, asTanh: bool): v128 {
    const shifter = Elementary.constant(EXP, 3);
    const one = Elementary.constant(EXP, 6);
    const shifted = f64x2.add(f64x2.mul(x, Elementary.constant(EXP, 2)), shifter);
    const power = f64x2.sub(shifted, shifter);
    const coarse = f64x2.sub(x, f64x2.mul(power, Elementary.constant(EXP, 4)));
    const r = f64x2.sub(coarse, f64x2.mul(power, Elementary.constant(EXP, 5)));
    const r2 = f64x2.mul(r, r);
    let even = f64x2.add(f64x2.mul(r2, Elementary.constant(EXP, 12)), Elementary.constant(EXP, 10));
    let odd = f64x2.add(f64x2.mul(r2, Elementary.constant(EXP, 11)), Elementary.constant(EXP, 9));
    even = f64x2.add(f64x2.mul(r2, even), Elementary.constant(EXP, 8));
    odd = f64x2.mul(r, f64x2.add(f64x2.mul(r2, odd), Elementary.constant(EXP, 7)));
    even = f64x2.add(f64x2.mul(r2, even), one);
    const scale = i64x2.add(i64x2.shl(shifted, 52), one);
    if (!asTanh) return f64x2.mul(scale, f64x2.div(f64x2.add(even, odd), f64x2.sub(even, odd)));
    const less = f64x2.sub(scale, one);
    const more = f64x2.add(scale, one);
    return f64x2.div(
      f64x2.add(f64x2.mul(less, even), f64x2.mul(more, odd)),
      f64x2.add(f64x2.mul(more, even), f64x2.mul(less, odd)),
    );
  }

  /** Arguments are clamped to [-708, 709], so the result is positive and finite. */
  @inline static exp(x: v128): v128 {
    const clamped = f64x2.pmin(f64x2.pmax(x, Elementary.constant(EXP, 0)), Elementary.constant(EXP, 1));
    return Elementary.exponential(clamped, false);
  }

  @inline static tanh(x: v128): v128 {
    const limit = Elementary.constant(EXP, 13);
    return Elementary.exponential(f64x2.pmin(f64x2.pmax(f64x2.add(x, x), f64x2.neg(limit)), limit), true);
  }

  /** For positive, normal, finite arguments only. */
  @inline static log(x: v128): v128 {
    const shifter = Elementary.constant(LOG, 1);
    const one = Elementary.constant(LOG, 3);
    // x = 2^exponent * mantissa, with the mantissa between 1/sqrt(2) and sqrt(2).
    const biased = i64x2.shr_u(i64x2.add(x, i64x2.sub(one, Elementary.constant(LOG, 0))), 52);
    const exponent = i64x2.sub(biased, i64x2.shr_u(one, 52));
    const mantissa = i64x2.sub(x, i64x2.shl(exponent, 52));
    const s = f64x2.div(f64x2.sub(mantissa, one), f64x2.add(mantissa, one));
    const s2 = f64x2.mul(s, s);
    let series = f64x2.add(f64x2.mul(s2, Elementary.constant(LOG, 12)), Elementary.constant(LOG, 11));
    series = f64x2.add(f64x2.mul(s2, series), Elementary.constant(LOG, 10));
    series = f64x2.add(f64x2.mul(s2, series), Elementary.constant(LOG, 9));
    series = f64x2.add(f64x2.mul(s2, series), Elementary.constant(LOG, 8));
    series = f64x2.add(f64x2.mul(s2, series), Elementary.constant(LOG, 7));
    series = f64x2.add(f64x2.mul(s2, series), Elementary.constant(LOG, 6));
    series = f64x2.add(f64x2.mul(s2, series), Elementary.constant(LOG, 5));
    series = f64x2.add(f64x2.mul(s2, series), Elementary.constant(LOG, 4));
    const logMantissa = f64x2.add(f64x2.add(s, s), f64x2.mul(f64x2.mul(s, s2), series));
    const power = f64x2.sub(i64x2.add(exponent, shifter), shifter);
    return f64x2.add(f64x2.mul(power, Elementary.constant(LOG, 2)), logMantissa);
  }
}
