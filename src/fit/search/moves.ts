/** Ways to make one candidate from another. */

import { headCount, headsOf, type Law } from "../../families/law.ts";
import { type Link, linkOf, partsOf } from "../../model/link.ts";
import { symmetricEigen } from "../../numeric/eigen.ts";
import { fromRows, type Matrix, matrix, row, rowRange, rowsOf, transpose } from "../../numeric/matrix.ts";
import { combineRows, multiply } from "../../numeric/products.ts";
import type { Random } from "../../numeric/random.ts";
import { scale, sum } from "../../numeric/vector.ts";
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
    pace: 0,
  };
}

const TILT = 0.6;

/** The link with one more direction and `units` units in all. The old units ignore it, unless `tilted` or no unit is new. */
export function extended(
  previous: Candidate,
  direction: Float64Array,
  units: number,
  random: Random,
  tilted: boolean,
): Candidate {
  const old = partsOf(previous.link);
  const { dimension, units: oldUnits } = previous.link;
  const hidden = randomUnits(Math.max(units, oldUnits), dimension + 1, random);
  for (let u = 0; u < oldUnits; u++) {
    const weights = row(old.hidden, u);
    row(hidden, u).set([
      ...weights.subarray(0, dimension),
      tilted || units <= oldUnits ? TILT * row(hidden, u)[dimension] : 0,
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

/** The candidate with each unit turning this many times as fast, about the same place. */
export function steepened(candidate: Candidate, factor: number): Candidate {
  const link = { ...candidate.link, parameters: candidate.link.parameters.slice() };
  scale(partsOf(link).hidden.data, factor);
  return { ...candidate, link };
}

/** The candidate without its least informative direction, and that direction's share of the information. */
export function withoutWeakest(candidate: Candidate): { reduced: Candidate; share: number } {
  const { link, information } = candidate;
  const { values, vectors } = symmetricEigen(information);
  const kept = rowRange(vectors, 0, link.dimension - 1);
  const prior = { ...candidate.prior, slopes: [Math.min(...candidate.prior.slopes)] };
  return {
    reduced: { ...candidate, prior, link: rebased(link, multiply(kept, partsOf(link).directions), transpose(kept)) },
    share: values[link.dimension - 1] / sum(values),
  };
}
