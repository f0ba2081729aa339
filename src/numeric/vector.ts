export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export function norm(a: ArrayLike<number>): number {
  return Math.sqrt(dot(a, a));
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function largestMagnitude(values: ArrayLike<number>): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) largest = Math.max(largest, Math.abs(values[i]));
  return largest;
}

/** target += factor * source, in place. */
export function addScaled(target: Float64Array, source: ArrayLike<number>, factor = 1): Float64Array {
  for (let i = 0; i < target.length; i++) target[i] += factor * source[i];
  return target;
}

/** In place. */
export function scale(target: Float64Array, factor: number): Float64Array {
  for (let i = 0; i < target.length; i++) target[i] *= factor;
  return target;
}

/** Scales to unit length in place; a zero vector stays zero. */
export function normalise(target: Float64Array): Float64Array {
  // Dividing by the largest entry first keeps the squares within range.
  const largest = largestMagnitude(target);
  return largest > 0 ? scale(target, 1 / norm(scale(target, 1 / largest))) : target;
}

/** 0, 1, ..., count - 1. */
export function range(count: number): number[] {
  const indices: number[] = [];
  for (let i = 0; i < count; i++) indices.push(i);
  return indices;
}

/** The indices that put `values` in rising order; ties keep their order. */
export function orderOf(values: ArrayLike<number>): number[] {
  return range(values.length).sort((i, j) => values[i] - values[j]);
}

export function pick(values: ArrayLike<number>, indices: ArrayLike<number>): Float64Array {
  const result = new Float64Array(indices.length);
  for (let i = 0; i < indices.length; i++) result[i] = values[indices[i]];
  return result;
}
