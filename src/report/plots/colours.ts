/** Plots name their colours by CSS variables, so that one drawing reads on light and dark pages. */
import { quantiles } from "../../numeric/statistics.ts";
import { range } from "../../numeric/vector.ts";
import { shortened } from "../stories/wording.ts";
import type { Swatch } from "./frame.ts";

/** The first six series are the Okabe-Ito colours. Ramps are viridis, less the end that would vanish on the page. */
const LIGHT = {
  named: { paper: "#fff", ink: "#1b1f24", muted: "#59616c", rule: "#dfe3e8", wash: "#f6f7f9", accent: "#0069b0" },
  series: "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #7a52c7 #8c613c #8fa300 #a3123a #8b939e",
  ramp: "#46085c #472d7b #3b528b #2c728e #21918c #28ae80 #5ec962 #a5d732 #e6d51c",
};
const DARK: typeof LIGHT = {
  named: { paper: "#14171c", ink: "#e6e9ed", muted: "#9ba5b1", rule: "#2d333b", wash: "#1d2128", accent: "#62b5f0" },
  series: "#56b4e9 #ff8a3d #2fc79a #e394c2 #f0d442 #6f8cf5 #b08cf0 #c69a72 #a6d94a #f0526b #8b939e",
  ramp: "#6a3d9f #5457ab #4073ab #2e8ba3 #21a193 #35b779 #6ece58 #b5de2b #fde725",
};
const STEPS = 9;
export const GREY_SERIES = 10;

function variables({ named, series, ramp }: typeof LIGHT): string {
  const numbered = (prefix: string, colours: string): string[] =>
    colours.split(" ").map((colour, i) => `--${prefix}${i}: ${colour};`);
  const plain = Object.entries(named).map(([name, colour]) => `--${name}: ${colour};`);
  return [...plain, ...numbered("s", series), ...numbered("r", ramp)].join(" ");
}

export const PALETTE_STYLE = `
:root { color-scheme: light; --caution: #d98a00; ${variables(LIGHT)} }
@media screen and (prefers-color-scheme: dark) { :root { color-scheme: dark; ${variables(DARK)} } }`;

/** Past the tenth, series share a grey. */
export const seriesColour = (index: number): string => `var(--s${Math.min(index, GREY_SERIES)})`;
export const DATA = seriesColour(0);
export const MODEL = seriesColour(1);
export const GREY = seriesColour(GREY_SERIES);
export const MUTED = "var(--muted)";

export function seriesLegend(labels: readonly string[]): Swatch[] {
  const swatches = labels
    .slice(0, GREY_SERIES + 1)
    .map((label, i) => ({ label: shortened(label), colour: seriesColour(i) }));
  if (labels.length > swatches.length) swatches[GREY_SERIES].label = `${labels.length - GREY_SERIES} others`;
  return swatches;
}

/** Steps of colour that hold about equally many values, so that skew and outliers hide nothing. */
export interface Ramp {
  /** Rising, and one fewer than the colours. */
  readonly thresholds: readonly number[];
  readonly colours: readonly string[];
  colourOf(value: number): string;
}

export function rampOver(values: Float64Array): Ramp {
  const probabilities = range(STEPS + 1).map((i) => i / STEPS);
  const cuts = [...new Set(quantiles(values, probabilities))];
  const inner = cuts.length > 2 ? cuts.slice(1, -1) : [(cuts[0] + (cuts[1] ?? cuts[0])) / 2];
  // Each moves to a round number, by less than half the way to a neighbour.
  const thresholds = inner.map((cut, i) => {
    const gap = Math.min(cut - cuts[i], (cuts[i + 2] ?? Number.POSITIVE_INFINITY) - cut);
    const unit = 10 ** Math.floor(Math.log10(0.9 * gap));
    return gap > 0 ? Math.round(cut / unit) * unit : cut;
  });
  const colours = range(inner.length + 1).map((i) => `var(--r${Math.round((i * (STEPS - 1)) / inner.length)})`);
  return {
    thresholds,
    colours,
    colourOf: (value) => colours[thresholds.findLastIndex((threshold) => value >= threshold) + 1],
  };
}
