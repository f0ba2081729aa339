// Doubles to comma-separated text.
import { Decimal } from "./decimal.inline";
import { Doubles } from "./lanes.inline";

const ZERO: u8 = 48;
const DIGITS = memory.data(24);

class Shortest {
  /** The top 64 bits of a 192-bit product, made odd if more bits follow. */
  @inline static timesPower(entry: usize, factor: u64): u64 {
    const carry = Decimal.highProduct(load<u64>(entry) + 1, factor);
    const low = load<u64>(entry, 8) * factor + carry;
    return (Decimal.highProduct(load<u64>(entry, 8), factor) + <u64>(low < carry)) | <u64>(low > 1);
  }

  /** Writes digits x 10^exponent as JavaScript does. */
  static write(at: usize, digits: u64, exponent: i32): usize {
    for (; digits % 10 === 0; exponent++) digits /= 10;
    const end = DIGITS + 24;
    let start = end;
    for (; digits !== 0; digits /= 100) {
      const pair = <u32>(digits % 100);
      start -= 2;
      store<u16>(start, 0x3030 + pair / 10 + ((pair % 10) << 8));
    }
    start += <usize>(load<u8>(start) === ZERO);
    const count = <i32>(end - start);
    const point = count + exponent;
    const isPlain = point > -6 && point <= 21;
    if (isPlain && point <= 0) {
      store<u8>(at++, ZERO);
      store<u8>(at++, 46);
      for (let k = point; k < 0; k++) store<u8>(at++, ZERO);
    }
    for (let k = 0; k < count; k++) {
      if (k > 0 && k === (isPlain ? point : 1)) store<u8>(at++, 46);
      store<u8>(at++, load<u8>(start + k));
    }
    if (isPlain) {
      for (let k = count; k < point; k++) store<u8>(at++, ZERO);
      return at;
    }
    const size = abs(point - 1);
    store<u8>(at++, 101);
    store<u8>(at++, point > 0 ? 43 : 45);
    if (size >= 100) store<u8>(at++, 48 + size / 100);
    if (size >= 10) store<u8>(at++, 48 + ((size / 10) % 10));
    store<u8>(at++, 48 + (size % 10));
    return at;
  }

  /** The fewest digits that read back as this positive value, by the Schubfach method (Giulietti 2020). */
  static put(at: usize, value: f64, powers: usize): usize {
    const bits = reinterpret<u64>(value);
    const field = <i32>(bits >> 52);
    const fraction = (bits << 12) >> 12;
    const mantissa = fraction | ((<u64>(field > 0)) << 52);
    const binaryExponent = max(field, 1) - 1075;
    // Below a power of two, the doubles lie twice as close.
    const isCorner = fraction === 0 && field > 1;
    const exponent = (binaryExponent * 1262611 - (isCorner ? 524031 : 0)) >> 22;
    const shift = <u64>(binaryExponent + ((-exponent * 1741647) >> 19) + 1);
    const entry = Decimal.power(powers, -exponent);
    // Four times the scaled value, and the least and most that round to it.
    const middle = Shortest.timesPower(entry, (4 * mantissa) << shift);
    const least = Shortest.timesPower(entry, (4 * mantissa - 2 + <u64>isCorner) << shift) + (mantissa & 1);
    const most = Shortest.timesPower(entry, (4 * mantissa + 2) << shift) - (mantissa & 1);
    const below = middle >> 2;
    const tens = below / 10;
    const tenAboveFits = 40 * tens + 40 <= most;
    if (below >= 10 && least <= 40 * tens !== tenAboveFits) {
      return Shortest.write(at, tens + <u64>tenAboveFits, exponent + 1);
    }
    const aboveFits = 4 * below + 4 <= most;
    const aboveIsNearer = middle + (below & 1) > 4 * below + 2;
    return Shortest.write(at, below + <u64>(least <= 4 * below !== aboveFits ? aboveFits : aboveIsNearer), exponent);
  }
}

/**
 * Writes a line for each row of `columns`, which holds one column after another. Where `areLabels` has a
 * non-zero byte, a column's values index `starts`: offsets into `labels`, with one more for the end.
 * A number takes up to 25 bytes, and one that is not finite is left empty. Returns the bytes written.
 */
export function writeCsvRows(
  target: usize,
  columns: usize,
  rows: i32,
  cols: i32,
  areLabels: usize,
  starts: usize,
  labels: usize,
  powers: usize,
): i32 {
  let at = target;
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) {
      const value = Doubles.get(columns, j * rows + i);
      if (load<u8>(areLabels + j)) {
        const start = <usize>Doubles.get(starts, <i32>value);
        const length = <usize>Doubles.get(starts, <i32>value + 1) - start;
        memory.copy(at, labels + start, length);
        at += length;
      } else if (value === 0) store<u8>(at++, ZERO);
      else if (abs(value) <= f64.MAX_VALUE) {
        store<u8>(at, 45);
        at = Shortest.put(at + <usize>(value < 0), abs(value), powers);
      }
      store<u8>(at++, j + 1 < cols ? 44 : 10);
    }
  }
  return <i32>(at - target);
}
