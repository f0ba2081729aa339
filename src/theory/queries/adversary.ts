import { requireOptions } from "../../gaussian/inputs.ts";
import { InputError } from "../../numeric/errors.ts";
import { requirePositive } from "../../numeric/ranges.ts";
import { range } from "../../numeric/vector.ts";
import { type Family, requireFamily } from "../families/family.ts";
import { type Grid, gridFor, meanProduct } from "../targets/grid.ts";
import type { InputFunction } from "../targets/target.ts";
import { byKernel, ROUNDING, tabulate } from "./means.ts";
import { type CorrelationalOracle, customOracle } from "./oracles.ts";

export interface Adversary extends CorrelationalOracle {
  /** The indices of the members for which every answer so far was within the tolerance. Never empty. */
  readonly live: readonly number[];
}

const MOST_MEMBERS = 2 ** 20;
/** Members' values on the grid are kept up to this many numbers, and recomputed past it. */
const MOST_KEPT = 2 ** 24;

/**
 * An oracle that has not chosen its target. It answers 0 and drops the members for which that would be a lie.
 * When no member would be left, it settles on one and tells the truth.
 */
export function familyAdversary(family: Family, options: { tolerance: number; grid?: Grid }): Adversary {
  requireFamily(family);
  const tolerance = requirePositive("tolerance", requireOptions(options).tolerance);
  if (family.size > MOST_MEMBERS) throw new InputError(`an adversary tracks at most 2^20 members, got ${family.size}`);
  let live = range(family.size);
  let known: Grid | undefined;
  const kept = new Map<number, Float64Array>();

  function correlationsOfLive(query: InputFunction): number[] {
    const correlate = options.grid ? null : byKernel(query, family.member(0));
    if (correlate) return live.map((index) => correlate(family.member(index)));
    known ??= gridFor(family, options.grid);
    const grid = known;
    const values = tabulate(query, grid);
    const all = options.grid ? undefined : family.cubeCorrelations?.(values);
    return live.map((index) => {
      if (all) return all[index];
      const member = kept.get(index) ?? family.member(index).values(grid.x);
      if ((kept.size + 1) * member.length <= MOST_KEPT) kept.set(index, member);
      return meanProduct(grid, values, member);
    });
  }

  const oracle = customOracle(family.member(0), { tolerance }, (query: InputFunction) => {
    const correlations = correlationsOfLive(query);
    const quiet = live.filter((_, i) => Math.abs(correlations[i]) <= tolerance * (1 + ROUNDING));
    live = quiet.length > 0 ? quiet : live.slice(0, 1);
    return quiet.length > 0 ? 0 : correlations[0];
  });
  return Object.defineProperty(oracle, "live", { get: () => live, enumerable: true }) as Adversary;
}
