/** Ways to make one candidate from another. */

import { familyOf, headCount, headsOf, type Law } from "../../families/law.ts";
import { type Link, linkOf, partsOf } from "../../model/link.ts";
import { symmetricEigen } from "../../numeric/eigen.ts";
import { fromRows, type Matrix, matrix, row, rowRange, rowsOf, transpose } from "../../numeric/matrix.ts";
import { combineRows, multiply } from "../../numeric/products.ts";
import { sum } from "../../numeric/vector.ts";
import type { Candidate } from "../objective/candidate.ts";
import { FIRST_DAMPING } from "../objective/optimise.ts";
import { firstPrior } from "../objective/prior.ts";

/** A link with no units along these directions, with every head at zero. */
export function freshCandidate(directions: Matrix, laws: readonly Law[]): Candidate {
  const output = matrix(sum(laws.map(headCount)), directions.rows + 1);
  const link = linkOf({ directions, hidden: matrix(0, directions.rows + 1), output });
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

/** The same function with a further direction, which it ignores. */
export function extended(previous: Candidate, direction: Float64Array): Candidate {
  const { directions, hidden, output } = partsOf(previous.link);
  const padded = (rows: Matrix): Matrix =>
    fromRows(
      rowsOf(rows).map((weights) => [...weights.subarray(0, -1), 0, ...weights.subarray(-1)]),
      rows.cols + 1,
    );
  const all = fromRows([...rowsOf(directions), direction]);
  const link = linkOf({ directions: all, hidden: padded(hidden), output: padded(output) });
  return { ...previous, link, damping: FIRST_DAMPING };
}

/** The same function with these further units, whose weights in the heads are zero. */
export function withHidden(candidate: Candidate, units: readonly Float64Array[]): Candidate {
  const { directions, hidden, output } = partsOf(candidate.link);
  const widened = (weights: Float64Array): number[] => [
    ...weights.subarray(0, hidden.rows),
    ...units.map(() => 0),
    ...weights.subarray(hidden.rows),
  ];
  const link = linkOf({
    directions,
    hidden: fromRows([...rowsOf(hidden), ...units]),
    output: fromRows(rowsOf(output).map(widened)),
  });
  return { ...candidate, link };
}

export const isVarying = ({ laws }: Candidate): boolean => laws.some((law) => familyOf(law).noise?.isVarying(law));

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

/** The candidate without its least informative direction, or with only the `count` most informative. */
export function withoutWeakest(candidate: Candidate, count = candidate.link.dimension - 1): Candidate {
  const { link, information } = candidate;
  const kept = rowRange(symmetricEigen(information).vectors, 0, count);
  const prior = { ...candidate.prior, slopes: [Math.min(...candidate.prior.slopes)] };
  return { ...candidate, prior, link: rebased(link, multiply(kept, partsOf(link).directions), transpose(kept)) };
}

/** That direction's share of the information. */
export function weakestShare({ information }: Candidate): number {
  const { values } = symmetricEigen(information);
  return values[values.length - 1] / sum(values);
}
