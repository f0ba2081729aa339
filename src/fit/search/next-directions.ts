/** Where to look for one more direction: filtered PCA of what a candidate has left unexplained. */

import { partsOf } from "../../model/link.ts";
import { column, fromRows, type Matrix, rowsOf } from "../../numeric/matrix.ts";
import { multiplyTransposed } from "../../numeric/products.ts";
import { Random } from "../../numeric/random.ts";
import { offSpan, orthonormalise, projectOff } from "../../numeric/subspace.ts";
import { topOfGram } from "../../numeric/top-eigen.ts";
import { dot, norm, range, times } from "../../numeric/vector.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import { type FilterMoments, momentsOf } from "./filter-moments.ts";
import { hasScale } from "./law-search.ts";
import {
  normalScores,
  oriented,
  reliableAxes,
  residualsOf,
  ridgeSlopes,
  START_ACCURACY,
  slicedDirection,
} from "./residuals.ts";

/** The height of a filter's moments that noise seldom reaches. */
const NOISE_EDGE = 2.3;

const isAboveNoise = ({ height }: FilterMoments): boolean => height > NOISE_EDGE;

export interface Proposal {
  /** Off the known span. */
  readonly direction: Float64Array;
  /** False if its moments stand no higher than noise would. */
  readonly standsOut: boolean;
}

/** Less those that nearly lie in the span of `basis`, or repeat an earlier one. */
function distinct(proposals: readonly Proposal[], basis: Matrix): Proposal[] {
  return proposals.filter(
    ({ direction }, i) =>
      norm(projectOff(direction, rowsOf(basis))) > 0.5 &&
      proposals.slice(0, i).every((earlier) => Math.abs(dot(earlier.direction, direction)) < 0.95),
  );
}

/** Likeliest first. */
export interface Proposals {
  /** Along which the residuals' location seems to move. There is always one. */
  readonly location: readonly Proposal[];
  /** Along which their size seems to. */
  readonly scale: readonly Proposal[];
}

const byHeight = (a: FilterMoments, b: FilterMoments): number => b.height - a.height;

export function proposeDirections(problem: Problem, candidate: Candidate): Proposals {
  const { block } = problem;
  const { x, weights } = block;
  const basis = orthonormalise(partsOf(candidate.link).directions);
  const z = multiplyTransposed(x, basis);
  /** The direction off the known span that these vectors share most. */
  const top = (vectors: readonly Float64Array[], standsOut = false): Proposal => ({
    direction: oriented(block, topOfGram(offSpan(fromRows(vectors, x.cols), basis), START_ACCURACY).vectors.data),
    standsOut,
  });
  /** Of many responses or classes, those that show nothing would only add noise. */
  const pooled = (all: readonly FilterMoments[]): Proposal => {
    const clear = all.filter(isAboveNoise);
    return top(
      (clear.length > 0 ? clear : all).flatMap(({ across }) => rowsOf(across)),
      clear.length > 0,
    );
  };

  const residuals = residualsOf(block, candidate);
  const scores = residuals.map((values) => normalScores(values, weights));
  const signed = momentsOf(block, basis, z, scores);
  const ofSize = hasScale(candidate) ? scores.map((values) => values.map(Math.abs)) : [];
  // A direction may only scale the effect of a known one, as b does in a b², and then shows in neither of those.
  const strongest = scores[signed.indexOf(signed.toSorted(byHeight)[0])];
  const products = range(z.cols).map((l) => times(strongest, column(z, l)));
  const moments = momentsOf(block, basis, z, [...ofSize, ...products]);
  const sizes = moments.splice(0, ofSize.length);
  const modulated = moments.filter(isAboveNoise).sort(byHeight).slice(0, 1);

  const location = [pooled(signed), ...modulated.map((one) => pooled([one]))];
  if (basis.rows === 0) {
    // A flexible link can hide the flaws of a start that is only near a trend, so the trend itself comes first.
    location.unshift(top(ridgeSlopes(problem, residuals)));
    location.push({ direction: slicedDirection(block, residuals), standsOut: false });
  } else if (reliableAxes(block) < x.cols) {
    // With few rows for each column, the noise of second moments drowns the first.
    location.push(top(ridgeSlopes(problem, scores)));
  }
  const found = distinct(location, basis);
  return {
    // With nothing left to explain, any direction will do.
    location: found.length > 0 ? found : [top([new Random().normals(x.cols)])],
    scale: distinct(sizes.some(isAboveNoise) ? [pooled(sizes)] : [], basis),
  };
}
