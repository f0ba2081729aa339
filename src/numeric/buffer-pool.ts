/** Memory that is used again and again: fresh pages cost more than the arithmetic on them, and pile up as garbage. */
export class BufferPool {
  private readonly buffers = new Map<string, ArrayBuffer>();

  /** At least `bytes` long. It holds whatever the last use of `purpose` left there. */
  buffer(purpose: string, bytes: number): ArrayBuffer {
    const kept = this.buffers.get(purpose);
    if (kept && kept.byteLength >= bytes) return kept;
    // Blocks of a file differ a little in size, and a network keeps growing. Pages never touched take no memory.
    const buffer = new ArrayBuffer(Math.max(8 * Math.ceil(bytes / 7), 2 * (kept?.byteLength ?? 0)));
    this.buffers.set(purpose, buffer);
    return buffer;
  }
}

/** From the pool if there is one, or else new. */
export function doubles(pool: BufferPool | undefined, purpose: string, length: number): Float64Array {
  return pool ? new Float64Array(pool.buffer(purpose, 8 * length), 0, length) : new Float64Array(length);
}
