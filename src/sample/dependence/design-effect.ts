/** The design effect: how many times over dependent rows count one observation. */
import { dot, sum } from "../../numeric/vector.ts";
import type { Block } from "../../table/encode/block.ts";
import { correlationOverTime } from "./over-time.ts";
import type { LocalFit, Outcome } from "./residuals.ts";
import { correlationInGroups } from "./within-groups.ts";

/** Of one response's residuals, under a model that has spent `freedom` on it. */
export type Correlation = (
  outcomes: readonly Outcome[],
  freedom: number,
) => {
  /** The variance of each column's slope over that for independent rows. Not a number for a constant column. */
  readonly byColumn: Float64Array;
  /** In standard errors, how far the residuals are from independent. */
  readonly z: number;
  readonly local: LocalFit;
};

interface DesignEffect {
  /** At least 1. */
  readonly size: number;
  /** True if chance could not have made the residuals agree so well. */
  readonly isPlain: boolean;
  readonly local: LocalFit;
}

const PLAIN_Z = 3;

/** Noise leans towards the columns whose slopes vary most, so those count most (Rao and Scott's second-order correction). */
function overColumns(byColumn: Float64Array): number {
  const effects = byColumn.filter((effect) => effect > 0);
  return Math.max(1, dot(effects, effects) / sum(effects) || 1);
}

/**
 * Measures the design effect under one model after another; with several responses, the largest.
 * The block has standardised inputs, and groups or times. Whole groups take care of the times within them.
 */
export function designEffectMeter(block: Block): (outcomes: readonly Outcome[][], freedom: number) => DesignEffect {
  const { group, time } = block.extras ?? {};
  const correlation = group ? correlationInGroups(block, group) : correlationOverTime(block, time as Float64Array);
  return (outcomes, freedom) => {
    const each = outcomes.map((own) => correlation(own, freedom / outcomes.length));
    return {
      size: Math.max(...each.map(({ byColumn }) => overColumns(byColumn))),
      isPlain: each.some(({ z }) => z > PLAIN_Z),
      local: each.map(({ local }) => local).toSorted((a, b) => b.gain - a.gain)[0],
    };
  };
}
