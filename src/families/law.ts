import { type ClassesLaw, type CountLaw, splitHeads } from "../model/laws.ts";
import { column, type Matrix } from "../numeric/matrix.ts";
import type { Block } from "../table/encode/block.ts";
import { weightsOf } from "../table/encode/block.ts";
import { classes } from "./classes.ts";
import { type ContinuousLaw, continuous } from "./continuous.ts";
import { count } from "./count.ts";
import type { Family, Fitted } from "./family.ts";

export type Law = (ContinuousLaw | CountLaw | ClassesLaw) & {
  /** How many times over the responses count one error, if more than once. It is the same in all of their laws. */
  readonly overlap?: number;
};

/** What each response's own parameters count for. Like its rows, they would otherwise count several times over. */
export function headShare([{ overlap = 1 }]: readonly Law[]): number {
  return 1 / overlap;
}

const FAMILIES = { continuous, count, classes };

export function familyOf(law: Law): Family<Law> {
  return FAMILIES[law.kind] as Family<Law>;
}

/** Each response with its own heads. */
export function fittedResponses(laws: readonly Law[], block: Block, heads: Matrix): Fitted[] {
  const weights = weightsOf(block);
  return splitHeads(laws, heads).map((own, i) => ({ y: column(block.y, i), weights, heads: own }));
}

export function describeLaw(law: Law): string {
  if (law.kind === "classes") return `${law.count} classes`;
  if (law.kind === "count") return law.dispersion < 1e-3 ? "Poisson counts" : "overdispersed counts";
  const tails = law.degrees >= 15 ? "near-normal" : "heavy-tailed";
  const noise = `${tails} noise of ${law.varying ? "varying" : "constant"} size${law.logarithmic ? ", on the log scale" : ""}`;
  return law.hurdle === null ? noise : `often exactly ${law.hurdle}; above that, ${noise}`;
}
