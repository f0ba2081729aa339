/** Buffers that a reader of many blocks uses again and again, so that it leaves no garbage. */
export class Scratch {
  private readonly buffers = new Map<string, ArrayBuffer>();

  /** At least `bytes` long. It holds whatever the last use of `purpose` left there. */
  buffer(purpose: string, bytes: number): ArrayBuffer {
    const kept = this.buffers.get(purpose);
    if (kept && kept.byteLength >= bytes) return kept;
    // Blocks differ a little in size.
    const buffer = new ArrayBuffer(8 * Math.ceil(bytes / 7));
    this.buffers.set(purpose, buffer);
    return buffer;
  }
}

/** From the scratch if there is one, or else new. */
export function doubles(scratch: Scratch | undefined, purpose: string, length: number): Float64Array {
  return scratch ? new Float64Array(scratch.buffer(purpose, 8 * length), 0, length) : new Float64Array(length);
}

/** Ways to read one of many blocks for less. */
export interface Economy {
  /** The grid then lasts until the scratch is next used. */
  readonly scratch?: Scratch;
  /** The names of columns whose cells may be left missing, such as identifiers. */
  readonly unused?: ReadonlySet<string>;
}
