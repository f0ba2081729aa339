/** Ways to make one candidate from another. */

import { headCount, headsOf, type Law } from "../../families/law.ts";
import { type Link, linkOf, partsOf } from "../../model/link.ts";
import { symmetricEigen } from "../../numeric/eigen.ts";
import { fromRows, type Matrix, matrix, row, rowRange, rowsOf, transpose } from "../../numeric/matrix.ts";
import { combineRows, multiply } from "../../numeric/products.ts";
import type { Random } from "../../numeric/random.ts";
import { sum } from "../../numeric/vector.ts";
import type { Candidate } from "../objective/candidate.ts";
import { FIRST_DAMPING } from "../objective/optimise.ts";
import { firstPrior } from "../objective/prior.ts";

function randomUnits(count: number, dimension: number, random: Random): Matrix {
  const hidden = random.normalMatrix(count, dimension + 1);
  for (let i = 0; i < hidden.data.length; i++) {
    const isBias = i % hidden.cols === dimension;
    hidden.data[i] *= isBias ? 0.7 : 0.7 / Math.sqrt(dimension);
  }
  return hidden;
}

/** Random units along these directions, with every head at zero. */
export function freshCandidate(directions: Matrix, units: number, laws: readonly Law[], random: Random): Candidate {
  const output = matrix(sum(laws.map(headCount)), units + directions.rows + 1);
  const link = linkOf({ directions, hidden: randomUnits(units, directions.rows, random), output });
  const information = matrix(directions.rows, directions.rows);
  return {
    link,
    laws,
    prior: firstPrior(laws),
    freedom: 1,
    damping: FIRST_DAMPING,
    information,
    evidence: Number.NEGATIVE_INFINITY,
  };
}

const TILT = 0.6;

/**
 * The link with one more direction and `units` units in all. Tilting the old units towards it helps
 * them find an interaction; no tilt keeps the function exactly, which lets a faint effect show.
 */
export function extended(
  previous: Candidate,
  direction: Float64Array,
  units: number,
  random: Random,
  tilt = TILT,
): Candidate {
  const old = partsOf(previous.link);
  const { dimension, units: oldUnits } = previous.link;
  const hidden = randomUnits(Math.max(units, oldUnits), dimension + 1, random);
  for (let u = 0; u < oldUnits; u++) {
    const weights = row(old.hidden, u);
    row(hidden, u).set([
      ...weights.subarray(0, dimension),
      (units > oldUnits ? tilt : TILT) * row(hidden, u)[dimension],
      weights[dimension],
    ]);
  }
  const output = matrix(old.output.rows, hidden.rows + dimension + 2);
  rowsOf(old.output).forEach((weights, head) => {
    row(output, head).set(weights.subarray(0, oldUnits));
    row(output, head).set([...weights.subarray(oldUnits, -1), 0, weights[weights.length - 1]], hidden.rows);
  });
  const directions = fromRows([...rowsOf(old.directions), direction]);
  return { ...previous, link: linkOf({ directions, hidden, output }), damping: FIRST_DAMPING };
}

/** The link along new directions, where the old coordinates are `mixing` times the new ones. */
export function rebased(link: Link, directions: Matrix, mixing: Matrix): Link {
  const old = partsOf(link);
  const convert = (rows: Matrix, start: number): Matrix =>
    fromRows(
      rowsOf(rows).map((weights) => [
        ...weights.subarray(0, start),
        ...combineRows(mixing, weights.subarray(start, -1)),
        weights[weights.length - 1],
      ]),
      start + directions.rows + 1,
    );
  return linkOf({ directions, hidden: convert(old.hidden, 0), output: convert(old.output, link.units) });
}

/** The same link on other inputs. */
export function withDirections(candidate: Candidate, directions: Matrix): Candidate {
  return { ...candidate, link: linkOf({ ...partsOf(candidate.link), directions }) };
}

function headRoles(laws: readonly Law[]): string[] {
  return laws.flatMap((law, response) => headsOf(law).map(({ role }) => `${response} ${role}`));
}

/** Heads that keep their meaning keep their weights; the others start at zero. */
export function withLaws(candidate: Candidate, laws: readonly Law[]): Candidate {
  const parts = partsOf(candidate.link);
  const oldRoles = headRoles(candidate.laws);
  const sources = headRoles(laws).map((role) => oldRoles.indexOf(role));
  const output = fromRows(
    sources.map((head) => (head < 0 ? [] : row(parts.output, head))),
    parts.output.cols,
  );
  const heads = firstPrior(laws).heads.map((precision, head) => candidate.prior.heads[sources[head]] ?? precision);
  return {
    ...candidate,
    laws,
    link: linkOf({ ...parts, output }),
    prior: { ...candidate.prior, heads },
    damping: FIRST_DAMPING,
  };
}

/** The candidate with gentle units, whose sum is nearly a quadratic. Such a link has far fewer false minima. */
export function smoothed(candidate: Candidate): Candidate {
  const parts = partsOf(candidate.link);
  const { rows, cols, data } = parts.hidden;
  const hidden = matrix(
    rows,
    cols,
    data.map((weight, i) => (i % cols < cols - 1 ? 0.5 * weight : weight)),
  );
  return {
    ...candidate,
    link: linkOf({ ...parts, hidden }),
    prior: { ...candidate.prior, slopes: [15], biases: 3 },
  };
}

/** A direction with more than this share of the information clearly matters. */
const FAINT_SHARE = 0.03;

/** The candidate without its least informative direction, or null if that one clearly matters. */
export function withoutWeakest(candidate: Candidate): Candidate | null {
  const { link, information } = candidate;
  const { values, vectors } = symmetricEigen(information);
  if (values[link.dimension - 1] > FAINT_SHARE * sum(values)) return null;
  const kept = rowRange(vectors, 0, link.dimension - 1);
  const prior = { ...candidate.prior, slopes: [Math.min(...candidate.prior.slopes)] };
  return { ...candidate, prior, link: rebased(link, multiply(kept, partsOf(link).directions), transpose(kept)) };
}
