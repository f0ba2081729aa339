/** Whitened slices of a wide table, applied to vectors. Forming them would take O(slices d³) time. */
import { withWorkspace } from "../../kernel/workspace.ts";
import { type Matrix, matrix, transpose } from "../../numeric/matrix.ts";
import { multiplyTransposed } from "../../numeric/products.ts";
import type { Operator } from "../../numeric/top-eigen.ts";
import { addScaled } from "../../numeric/vector.ts";
import type { Slices } from "./slices.ts";

/** Up to this many coordinates, slices are whitened outright. */
export const MOST_DENSE = 160;

export interface ImplicitSlices {
  /** The unwhitened slices and their whitening, where the kernel reaches them without a copy. */
  readonly slices: Slices;
  readonly transform: Matrix;
  /** For each slice, its whitened covariance V applied to each row of `vectors`. */
  images(vectors: Matrix): Matrix[];
  /** The sum of f (V - I)². */
  readonly meanSquare: Operator;
  /** I less the sum of f V. */
  readonly explained: Operator;
}

export function withImplicitSlices<T>(raw: Slices, whitening: Matrix, work: (implicit: ImplicitSlices) => T): T {
  const { shares } = raw;
  const { rows: size, cols } = whitening;
  return withWorkspace((shares.length + 3) * cols * cols, (space) => {
    const hold = (a: Matrix): Matrix => ({ ...a, data: space.copy(a.data) });
    const [transform, transposed] = [whitening, transpose(whitening)].map(hold);
    const unwhiten = (vectors: Matrix): Matrix => multiplyTransposed(vectors, transposed);
    const covariances = raw.covariances.map(hold);
    const pooled = matrix(cols, cols, space.doubles(cols * cols));
    for (let slice = 0; slice < shares.length; slice++) addScaled(pooled.data, covariances[slice].data, shares[slice]);
    // One product for all the slices reads the transform once.
    const allImages = (vectors: Matrix): Matrix => {
      const unwhitened = unwhiten(vectors);
      const all = matrix(shares.length * vectors.rows, cols);
      covariances.forEach((covariance, slice) => {
        all.data.set(multiplyTransposed(unwhitened, covariance).data, slice * unwhitened.data.length);
      });
      return multiplyTransposed(all, transform);
    };
    const split = (all: Matrix): Matrix[] => {
      const length = all.data.length / shares.length;
      return covariances.map((_, slice) =>
        matrix(length / all.cols, all.cols, all.data.subarray(slice * length, (slice + 1) * length)),
      );
    };
    const meanSquare = (vectors: Matrix): Matrix => {
      const all = allImages(vectors);
      const result = matrix(vectors.rows, size);
      split(all).forEach(({ data }, slice) => {
        addScaled(result.data, addScaled(data, vectors.data, -1), -shares[slice]);
      });
      const total = matrix(vectors.rows, cols);
      split(unwhiten(all)).forEach((excess, slice) => {
        addScaled(total.data, multiplyTransposed(excess, covariances[slice]).data, shares[slice]);
      });
      addScaled(result.data, multiplyTransposed(total, transform).data);
      return result;
    };
    const explained = (vectors: Matrix): Matrix => {
      const within = multiplyTransposed(multiplyTransposed(unwhiten(vectors), pooled), transform);
      return matrix(vectors.rows, size, addScaled(vectors.data.slice(), within.data, -1));
    };
    return work({
      slices: { ...raw, covariances },
      transform,
      images: (vectors) => split(allImages(vectors)),
      meanSquare: { size, times: meanSquare },
      explained: { size, times: explained },
    });
  });
}
