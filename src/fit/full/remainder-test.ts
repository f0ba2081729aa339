/** A cheap test of whether anything predictable is left in the residuals. It needs no tuning, and so no folds. */

import { trendFeatures } from "../../model/kernel/features.ts";
import { matern } from "../../model/kernel/matern.ts";
import { warped } from "../../model/kernel/warps.ts";
import { cholesky, choleskySolve, inverseDiagonal } from "../../numeric/cholesky.ts";
import { fromRows, type Matrix, rowRange, rowsOf, scaledColumns, sideBySide, transpose } from "../../numeric/matrix.ts";
import { gram, transposeMultiply } from "../../numeric/products.ts";
import type { Random } from "../../numeric/random.ts";
import { normalQuantile } from "../../numeric/special.ts";
import { midRanks } from "../../numeric/statistics.ts";
import { dot, range, sum, times } from "../../numeric/vector.ts";
import { standardise } from "../../sample/standardise.ts";
import { blendedLandmarks } from "./landmarks.ts";
import { pairsOf, stepsFor } from "./trend.ts";
import { chooseWarps } from "./warps.ts";

const MOST_ROWS = 20_000;
const MOST_FEATURES = 150;
const ROWS_FOR_EACH_FEATURE = 8;
/** In deviations. A false alarm costs only time. */
const ALARM = 2;

/** By how many deviations these features explain more of the residuals (outputs x rows) than chance would. */
function excess(features: Matrix, residuals: Matrix): number {
  const { x } = standardise({ x: features, weights: null });
  const ridge = 1e-4 * x.rows;
  const factor = cholesky(gram(x), ridge) as Matrix;
  const degrees = x.cols - ridge * sum(inverseDiagonal(factor));
  const statistics = rowsOf(transposeMultiply(transpose(residuals), x)).map((moments) =>
    dot(moments, choleskySolve(factor, moments)),
  );
  return (Math.max(...statistics) - degrees) / Math.sqrt(2 * degrees || 1);
}

/** True if the residuals go with the inputs in some smooth way: with each alone, with products of two, or jointly. */
export function hasRemainder(inputs: Matrix, residuals: readonly Float64Array[], random: Random): boolean {
  const rows = Math.min(inputs.rows, MOST_ROWS);
  const most = Math.min(MOST_FEATURES, Math.floor(rows / ROWS_FOR_EACH_FEATURE));
  const warps = chooseWarps(rowRange(inputs, 0, Math.min(rows, 1000)), range(inputs.cols));
  if (warps.length === 0) return false;
  const u = warped(warps, rowRange(inputs, 0, rows));
  // Ranks keep a few large residuals from deciding.
  const scores = transpose(
    standardise({
      x: transpose(fromRows(residuals.map((own) => midRanks(own.subarray(0, rows)).map(normalQuantile)))),
      weights: null,
    }).x,
  );
  const points = scaledColumns(
    u,
    warps.map(() => 2 / Math.sqrt(u.cols)),
  );
  const squares = { ...u, data: times(u.data, u.data) };
  const families = [
    () => sideBySide([u, squares]),
    () => matern(points, blendedLandmarks(points, most, random), 1),
    () => trendFeatures({ steps: stepsFor(u), pairs: [] }, u),
    () => trendFeatures({ steps: [], pairs: pairsOf(u.cols, 2 * MOST_FEATURES) }, u),
  ];
  return families.some((featuresOf) => {
    const features = featuresOf();
    return features.cols < rows / 2 && excess(features, scores) > ALARM;
  });
}
