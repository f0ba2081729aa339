/** Where to look for one more direction: filtered PCA of what a candidate has left unexplained. */

import { filteredMoment, offKnown, standardFilter } from "../../gaussian/filtered-pca.ts";
import { partsOf } from "../../model/link.ts";
import type { Matrix } from "../../numeric/matrix.ts";
import { fromRows, identity, matrix, row, rowsOf, squaredLengths } from "../../numeric/matrix.ts";
import { gram, multiplyTransposed, transposeMultiply } from "../../numeric/products.ts";
import { offSpan, orthonormalise, projectOff } from "../../numeric/subspace.ts";
import { topEigen } from "../../numeric/top-eigen.ts";
import { addScaled, dot, norm, range, sum } from "../../numeric/vector.ts";
import type { Block } from "../../table/encode/block.ts";
import { weightsOf } from "../../table/encode/block.ts";
import type { Candidate, Problem } from "../objective/candidate.ts";
import { hasScale } from "./law-search.ts";
import {
  leadingDirections,
  normalScores,
  reliableAxes,
  residualsOf,
  shrunk,
  slicedMatrix,
  total,
} from "./residuals.ts";

/** In d columns of noise, the top eigenvalue of a filter's moments times the rows is about 2 d. */
const NOISE_EDGE = 2.8;
/** A lower bar, for a start that costs only a place in the race. */
const FAINT_EDGE = 1.8;

interface FilterMoments {
  /** The filter's moments with x. */
  readonly linear: Float64Array;
  /** Off the known span, the squares of those, of its moments with x z', which show interactions, and with x x'. */
  readonly joint: Matrix;
  /** The top eigenvalue of `joint`, in the units of NOISE_EDGE. */
  readonly height: number;
}

/** `z` holds the rows' coordinates along the orthonormal `basis`. */
function momentFinder(block: Block, basis: Matrix, z: Matrix): (filter: Float64Array) => FilterMoments {
  const { x } = block;
  const weights = weightsOf(block);
  const weight = sum(weights);
  // Long rows would dominate second moments of heavy-tailed inputs, so they are pulled in.
  const reach = 1.5 * (x.cols - basis.rows);
  const [lengths, inside] = [x, z].map(squaredLengths);
  const pull = lengths.map((length, i) => Math.sqrt(Math.min(1, reach / Math.max(1e-9, length - inside[i]))));
  return (filter) => {
    const shares = standardFilter(filter, weights, weight).map((value, i) => value * weights[i] * pull[i]);
    const pulledTwice = shares.map((value, i) => value * pull[i]);
    const second = filteredMoment(x, pulledTwice, "single");
    const lifted = matrix(x.rows, z.cols + 1);
    for (let i = 0; i < x.rows; i++) {
      lifted.data[i * lifted.cols] = shares[i];
      for (let l = 0; l < z.cols; l++) lifted.data[i * lifted.cols + l + 1] = shares[i] * z.data[i * z.cols + l];
    }
    const first = transposeMultiply(lifted, x);
    const joint = gram(offSpan(first, basis));
    addScaled(joint.data, gram(offKnown(second, basis)).data, 0.5);
    const height = (weight * topEigen(joint, 1, { tolerance: 1e-2 }).values[0]) / (x.cols + 3);
    return { linear: row(first, 0), joint, height };
  };
}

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

export function proposeDirections(problem: Problem, candidate: Candidate): Proposals {
  const { block } = problem;
  const { x, weights } = block;
  const basis = orthonormalise(partsOf(candidate.link).directions);
  const z = multiplyTransposed(x, basis);
  const momentsOf = momentFinder(block, basis, z);
  const top = (a: Matrix, standsOut = false): Proposal => ({
    direction: leadingDirections(block, offKnown(a, basis), 1).data,
    standsOut,
  });
  const pooled = (all: readonly FilterMoments[]): Proposal =>
    top(
      total(all.map(({ joint }) => joint)),
      all.some(({ height }) => height > NOISE_EDGE),
    );
  const isFaint = ({ height }: FilterMoments): boolean => height > FAINT_EDGE;

  const residuals = residualsOf(block, candidate);
  const scores = residuals.map((values) => normalScores(values, weights));
  const signed = scores.map(momentsOf);
  const sizes = hasScale(candidate) ? scores.map((values) => momentsOf(values.map(Math.abs))) : [];
  // A direction may only scale the effect of a known one, as b does in a b², and then shows in neither of those.
  const modulated = range(z.cols)
    .map((l) => momentsOf(scores[0].map((score, i) => score * z.data[i * z.cols + l])))
    .filter(isFaint)
    .sort((a, b) => b.height - a.height);

  const location = [pooled(signed)];
  const axes = reliableAxes(block);
  if (axes < x.cols) {
    // With few rows for each column, only a shrunken linear fit and the leading axes say much.
    location.push(top(gram(fromRows(signed.map(({ linear }) => shrunk(problem, linear))))));
    location.push(top(slicedMatrix(block, residuals, axes)));
  }
  if (modulated.length > 0) location.push(pooled(modulated.slice(0, 1)));
  const found = distinct(location, basis);
  return {
    // With nothing left to explain, any direction will do.
    location: found.length > 0 ? found : [top(identity(x.cols))],
    scale: distinct(sizes.some(isFaint) ? [pooled(sizes)] : [], basis),
  };
}
