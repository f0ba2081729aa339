/** The list of families, and what holds for any law. */

import * as v from "valibot";
import { column, type Matrix, matrix } from "../numeric/matrix.ts";
import { type Block, weightsOf } from "../table/encode/block.ts";
import type { Response } from "../table/encode/schema.ts";
import { type Shifted, shiftedRows, withOffsetHeads } from "./adjustment.ts";
import { censored } from "./censored.ts";
import { classes } from "./classes.ts";
import { continuous, normalLaw } from "./continuous.ts";
import { count } from "./count.ts";
import type { Family, Fitted, Head } from "./family.ts";
import { type Offsets, offsetsFor } from "./offsets.ts";

const FAMILIES = { classes, continuous, count, censored };

type AnyFamily = (typeof FAMILIES)[keyof typeof FAMILIES];

export type Law = ReturnType<AnyFamily["retune"]> & {
  /** How many times over the responses count one error, if more than once. It is the same in all of their laws. */
  readonly overlap?: number;
  /** With an exposure or adjusters. */
  readonly offsets?: Offsets;
};

export type SavedLaw = ReturnType<AnyFamily["saved"]>;

export const lawSchema = v.variant(
  "kind",
  Object.values(FAMILIES).map(({ schema }) => schema) as unknown as v.VariantOptions<"kind">,
) as unknown as v.GenericSchema<unknown, SavedLaw>;

/** The law's family as it is without offsets. */
export function bareFamilyOf<Own extends Law | SavedLaw>({ kind }: Own): Family<Own & Law, SavedLaw> {
  return FAMILIES[kind] as unknown as Family<Own & Law, SavedLaw>;
}

export const hasOffsets = (law: Law | SavedLaw): law is Law & Shifted => "offsets" in law;

export function familyOf(law: Law | SavedLaw): Family<Law, SavedLaw> {
  return (hasOffsets(law) ? withOffsetHeads(bareFamilyOf(law)) : FAMILIES[law.kind]) as Family<Law, SavedLaw>;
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

/** Each response with its own part of the link's heads, before any offsets. */
export function bareResponses(laws: readonly Law[], block: Block, heads: Matrix): Fitted[] {
  const shared = { weights: weightsOf(block), extras: block.extras };
  return splitHeads(laws, heads).map((own, i) => ({ ...shared, y: column(block.y, i), heads: own }));
}

/** Each response with its law's heads. */
export function fittedResponses(laws: readonly Law[], block: Block, heads: Matrix): Fitted[] {
  return bareResponses(laws, block, heads).map((fitted, i) => {
    const law = laws[i];
    return hasOffsets(law) ? shiftedRows(bareFamilyOf(law), law, fitted) : fitted;
  });
}

/** The family that the rows' events or exposures call for, if they have any. */
function declaredFamily({ extras }: Block): AnyFamily | undefined {
  if (extras?.event) return censored;
  return extras?.logExposure && count;
}

function withOffsetsOf(block: Block, laws: Law[]): Law[] {
  const offsets = offsetsFor(block);
  return offsets ? laws.map((law) => ({ ...law, offsets })) : laws;
}

/** One or two choices, each with a law for every response: the first on offer, and the last. Evidence decides between them. */
export function lawChoices(responses: readonly Response[], block: Block): Law[][] {
  const weights = weightsOf(block);
  const declared = declaredFamily(block);
  const families = declared ? [declared] : [classes, continuous, count];
  const choices = responses.map((response, i) =>
    withOffsetsOf(
      block,
      families.flatMap((family): Law[] => family.offer(response, column(block.y, i), weights, block.extras)),
    ),
  );
  const plain = choices.map((laws) => laws[0]);
  return choices.some((laws) => laws.length > 1) ? [plain, choices.map((laws) => laws[laws.length - 1])] : [plain];
}

/** The laws of least squares and of logistic regression; with events or exposures, of the usual log-linear models. */
export function baselineLaws(responses: readonly Response[], block: Block): Law[] {
  if (declaredFamily(block)) return lawChoices(responses, block).at(-1) as Law[];
  const weights = weightsOf(block);
  const laws = responses.map((response, i) => {
    const y = column(block.y, i);
    return classes.offer(response, y, weights)[0] ?? normalLaw(y, weights);
  });
  return withOffsetsOf(block, laws);
}

/** The same laws with the scale varying, or not, wherever there is a scale. */
export function withVaryingScale(laws: readonly Law[], varying: boolean): Law[] {
  return laws.map((law) => familyOf(law).noise?.withVarying(law, varying) ?? law);
}
