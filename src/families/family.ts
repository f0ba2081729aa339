/** What the fit needs from a response's law. A law is plain data, so that it can travel with a pass. */
import type { Kernel } from "../kernel/workspace.ts";
import type { Matrix } from "../numeric/matrix.ts";

/** One response on a tile of rows. Arrays are in the kernel's memory and hold vectors `stride` apart. */
export interface Tile {
  readonly kernel: Kernel;
  readonly count: number;
  readonly stride: number;
  readonly y: Float64Array;
  readonly weights: Float64Array;
  readonly heads: Float64Array;
  /** To fill: the loss's derivative along each head. */
  readonly slopes: Float64Array;
  /** To fill, unless null: a square root of the heads' information, a vector for each head of each factor. */
  readonly factors: Float64Array | null;
  /** Four vectors. */
  readonly scratch: Float64Array;
}

/** One response on all the rows being fitted. */
export interface Fitted {
  readonly y: Float64Array;
  readonly weights: Float64Array;
  /** The law's own heads x rows. */
  readonly heads: Matrix;
}

/** The run of heads that one factor of the information involves. */
export interface Factor {
  readonly first: number;
  readonly span: number;
}

export interface HeadPrior {
  /** The first guess at the precision of the head's weights. */
  readonly weights: number;
  readonly intercept: number;
}

export interface Family<Law> {
  priors(law: Law): HeadPrior[];
  factors(law: Law): Factor[];
  /** The part of the negative log likelihood that moves with the heads. */
  loss(law: Law, tile: Tile): number;
  /** The rest of it. */
  normaliser(law: Law, fitted: Fitted): number;
  /** Updates the law's own parameters. `spent` is the effective number of parameters for each unit of weight. */
  retune(law: Law, fitted: Fitted, spent: number): Law;
  /** Roughly standardised, for finding what the fit has missed. */
  residuals(law: Law, fitted: Fitted): Float64Array[];
}
