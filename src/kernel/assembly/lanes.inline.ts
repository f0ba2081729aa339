/** Vector helpers. They are static methods because only those can carry @inline in valid TypeScript. */
export class Lanes {
  @inline static multiplyAdd<T>(sum: v128, a: v128, b: v128): v128 {
    return v128.add<T>(sum, v128.mul<T>(a, b));
  }

  /** The sums of the lanes of a and of b, as two doubles. */
  @inline static totals<T>(a: v128, b: v128): v128 {
    const low = v128.shuffle<f64>(a, b, 0, 2);
    const high = v128.shuffle<f64>(a, b, 1, 3);
    if (sizeof<T>() === 8) return f64x2.add(low, high);
    const pairs = f32x4.add(low, high);
    const even = v128.shuffle<f32>(pairs, pairs, 0, 2, 0, 2);
    const odd = v128.shuffle<f32>(pairs, pairs, 1, 3, 1, 3);
    return f64x2.promote_low_f32x4(f32x4.add(even, odd));
  }

  /** Adds scale times the first `count` (at most two) doubles of `values` to memory. */
  @inline static addPair(target: usize, values: v128, scale: v128, count: i32): void {
    if (count <= 0) return;
    const sum = Lanes.multiplyAdd<f64>(v128.load(target), values, scale);
    if (count === 1) v128.store_lane<f64>(target, sum, 0);
    else v128.store(target, sum);
  }

  /** Four doubles from memory as four floats. */
  @inline static narrow(low: v128, high: v128): v128 {
    return v128.shuffle<f64>(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 2);
  }

  @inline static dot(a: usize, b: usize, count: i32): f64 {
    let first = f64x2.splat(0);
    let second = first;
    let i = 0;
    for (; i + 4 <= count; i += 4) {
      const at = (<usize>i) << 3;
      first = Lanes.multiplyAdd<f64>(first, v128.load(a + at), v128.load(b + at));
      second = Lanes.multiplyAdd<f64>(second, v128.load(a + at, 16), v128.load(b + at, 16));
    }
    first = f64x2.add(first, second);
    let sum = f64x2.extract_lane(first, 0) + f64x2.extract_lane(first, 1);
    for (; i < count; i++) sum += load<f64>(a + ((<usize>i) << 3)) * load<f64>(b + ((<usize>i) << 3));
    return sum;
  }

  /** target += scale * source, over `count` doubles. */
  @inline static addScaled(target: usize, source: usize, scale: f64, count: i32): void {
    const scales = f64x2.splat(scale);
    const end = (<usize>(count & ~1)) << 3;
    for (let at: usize = 0; at < end; at += 16) {
      v128.store(target + at, Lanes.multiplyAdd<f64>(v128.load(target + at), scales, v128.load(source + at)));
    }
    if (count & 1) store<f64>(target + end, load<f64>(target + end) + scale * load<f64>(source + end));
  }
}

/** Addresses and values of doubles in an array. */
export class Doubles {
  @inline static at(base: usize, index: i32): usize {
    return base + ((<usize>index) << 3);
  }

  @inline static get(base: usize, index: i32): f64 {
    return load<f64>(base + ((<usize>index) << 3));
  }

  @inline static set(base: usize, index: i32, value: f64): void {
    store<f64>(base + ((<usize>index) << 3), value);
  }
}
