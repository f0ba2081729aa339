import type { Block } from "../table/encode/block.ts";

/**
 * A computation over rows, as a sum over blocks of them. Parameters and sums must survive
 * structured cloning, because they travel to threads and other machines.
 */
export interface Pass<Parameters, Sum> {
  /** Unique; a worker finds the pass by it. */
  readonly name: string;
  /** Set if the parameters hold a caller's function, which cannot travel. */
  readonly local?: boolean;
  sumBlock(block: Block, parameters: Parameters): Sum;
  /** `later` covers rows after those of `earlier`. May change and return `earlier`. */
  merge(earlier: Sum, later: Sum): Sum;
}

export type AnyPass = Pass<never, unknown>;
