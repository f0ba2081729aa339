/** What `generate` takes. This file is light, so that the command line can describe it without loading the rest. */

export const FAMILY_NAMES = ["teacher", "single-index", "parity", "sign-family", "ring-family"] as const;
export type FamilyName = (typeof FAMILY_NAMES)[number];

export const DEFAULTS = { rows: 1000, columns: 10, decimals: 6, width: 4, activation: "relu", link: "tanh" } as const;

export interface GenerateOptions {
  readonly rows?: number;
  readonly columns?: number;
  /** Picks the target, and the rows unless `rowSeed` is given. */
  readonly seed?: number;
  /** Draws other rows for the same target, such as a test set. */
  readonly rowSeed?: number;
  /** The standard deviation added to a real label, or the chance that a Boolean label is flipped. */
  readonly noise?: number;
  /** Labels of -1 and 1, with mean tanh(gain f(x)). */
  readonly boolean?: boolean;
  readonly gain?: number;
  /** x is rounded to this many places before y is computed. */
  readonly decimals?: number;
  readonly activation?: string;
  /** Units in each hidden layer of a teacher. */
  readonly width?: number;
  /** Hidden layers of a teacher. */
  readonly depth?: number;
  /** The standard deviation of a teacher's biases. */
  readonly bias?: number;
  /** The function of the one index. */
  readonly link?: string;
  /** The k of a parity, sign network or ring network. */
  readonly order?: number;
}
