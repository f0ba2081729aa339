/**
 * A product such as z1 z2 z3 is large where its factors are. So filtered PCA of the residuals' size shows the factors
 * from about a dozen rows for each column, though none of them predicts anything alone.
 */

import { filteredMoment, noiseEdge, standardFilter } from "../../gaussian/filtered-pca.ts";
import type { Matrix } from "../../numeric/matrix.ts";
import { norm, times } from "../../numeric/vector.ts";
import { weightsOf } from "../../table/encode/block.ts";
import { plainestFinding, type Remainder } from "./remainder.ts";
import { leadingDirections, normalScores, reliableAxes } from "./residuals.ts";

/** The weaker factors hide in the noise, so they cannot be counted. Those that prove idle are dropped later. */
const FACTORS = 4;

export function sizeDirections(remainder: Remainder): Matrix | null {
  const { block, known, share } = remainder;
  const { x, weights } = block;
  // Once most is explained, the steps can see a further factor through the known ones.
  if (share < 1 / 2 || reliableAxes(block) < x.cols) return null;
  const { unknown, height } = plainestFinding(remainder, (target) => {
    const shares = times(standardFilter(normalScores(target.map(Math.abs), weights), weights), weightsOf(block));
    return { moments: filteredMoment(x, shares, "single"), normalEdge: noiseEdge(x.cols, 1) * norm(shares) };
  });
  return height > 1 ? leadingDirections(block, unknown, Math.min(FACTORS, x.cols - known.rows)) : null;
}
