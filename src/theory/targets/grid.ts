/** Finite laws for x, on which every mean is an exact sum. */
import { requireRandom } from "../../gaussian/inputs.ts";
import { symmetricEigen } from "../../numeric/eigen.ts";
import { InputError, requireInteger } from "../../numeric/errors.ts";
import { column, type Matrix, matrix, mirrorLower } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import { sum } from "../../numeric/vector.ts";
import { drawInputs, type InputLaw, requireColumns, requireLaw } from "./target.ts";

/** Any rows with weights that sum to 1 will do, such as those of your own table. */
export interface Grid {
  readonly x: Matrix;
  readonly weights: Float64Array;
}

const MOST_POINTS = 2 ** 20;

/** The first column changes fastest. */
function productGrid(columns: number, nodes: ArrayLike<number>, nodeWeights: ArrayLike<number>): Grid {
  const base = nodes.length;
  const size = base ** requireInteger("columns", columns, 1);
  if (size > MOST_POINTS) {
    throw new InputError(
      `a grid of ${base}^${columns} points is past the limit of 2^20; use fewer columns, or randomGrid`,
    );
  }
  const x = matrix(size, columns);
  const weights = new Float64Array(size).fill(1);
  for (let i = 0; i < size; i++) {
    for (let j = 0, rest = i; j < columns; j++, rest = (rest / base) | 0) {
      x.data[i * columns + j] = nodes[rest % base];
      weights[i] *= nodeWeights[rest % base];
    }
  }
  return { x, weights };
}

/** All of {-1, 1}^columns. Column j of row i is -1 if bit j of i is set. */
export function cubeGrid(columns: number): Grid {
  return productGrid(columns, [1, -1], [0.5, 0.5]);
}

/**
 * The Gauss-Hermite rule in each column (Golub and Welsch 1969). It gives the Gaussian mean of every polynomial
 * of degree below 2 x nodes, and is symmetric under changes of sign, as the Gaussian is.
 */
export function gaussianGrid(columns: number, nodes: number): Grid {
  const recurrence = matrix(requireInteger("nodes", nodes, 2, 200), nodes);
  for (let n = 1; n < nodes; n++) recurrence.data[n * nodes + n - 1] = Math.sqrt(n);
  const { values, vectors } = symmetricEigen(mirrorLower(recurrence));
  const first = column(vectors, 0);
  return productGrid(
    columns,
    values.map((value, i) => (value - values[nodes - 1 - i]) / 2),
    first.map((value, i) => (value ** 2 + first[nodes - 1 - i] ** 2) / 2),
  );
}

/** Random rows of equal weight, for when there are too many columns for a product grid. */
export function randomGrid(law: InputLaw, rows: number, random: Random): Grid {
  const x = drawInputs(requireLaw("the law", law), requireInteger("rows", rows, 1, MOST_POINTS), requireRandom(random));
  return { x, weights: new Float64Array(rows).fill(1 / rows) };
}

/** The caller's grid, or else the whole cube. No one grid suits every function of Gaussian inputs. */
export function gridFor({ columns, inputs }: InputLaw, given?: Grid): Grid {
  if (given) {
    requireColumns(given.x, columns);
    if (given.weights?.length === given.x.rows && Math.abs(sum(given.weights) - 1) < 1e-9) return given;
    throw new InputError("a grid needs a weight for each row, and they must sum to 1");
  }
  if (inputs === "signs") return cubeGrid(columns);
  throw new InputError("an exact mean over Gaussian inputs needs a grid, from gaussianGrid or randomGrid");
}

/** E[a b], from their values on the grid. */
export function meanProduct({ weights }: Grid, a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < weights.length; i++) total += weights[i] * a[i] * b[i];
  return total;
}
