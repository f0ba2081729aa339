import type { Reading, Response } from "../table/encode/schema.ts";

/** The part of the response that is a polynomial of one Hermite order in the directions. */
export interface SpectrumTerm {
  readonly order: number;
  /** The root of its share of the response's variance. With one direction, it is |E[y h_order(z)]| / sd(y). */
  readonly size: number;
  readonly standardError: number;
  /** Of the hypothesis that the term is 0. */
  readonly pValue: number;
  readonly significant: boolean;
}

/** A function of the response whose information exponent is lower than that of the response itself. */
export interface Transform {
  /** A formula in y, in the table's own units. */
  readonly formula: string;
  readonly informationExponent: number;
  /** The spectrum of the transformed response. */
  readonly spectrum: readonly SpectrumTerm[];
  /** Points [y, transformed y] over the range of the response, by rising y. */
  readonly curve: readonly (readonly [number, number])[];
}

export interface DiagnoseResult {
  /** The number of directions found. 0 means that the data show no dependence on the inputs. */
  readonly dimension: number;
  /** The lowest order in the spectrum of the response. Null if the data cannot tell. */
  readonly informationExponent: number | null;
  /** The lowest order in the spectrum of any function of the response. Null if the data cannot tell. */
  readonly generativeExponent: number | null;
  /** The inputs after encoding. */
  readonly columns: readonly string[];
  readonly response: Response;
  /** dimension x columns, in the table's own units, of unit length. */
  readonly directions: number[][];
  /** Each column's standard deviation: weight x deviation compares columns across units. */
  readonly deviations: number[];
  /** Orders 1 and up. Empty at dimension 0. */
  readonly spectrum: readonly SpectrumTerm[];
  /** Null if no transform lowers the information exponent. */
  readonly transform: Transform | null;
  /** False if the inputs are too far from Gaussian for the exponents to predict anything. */
  readonly gaussianInputs: boolean;
  /** Sentences on what the exponents mean for gradient descent and for label filtering. */
  readonly implications: readonly string[];
  readonly reading: Reading;
  readonly warnings: readonly string[];
  /** Up to 3000 rows for plots: the standardised coordinate on each direction, and the response. Left out of JSON. */
  readonly sample: { readonly z: readonly (readonly number[])[]; readonly y: readonly number[] };
}
