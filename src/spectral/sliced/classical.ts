/** The classical candidate matrices, from slices of whitened inputs with shares f, means m and covariances V. */
import { addToDiagonal, copyOf, diagonal, type Matrix, matrix, row } from "../../numeric/matrix.ts";
import { gram } from "../../numeric/products.ts";
import { addScaled, sum } from "../../numeric/vector.ts";
import { addOuter, meanSquare, type Slices, stacked } from "../moments/slices.ts";

/** Sliced inverse regression (Li 1991): the sum of f m m'. Blind to symmetric links such as y = z². */
export function sirMatrix({ shares, means }: Slices): Matrix {
  return gram(means, { weights: shares });
}

/** V - I for each slice, or with `aboutOrigin` V + m m' - I. */
export function excesses({ means, covariances }: Slices, aboutOrigin: boolean): Matrix[] {
  return covariances.map((covariance, slice) => {
    const excess = copyOf(covariance);
    if (aboutOrigin) addOuter(excess, row(means, slice));
    addToDiagonal(excess, -1);
    return excess;
  });
}

/** Sliced average variance estimation (Cook and Weisberg 1991): the sum of f (I - V)². It needs many rows a slice. */
export function saveMatrix(slices: Slices): Matrix {
  return meanSquare(stacked(excesses(slices, false)), slices.shares);
}

/** Directional regression (Li and Wang 2007): the sum of f (V + m m' - I)², plus S² + tr(S) S for SIR's S. */
export function directionalMatrix(slices: Slices): Matrix {
  const first = sirMatrix(slices);
  const { data } = meanSquare(stacked(excesses(slices, true)), slices.shares);
  addScaled(addScaled(data, gram(first).data), first.data, sum(diagonal(first)));
  return matrix(first.rows, first.cols, data);
}
