/** The rows of a deep search. Floats, whitened, serve training; errors are measured on the table's own doubles. */

import type { Workspace } from "../../../kernel/workspace.ts";
import { TILE } from "../../../layer/dense.ts";
import { packedLength, packTargets, pad, type SingleStack, withSingleStack } from "../../../layer/single-stack.ts";
import { diagonal, type Matrix, matrix, rowRange } from "../../../numeric/matrix.ts";
import { coordinates, type Whitening } from "../../../numeric/whitening.ts";
import type { Task } from "../../../passes/task.ts";
import type { DeepNetwork } from "./network.ts";
import type { Targets } from "./targets.ts";

/** Some of the rows, by their places. */
export type Subset = Int32Array;

export interface DeepRows {
  readonly x: Matrix;
  readonly whitening: Pick<Whitening, "centre" | "transform">;
  readonly targets: Targets;
  /** As `SingleStack` takes them. */
  readonly packed: Float32Array;
  /** Whitened inputs. */
  readonly inputs: number;
  readonly outputs: number;
}

const ROWS_AT_ONCE = 4096;

function isDiagonal({ rows, cols, data }: Matrix): boolean {
  return rows === cols && data.every((value, at) => value === 0 || at % (cols + 1) === 0);
}

/** Writes the whitened rows of `x`, each `length` apart. */
function whitenInto(
  packed: Float32Array,
  length: number,
  x: Matrix,
  { centre, transform }: DeepRows["whitening"],
): void {
  if (!isDiagonal(transform)) {
    pad(packed, length, coordinates(x, centre, transform));
    return;
  }
  const [factors, { cols, data }] = [diagonal(transform), x];
  for (let i = 0; i < x.rows; i++) {
    for (let j = 0; j < cols; j++) packed[i * length + j] = factors[j] * (data[i * cols + j] - centre[j]);
  }
}

/** The first rows may have been packed `before`. */
export async function packRows(
  x: Matrix,
  whitening: DeepRows["whitening"],
  targets: Targets,
  task: Task,
  before?: DeepRows,
): Promise<DeepRows> {
  const [inputs, outputs] = [whitening.transform.rows, targets.values.cols];
  const length = packedLength(inputs, outputs);
  const packed = new Float32Array(x.rows * length);
  packed.set(before?.packed ?? []);
  for (let start = before?.x.rows ?? 0; start < x.rows; start += ROWS_AT_ONCE) {
    await task.checkpoint(start / x.rows);
    whitenInto(
      packed.subarray(start * length),
      length,
      rowRange(x, start, Math.min(x.rows, start + ROWS_AT_ONCE)),
      whitening,
    );
  }
  packTargets(packed, inputs, targets.values, targets.weights);
  return { x, whitening, targets, packed, inputs, outputs };
}

/** Copies these rows, each `length` long, to the start of `target`. */
export function gather<T extends Float32Array | Float64Array>(
  target: T,
  source: T,
  length: number,
  places: Subset,
): void {
  for (let t = 0; t < places.length; t++) {
    const from = places[t] * length;
    if (length > 32) target.set(source.subarray(from, from + length), t * length);
    else for (let j = 0; j < length; j++) target[t * length + j] = source[from + j];
  }
}

/** Takes up to TILE rows forward. The rest of the tile has weight 0. */
export function forwardRows(stack: SingleStack, { packed }: DeepRows, places: Subset): void {
  const length = stack.packed.length / TILE;
  gather(stack.packed, packed, length, places);
  stack.packed.fill(0, places.length * length);
  stack.forward();
}

/** Views of at most `length` rows each. */
export function piecesOf(subset: Subset, length: number = TILE): Subset[] {
  return Array.from({ length: Math.ceil(subset.length / length) }, (_, i) =>
    subset.subarray(i * length, (i + 1) * length),
  );
}

export function withFloats<T>(
  network: DeepNetwork,
  { targets }: DeepRows,
  moreDoubles: number,
  work: (stack: SingleStack, space: Workspace) => T,
): T {
  return withSingleStack({ ...network, hasFreeShift: targets.kind === "softmax" }, moreDoubles, work);
}

/** The whitened inputs of these rows, and the constant, to single precision. */
export function whiteInputs({ packed, inputs, outputs }: DeepRows, subset: Subset): Matrix {
  const length = packedLength(inputs, outputs);
  const x = matrix(subset.length, inputs + 1);
  subset.forEach((i, t) => void x.data.set(packed.subarray(i * length, i * length + x.cols), t * x.cols));
  return x;
}
