/** What is fitted, and to what. */

import type { Law } from "../../families/law.ts";
import type { Link } from "../../model/link.ts";
import type { Matrix } from "../../numeric/matrix.ts";
import type { Task } from "../../passes/task.ts";
import type { Block } from "../../table/encode/block.ts";
import type { Prior } from "./prior.ts";

/** Rows in whitened principal coordinates, in random order. */
export interface Problem {
  readonly block: Block;
  /** The variance that each coordinate had before whitening. */
  readonly spectrum: Float64Array;
  readonly task: Task;
}

export interface Candidate {
  readonly link: Link;
  readonly laws: readonly Law[];
  readonly prior: Prior;
  /** The effective number of parameters. */
  readonly freedom: number;
  readonly damping: number;
  /** dimension x dimension: how sharply the likelihood responds to each coordinate. */
  readonly information: Matrix;
  /** The log marginal likelihood of the rows it was last optimised on. */
  readonly evidence: number;
  /** False if its last optimisation reached its limit of rounds while still gaining much. */
  readonly converged?: boolean;
  /** The log posterior that its last round of optimisation gained. */
  readonly pace: number;
}
