// The full model's covariance function: exp(-r) (1 + smoothness (r + r² / 3)), from Matérn 1/2 to Matérn 5/2.
import { Elementary } from "./elementary.inline";
import { Doubles } from "./lanes.inline";

const CONSTANTS = memory.data<f64>([1, 1 / 3.0, 1e-4]);

/**
 * Replaces the inner products of two sets of points by their covariances, given each point's squared length. Unless
 * null, `slopes` gets the derivative in r, over r, and `bySmoothness` the derivative in the smoothness. Each array
 * may be written one value past its end.
 */
export function maternInPlace(
  products: usize,
  rows: i32,
  cols: i32,
  rowSquares: usize,
  colSquares: usize,
  smoothness: f64,
  slopes: usize,
  bySmoothness: usize,
): void {
  const share = f64x2.splat(smoothness);
  const roughShare = f64x2.splat(1 - smoothness);
  for (let i = 0; i < rows; i++) {
    const own = f64x2.splat(Doubles.get(rowSquares, i));
    // With an odd number of columns, the last pair overlaps the next row.
    const next = Doubles.get(products, (i + 1) * cols);
    for (let j = 0; j < cols; j += 2) {
      const at = i * cols + j;
      const product = v128.load(Doubles.at(products, at));
      const lengths = f64x2.add(own, v128.load(Doubles.at(colSquares, j)));
      const square = f64x2.pmax(f64x2.sub(lengths, f64x2.add(product, product)), f64x2.splat(0));
      const r = f64x2.sqrt(square);
      const decay = Elementary.exp(f64x2.neg(r));
      const third = Elementary.constant(CONSTANTS, 1);
      const smooth = f64x2.mul(decay, f64x2.add(r, f64x2.mul(square, third)));
      v128.store(Doubles.at(products, at), f64x2.add(decay, f64x2.mul(share, smooth)));
      if (!slopes) continue;
      const roughSlope = f64x2.div(roughShare, f64x2.pmax(r, Elementary.constant(CONSTANTS, 2)));
      const smoothSlope = f64x2.mul(f64x2.mul(share, third), f64x2.add(Elementary.constant(CONSTANTS, 0), r));
      v128.store(Doubles.at(slopes, at), f64x2.neg(f64x2.mul(decay, f64x2.add(roughSlope, smoothSlope))));
      v128.store(Doubles.at(bySmoothness, at), smooth);
    }
    Doubles.set(products, (i + 1) * cols, next);
  }
}
