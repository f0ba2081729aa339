/** The operations in which a prediction is written for export. A value is a matrix with a row for each input row, known by its name. */

/** A value in the graph, a constant, or a vector of constants. */
export type Operand = string | number | readonly number[];

export interface Graph {
  /** An ONNX operator that takes no attributes. */
  apply(operator: string, ...operands: readonly Operand[]): string;
  /** A column for each row of `weights`: its dot product with each row of x, plus its bias. */
  affine(x: string, weights: readonly (readonly number[])[], biases?: readonly number[]): string;
  clamp(x: string, low: Operand, high: Operand): string;
  sideBySide(matrices: readonly string[]): string;
}
