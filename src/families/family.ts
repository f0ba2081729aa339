/** All that the rest of fewdim knows of a response's law. A law is plain data, so that it can travel with a pass. */

import type * as v from "valibot";
import type { Kernel } from "../kernel/workspace.ts";
import type { Matrix } from "../numeric/matrix.ts";
import type { RowExtras } from "../table/encode/block.ts";
import type { Response } from "../table/encode/schema.ts";
import type { Graph } from "./graph.ts";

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
  /** Of the whole block, in which the tile begins at row `start`. */
  readonly extras?: RowExtras;
  readonly start: number;
}

/** One response on all the rows being fitted. */
export interface Fitted {
  readonly y: Float64Array;
  readonly weights: Float64Array;
  /** The law's own heads x rows, with any offsets. */
  readonly heads: Matrix;
  readonly extras?: RowExtras;
}

/** The run of heads that one factor of the information involves. */
export interface Factor {
  readonly first: number;
  readonly span: number;
}

/** One output of the link, such as a location or a class's log odds. */
export interface Head {
  /** The same in two laws just when the head means the same in both. */
  readonly role: string;
  /** The first guesses at the prior precision of the head's weights, and of its intercept. */
  readonly weights: number;
  readonly intercept: number;
}

/** Gives `count` of a law's own heads in an ONNX graph, from its `first`. */
export type GraphHeads = (first: number, count?: number) => string;

/** How a law is fitted. */
export interface Fitting<Law, Saved> {
  /** The laws worth trying for these values, plainest first; none if the family does not suit them. */
  offer(response: Response, y: Float64Array, weights: Float64Array, extras?: RowExtras): Law[];
  describe(law: Law): string;
  heads(law: Law): Head[];
  factors(law: Law): Factor[];
  /** The part of the negative log likelihood that moves with the heads. */
  loss(law: Law, tile: Tile): number;
  /** The rest of it. */
  normaliser(law: Law, fitted: Fitted): number;
  /** Updates the law's own parameters. `spent` is the effective number of parameters for each unit of weight. */
  retune(law: Law, fitted: Fitted, spent: number): Law;
  /** Roughly standardised, for finding what the fit has missed. */
  residuals(law: Law, fitted: Fitted): Float64Array[];
  /** Only under censoring: the response on the scale of the head, with each bound replaced by the value expected beyond it. */
  completed?(law: Law, fitted: Fitted): Float64Array;
  /** Roughly the most information that one row has about a head. */
  sharpness(law: Law): number;
  /** Only for a law whose first head is a location, with noise about it of a size of its own. */
  readonly noise?: {
    spreads(law: Law, heads: Matrix): Float64Array;
    isVarying(law: Law): boolean;
    withVarying(law: Law, varying: boolean): Law;
    /** True if it is no more than rounding. */
    hasVanished(law: Law): boolean;
  };
  /** The law as it predicts. Residuals on these rows understate those on new ones by the factor `inflation`. */
  saved(law: Law, fitted: Fitted, inflation: number): Saved;
}

/** How a saved law predicts. */
export interface Predicting<Saved> {
  readonly schema: v.GenericSchema<unknown, Saved>;
  headCount(law: Saved): number;
  /** The conditional mean (1 x rows), or for classes that of each indicator (classes x rows). Under censoring, the median. */
  means(law: Saved, heads: Matrix): Matrix;
  /** The same in an ONNX graph. */
  graphMeans(graph: Graph, law: Saved, heads: GraphHeads): string;
  /** The least and the greatest value that a mean or a quantile can take. */
  support(law: Saved): [number, number];
  /** Classes have none. */
  quantiles?(law: Saved, heads: Matrix, probability: number): number[];
}

export type Family<Law, Saved> = Fitting<Law, Saved> & Predicting<Saved>;
