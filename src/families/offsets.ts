/** What a row adds to the link's heads: the logarithm of its exposure, and a straight line in each adjusting column. */

import { exp, log } from "../numeric/portable.ts";
import { mean, variance } from "../numeric/statistics.ts";
import { type Block, type RowExtras, weightsOf } from "../table/encode/block.ts";
import type { Head } from "./family.ts";

export interface Adjuster {
  /** Its place among the encoded columns. */
  readonly column: number;
  /** Its name among the extras. */
  readonly extra: `adjuster${number}`;
  readonly centre: number;
  readonly deviation: number;
}

export interface Offsets {
  /** The logarithm of the mean exposure, at which the offset is 0. */
  readonly logExposure: number | null;
  readonly adjusters: readonly Adjuster[];
  /** By a head's role, its weight on each standardised adjuster. A head that is not here has none yet. */
  readonly weights: Readonly<Record<string, Float64Array>>;
}

const ADJUSTER = "adjuster";

export const valuesOf = ({ extra }: Adjuster, extras: RowExtras = {}): Float64Array => extras[extra];

/** The extras that a law reads, and no others. */
export function lawExtras(extras: RowExtras = {}): RowExtras {
  const isRead = (name: string): boolean => name === "event" || name === "logExposure" || name.startsWith(ADJUSTER);
  return Object.fromEntries(Object.entries(extras).filter(([name]) => isRead(name)));
}

/** Null if the rows have neither an exposure nor adjusters. */
export function offsetsFor(block: Block): Offsets | null {
  const { logExposure, ...others } = block.extras ?? {};
  const adjusters = (Object.entries(others) as [Adjuster["extra"], Float64Array][])
    .filter(([name]) => name.startsWith(ADJUSTER))
    .map(([name, values]) => ({
      extra: name,
      column: Number(name.slice(ADJUSTER.length)),
      centre: mean(values, weightsOf(block)),
      deviation: values.every((value) => value === values[0]) ? 1 : Math.sqrt(variance(values, weightsOf(block))),
    }));
  if (!logExposure && adjusters.length === 0) return null;
  return {
    logExposure: logExposure ? log(mean(logExposure.map(exp), weightsOf(block))) : null,
    adjusters,
    weights: {},
  };
}

function addLine(target: Float64Array, values: Float64Array, start: number, centre: number, slope: number): void {
  for (let i = 0; i < target.length; i++) target[i] += slope * (values[start + i] - centre);
}

/** A copy of these heads' `vectors`, which lie `stride` apart, with the offsets of `count` rows from `start`. */
export function withOffsets(
  { logExposure, adjusters, weights }: Offsets,
  heads: readonly Head[],
  vectors: Float64Array,
  { extras, start, count, stride }: { extras?: RowExtras; start: number; count: number; stride: number },
): Float64Array {
  const shifted = vectors.slice(0, heads.length * stride);
  for (const [h, { role }] of heads.entries()) {
    const own = shifted.subarray(h * stride, h * stride + count);
    if (logExposure !== null) addLine(own, extras?.logExposure as Float64Array, start, logExposure, 1);
    weights[role]?.forEach((weight, k) => {
      addLine(own, valuesOf(adjusters[k], extras), start, adjusters[k].centre, weight / adjusters[k].deviation);
    });
  }
  return shifted;
}
