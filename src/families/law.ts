/** The list of families, and what holds for any law. */

import * as v from "valibot";
import { column, type Matrix, matrix } from "../numeric/matrix.ts";
import { type Block, weightsOf } from "../table/encode/block.ts";
import type { Response } from "../table/encode/schema.ts";
import { classes } from "./classes.ts";
import { continuous, normalLaw } from "./continuous.ts";
import { count } from "./count.ts";
import type { Family, Fitted, Head } from "./family.ts";

/** A response is tried under the first law that these offer for it, and under the last. */
const FAMILIES = { classes, continuous, count };

type AnyFamily = (typeof FAMILIES)[keyof typeof FAMILIES];

export type Law = ReturnType<AnyFamily["retune"]> & {
  /** How many times over the responses count one error, if more than once. It is the same in all of their laws. */
  readonly overlap?: number;
};

export type SavedLaw = ReturnType<AnyFamily["saved"]>;

export const lawSchema = v.variant(
  "kind",
  Object.values(FAMILIES).map(({ schema }) => schema) as unknown as v.VariantOptions<"kind">,
) as unknown as v.GenericSchema<unknown, SavedLaw>;

export function familyOf({ kind }: Law | SavedLaw): Family<Law, SavedLaw> {
  return FAMILIES[kind] as Family<Law, SavedLaw>;
}

export const headCount = (law: Law | SavedLaw): number => familyOf(law).headCount(law as SavedLaw);
export const describeLaw = (law: Law): string => familyOf(law).describe(law);
export const headsOf = (law: Law): Head[] => familyOf(law).heads(law);
export const conditionalMeans = (law: SavedLaw, heads: Matrix): Matrix => familyOf(law).means(law, heads);
/** Labels have no quantiles. */
export const isForClasses = (law: Law | SavedLaw): boolean => !familyOf(law).quantiles;

/** What each response's own parameters count for. Like its rows, they would otherwise count several times over. */
export function headShare([{ overlap = 1 }]: readonly Law[]): number {
  return 1 / overlap;
}

/** Each law's own rows of `heads`. */
export function splitHeads(laws: readonly (Law | SavedLaw)[], heads: Matrix): Matrix[] {
  let first = 0;
  return laws.map((law) => {
    const start = first * heads.cols;
    first += headCount(law);
    return matrix(headCount(law), heads.cols, heads.data.subarray(start, first * heads.cols));
  });
}

/** Each response with its own heads. */
export function fittedResponses(laws: readonly Law[], block: Block, heads: Matrix): Fitted[] {
  const weights = weightsOf(block);
  return splitHeads(laws, heads).map((own, i) => ({ y: column(block.y, i), weights, heads: own }));
}

/** One or two choices, each with a law for every response. Evidence decides between them. */
export function lawChoices(responses: readonly Response[], block: Block): Law[][] {
  const weights = weightsOf(block);
  const choices = responses.map((response, i) =>
    Object.values(FAMILIES).flatMap((family): Law[] => family.offer(response, column(block.y, i), weights)),
  );
  const plain = choices.map((laws) => laws[0]);
  return choices.some((laws) => laws.length > 1) ? [plain, choices.map((laws) => laws[laws.length - 1])] : [plain];
}

/** The laws of ordinary least squares and of logistic regression. */
export function baselineLaws(responses: readonly Response[], block: Block): Law[] {
  const weights = weightsOf(block);
  return responses.map((response, i) => {
    const y = column(block.y, i);
    return classes.offer(response, y, weights)[0] ?? normalLaw(y, weights);
  });
}

/** The same laws with the scale varying, or not, wherever there is a scale. */
export function withVaryingScale(laws: readonly Law[], varying: boolean): Law[] {
  return laws.map((law) => familyOf(law).noise?.withVarying(law, varying) ?? law);
}
