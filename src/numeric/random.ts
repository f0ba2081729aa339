import { type Matrix, matrix } from "./matrix.ts";
import { exp, log } from "./portable.ts";

export const DEFAULT_SEED = 1;

// Marsaglia and Tsang's ziggurat: 128 layers of equal area under exp(-x²/2).
const LAYERS = 128;
const TAIL_START = 3.442619855896652;
const LAYER_AREA = 9.91256303533647e-3;
const density = (x: number): number => exp(-0.5 * x * x);
const EDGES = new Float64Array(LAYERS + 1);
EDGES[0] = LAYER_AREA / density(TAIL_START);
EDGES[1] = TAIL_START;
for (let i = 2; i < LAYERS; i++) {
  EDGES[i] = Math.sqrt(-2 * log(LAYER_AREA / EDGES[i - 1] + density(EDGES[i - 1])));
}
const HEIGHTS = EDGES.map(density);

/** A seeded stream (the sfc32 generator). Pass it as an argument; there is no global one. */
export class Random {
  private readonly state: Int32Array;

  /** Different `stream` numbers give independent streams for one seed. */
  constructor(seed: number = DEFAULT_SEED, stream = 0) {
    this.state = Int32Array.of(seed, Math.floor(seed / 2 ** 32) ^ 0x9e3779b9, stream, 1);
    for (let i = 0; i < 20; i++) this.bits();
  }

  /** 32 random bits, as a signed integer. */
  bits(): number {
    const { state } = this;
    const b = state[1];
    const c = state[2];
    const result = (state[0] + b + state[3]++) | 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + result;
    return result;
  }

  /** Strictly between `low` and `high`. */
  uniform(low = 0, high = 1): number {
    return low + (high - low) * (((this.bits() >>> 0) + 0.5) / 2 ** 32);
  }

  /** One of 0, ..., count - 1. */
  integer(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  sign(): number {
    return this.bits() < 0 ? -1 : 1;
  }

  normal(): number {
    // Each round accepts with probability above 0.98.
    for (;;) {
      const layer = this.bits() & (LAYERS - 1);
      const x = ((this.bits() + 0.5) / 2 ** 31) * EDGES[layer];
      if (Math.abs(x) < EDGES[layer + 1]) return x;
      if (layer === 0) return Math.sign(x) * this.tail();
      if (this.uniform(HEIGHTS[layer], HEIGHTS[layer + 1]) < density(x)) return x;
    }
  }

  normals(count: number): Float64Array {
    const values = new Float64Array(count);
    for (let i = 0; i < count; i++) values[i] = this.normal();
    return values;
  }

  normalMatrix(rows: number, cols: number): Matrix {
    return matrix(rows, cols, this.normals(rows * cols));
  }

  /** In place. */
  shuffle<T>(items: T[]): T[] {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.integer(i + 1);
      [items[i], items[j]] = [items[j], items[i]];
    }
    return items;
  }

  private tail(): number {
    for (;;) {
      const excess = -log(this.uniform()) / TAIL_START;
      if (-2 * log(this.uniform()) > excess * excess) return TAIL_START + excess;
    }
  }
}
