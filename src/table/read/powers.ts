import type { Workspace } from "../../kernel/workspace.ts";

/** As POWER_REACH in the kernel. */
const REACH = 324;

let table: Uint8Array | undefined;

function build(): Uint8Array {
  const halves = new BigUint64Array(2 * (2 * REACH + 1));
  const put = (exponent: number, value: bigint): void => halves.set([value, value >> 64n], 2 * (REACH + exponent));
  for (let k = 0, power = 1n; k <= REACH; k++, power *= 10n) {
    const bits = BigInt(Math.floor(k * Math.log2(10)) + 1);
    put(-k, (1n << (bits + 127n)) / power);
    put(k, (power << 128n) >> bits);
  }
  return new Uint8Array(halves.buffer);
}

/** The address of the leading 128 bits of each power of ten, rounded down, low half first. Takes 1,300 doubles. */
export function powersOfTen(workspace: Workspace): number {
  table ??= build();
  const copy = workspace.bytes(table.length);
  copy.set(table);
  return copy.byteOffset;
}
