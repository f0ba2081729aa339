/** Rows as dots: one variable against another, perhaps coloured by a third. */

import * as Plot from "@observablehq/plot";
import { range } from "../../numeric/vector.ts";
import { figure, shortened } from "../stories/wording.ts";
import { DATA, type Ramp, rampOver, seriesColour, seriesLegend } from "./colours.ts";
import { dotsAt } from "./dots.ts";
import type { Figure } from "./frame.ts";
import {
  edgeNote,
  LETTER_WIDTH,
  marginFor,
  PANEL,
  type Span,
  spanOf,
  tick,
  type Variable,
  xAxis,
  yAxis,
} from "./frame.ts";

export interface ScatterOptions {
  readonly title: string;
  readonly colour?: Variable;
  /** Marks beneath and above the dots. */
  readonly under?: readonly Plot.Markish[];
  readonly over?: readonly Plot.Markish[];
  /** Values besides y's that the vertical axis should cover. */
  readonly cover?: readonly number[];
  /** False for the frame and its marks alone. */
  readonly dots?: boolean;
  /** False where an axis names the classes already. */
  readonly legend?: boolean;
}

const GOLDEN = 0.6180339887498949;
const MOST_CLASS_TICKS = 20;

/** Classes become strips, over which the rows are spread evenly. */
function placed({ values, classes }: Variable): { at: Float64Array; span: Span; axis: Plot.ScaleOptions } {
  if (!classes) {
    const span = spanOf(values);
    return { at: values, span, axis: { domain: span, clamp: true, ticks: marginFor(span) > 64 ? 2 : 5 } };
  }
  const span: Span = [-0.5, classes.length - 0.5];
  const ticks = range(classes.length).filter((c) => c % Math.ceil(classes.length / MOST_CLASS_TICKS) === 0);
  const at = values.map((label, i) => label + 0.6 * (((i * GOLDEN) % 1) - 0.5));
  return { at, span, axis: { domain: span, ticks, tickFormat: (c: number) => shortened(classes[c], 16) } };
}

const lettersOf = (labels: readonly string[]): number => LETTER_WIDTH * Math.max(...labels.map(({ length }) => length));

/** A colour bar in the right margin. Plot's own needs a canvas, and would stand outside the SVG. */
function colourBar(name: string, { colours, thresholds }: Ramp): Plot.Markish[] {
  const step = 22;
  const dy = (position: number): number => step * (colours.length - position);
  const place = { frameAnchor: "top-right" as const, textAnchor: "start" as const };
  const block = {
    draw(path: CanvasPath) {
      path.rect(0, -step, 9, step);
    },
  };
  return [
    colours.map((fill, i) => Plot.dot([0], { frameAnchor: "top-right", symbol: block, fill, dx: 12, dy: dy(i) })),
    thresholds.map((value, i) =>
      Plot.text([tick(value)], { ...place, lineAnchor: "middle", fill: "var(--muted)", dx: 25, dy: dy(i + 1) }),
    ),
    Plot.text([shortened(name, 24)], { frameAnchor: "top-right", dx: 30 + lettersOf(thresholds.map(tick)), dy: -23 }),
  ];
}

function describeRow(variables: readonly Variable[], i: number): string {
  const lines = variables.map(
    ({ name, values, classes }) => `${shortened(name)}: ${classes ? classes[values[i]] : figure(values[i], 4)}`,
  );
  return [...new Set(lines)].join("\n");
}

export function scatter(x: Variable, y: Variable, options: ScatterOptions): Figure {
  const { title, colour, under = [], over = [], cover = [], dots = true, legend = true } = options;
  const [across, up] = [placed(x), placed(y)];
  const rows = range(x.values.length);
  const ramp = colour && !colour.classes ? rampOver(colour.values) : undefined;
  const fill = colour ? (i: number): string => (ramp?.colourOf ?? seriesColour)(colour.values[i]) : DATA;
  const reach = (up.span[1] - up.span[0]) / 4;
  const low = Math.max(up.span[0] - reach, Math.min(up.span[0], ...cover));
  const high = Math.min(up.span[1] + reach, Math.max(up.span[1], ...cover));
  const position = { x: across.at, y: up.at };
  return {
    title,
    legend: colour?.classes && legend ? seriesLegend(colour.classes) : undefined,
    note: dots ? edgeNote([across.at, across.span], [up.at, [low, high]]) : undefined,
    plot: {
      marginLeft: y.classes ? 16 + lettersOf(y.classes.map((label) => shortened(label, 16))) : marginFor(up.span),
      marginRight: ramp ? 30 + lettersOf(ramp.thresholds.map(tick)) : PANEL.marginRight,
      x: xAxis(x.name, across.axis),
      y: yAxis(y.name, { ...up.axis, domain: [low, high], labelAnchor: "top" }),
      color: { type: "identity" },
      marks: [
        ...under,
        dots ? dotsAt(across.at, up.at, fill) : null,
        ...over,
        colour && ramp ? colourBar(colour.name, ramp) : null,
      ],
    },
    tip: () => Plot.tip(rows, Plot.pointer({ ...position, title: (i) => describeRow([x, y, colour ?? y], i) })),
  };
}
