/** What all plots share: their size, their axes, and the range of values that they show. */

import type { Markish, PlotOptions, ScaleOptions } from "@observablehq/plot";
import { counted } from "../../numeric/format.ts";
import { quantiles } from "../../numeric/statistics.ts";
import { range } from "../../numeric/vector.ts";
import { shortened, withMinus } from "../stories/wording.ts";

export interface Swatch {
  readonly label: string;
  readonly colour: string;
  /** The default is a dot. */
  readonly shape?: "dot" | "line";
}

export interface Figure {
  readonly title: string;
  readonly plot: PlotOptions & { readonly marks: Markish[] };
  readonly legend?: readonly Swatch[];
  readonly note?: string;
  /** Makes the mark that follows the pointer, on pages that run scripts. */
  readonly tip?: () => Markish;
}

export const PANEL = { width: 420, height: 300, marginTop: 26, marginRight: 12, marginBottom: 40, marginLeft: 48 };

/** Near enough to the mean width of a letter, in pixels, to leave room for labels. */
export const LETTER_WIDTH = 6.6;

export type Span = readonly [low: number, high: number];

/** A value for each plotted row. */
export interface Variable {
  readonly name: string;
  readonly values: Float64Array;
  /** If given, the values index these. */
  readonly classes?: readonly string[] | null;
}

/** The range of the values, without any so far out that the rest would be squeezed into a corner. */
export function spanOf(values: Float64Array): Span {
  const [least, low, high, most] = quantiles(values, [0, 0.02, 0.98, 1]);
  const reach = high > low ? 4 * (high - low) : Number.POSITIVE_INFINITY;
  let [from, to] = [low, high];
  for (const value of values) {
    if (value < low - reach || value > high + reach) continue;
    from = Math.min(from, value);
    to = Math.max(to, value);
  }
  return to > from ? [from, to] : [least - 1, most + 1];
}

export function evenly([low, high]: Span, count: number): number[] {
  return range(count).map((i) => low + ((high - low) * i) / (count - 1));
}

/** A round value on an axis, without its rounding error. */
export function tick(value: number): string {
  const round = Number(value.toPrecision(12));
  const size = Math.abs(round);
  const exponential = round.toExponential().replace("e+", "e");
  const isExtreme = size > 0 && (size < 1e-3 || size >= 1e6);
  return withMinus(isExtreme && exponential.length < String(round).length ? exponential : String(round));
}

export function xAxis(label: string, options: ScaleOptions = {}): ScaleOptions {
  return { ...yAxis(label, options), labelAnchor: "center", labelOffset: 34, grid: false, line: true, tickSize: 4 };
}

export function yAxis(label: string, options: ScaleOptions = {}): ScaleOptions {
  const ticks = { ticks: 5, tickFormat: tick, tickSize: 0, tickPadding: 5 };
  return { label: shortened(label, 56), labelArrow: "none", grid: true, inset: 6, ...ticks, ...options };
}

/** An axis over whole numbers, such as dimensions or rounds. */
export function countingAxis(label: string, counts: readonly number[]): ScaleOptions {
  const distinct = [...new Set(counts)];
  const every = Math.ceil(distinct.length / 12);
  return xAxis(label, { ticks: distinct.filter((_, i) => i % every === 0), inset: 18 });
}

/** Room for the labels of a vertical axis over this span. */
export function marginFor([low, high]: Span): number {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 3));
  const longest = Math.max(...[low, high].map((end) => tick(Math.round(end / unit) * unit).length));
  return Math.max(PANEL.marginLeft, 12 + LETTER_WIDTH * longest);
}

/** Says how many rows lie off the axes, if any do. */
export function edgeNote(...axes: readonly (readonly [Float64Array, Span])[]): string | undefined {
  const isOff = (i: number): boolean => axes.some(([values, [low, high]]) => values[i] < low || values[i] > high);
  const off = range(axes[0][0].length).filter(isOff).length;
  return off > 0 ? `${counted(off, "row is", "rows are")} far off the axes, and drawn at their edge.` : undefined;
}
