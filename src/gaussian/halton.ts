/** Evenly spread points for Gaussian integrals in a few dimensions (Halton 1960). */
import { type Matrix, matrix } from "../numeric/matrix.ts";
import { normalQuantile } from "../numeric/special.ts";

const PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];

/** The digits of `index` in this base, mirrored about the point. */
function radicalInverse(index: number, base: number): number {
  let value = 0;
  for (let rest = index, place = 1 / base; rest > 0; rest = Math.floor(rest / base), place /= base) {
    value += (rest % base) * place;
  }
  return value;
}

/** A run of the sequence, a point to a row, in at most 16 dimensions. */
export function haltonNormals(count: number, dimension: number, skipped = 0): Matrix {
  const points = matrix(count, dimension);
  for (let i = 0, at = 0; i < count; i++) {
    for (let j = 0; j < dimension; j++) points.data[at++] = normalQuantile(radicalInverse(skipped + i + 1, PRIMES[j]));
  }
  return points;
}
