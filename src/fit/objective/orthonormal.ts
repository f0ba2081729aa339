/**
 * Mixing the directions, and undoing that in the link, leaves the model as it is. Left free, the
 * prior would shrink the directions and inflate the link, which escapes the prior and wrongs the
 * evidence by tens of nats. So the directions are held orthonormal.
 */

import type { Link } from "../../model/link.ts";
import { cholesky, choleskySolve } from "../../numeric/cholesky.ts";
import { fromRows, type Matrix, matrix, mirrorLower } from "../../numeric/matrix.ts";
import { addScaled, dot, range } from "../../numeric/vector.ts";

/** Calls `visit` with the offset of each run of weights on the coordinates, in the units and the heads. */
function eachSlopeRun({ inputs, dimension, units, heads }: Link, visit: (offset: number) => void): void {
  const outputStart = dimension * inputs + units * (dimension + 1);
  for (let u = 0; u < units; u++) visit(dimension * inputs + u * (dimension + 1));
  for (let head = 0; head < heads; head++) visit(outputStart + head * (units + dimension + 1) + units);
}

/** A B', by plain loops, which beat the kernel's set-up at this size. */
function innerProducts(a: Float64Array, b: Float64Array, { dimension, inputs }: Link): Matrix {
  const products = matrix(dimension, dimension);
  for (let l = 0; l < dimension; l++) {
    for (let k = 0; k < dimension; k++) {
      for (let j = 0; j < inputs; j++) products.data[l * dimension + k] += a[l * inputs + j] * b[k * inputs + j];
    }
  }
  return products;
}

/** The parameters of the same function, with the directions orthonormalised in order. */
export function orthonormalGauge(link: Link): Float64Array {
  const { dimension, inputs, parameters } = link;
  const factor = cholesky(innerProducts(parameters, parameters, link))?.data;
  if (!factor) return parameters;
  const result = parameters.slice();
  for (let l = 0; l < dimension; l++) {
    for (let j = 0; j < inputs; j++) {
      for (let k = 0; k < l; k++) result[l * inputs + j] -= factor[l * dimension + k] * result[k * inputs + j];
      result[l * inputs + j] /= factor[l * dimension + l];
    }
  }
  eachSlopeRun(link, (offset) => {
    for (let k = 0; k < dimension; k++) {
      result[offset + k] = 0;
      for (let l = k; l < dimension; l++) result[offset + k] += parameters[offset + l] * factor[l * dimension + k];
    }
  });
  return result;
}

/** Turns a gradient, in place, into that of the objective as a function of `orthonormalGauge`'s argument. */
export function removeGaugeForce(link: Link, gradient: Float64Array): void {
  const { dimension, inputs, parameters } = link;
  const mixing = innerProducts(gradient, parameters, link);
  const force = mixing.data;
  eachSlopeRun(link, (offset) => {
    for (let l = 0; l < dimension; l++) {
      for (let k = 0; k < dimension; k++) force[l * dimension + k] -= parameters[offset + l] * gradient[offset + k];
    }
  });
  // Orthonormalising in order undoes the lower triangle of a mixing and of its transpose.
  mirrorLower(mixing);
  for (let l = 0; l < dimension; l++) {
    for (let k = 0; k < dimension; k++) {
      for (let j = 0; j < inputs; j++)
        gradient[l * inputs + j] -= force[l * dimension + k] * parameters[k * inputs + j];
    }
  }
}

export type Solve = (vector: Float64Array) => Float64Array;

/**
 * The solver for steps that keep the directions orthonormal. Under a prior that favours some axes, any other step
 * would seem to escape it by shrinking the directions.
 */
export function keepingOrthonormal(link: Link, solve: Solve): Solve {
  const { dimension, inputs, parameters } = link;
  const normals = range(dimension).flatMap((l) =>
    range(l + 1).map((k) => {
      const normal = new Float64Array(parameters.length);
      normal.set(parameters.subarray(k * inputs, (k + 1) * inputs), l * inputs);
      normal.set(parameters.subarray(l * inputs, (l + 1) * inputs), k * inputs);
      return normal;
    }),
  );
  const responses = normals.map(solve);
  const factor = cholesky(fromRows(normals.map((normal) => responses.map((response) => dot(normal, response)))));
  if (!factor) return solve;
  return (vector) => {
    const step = solve(vector);
    const forces = choleskySolve(
      factor,
      normals.map((normal) => dot(normal, step)),
    );
    for (const [i, response] of responses.entries()) addScaled(step, response, -forces[i]);
    return step;
  };
}
