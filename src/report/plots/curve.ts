import * as Plot from "@observablehq/plot";
import type { Curve, CurvePoint } from "../../lab/framework/experiment.ts";
import { figure } from "../stories/wording.ts";
import { MUTED, seriesColour } from "./colours.ts";
import type { Figure, Swatch } from "./frame.ts";
import { countingAxis, tick, xAxis, yAxis } from "./frame.ts";

/** Round values over a logarithmic axis: powers of ten, with 2 and 5 between if there is room. A short range stays linear. */
export function logarithmicAxis(values: readonly number[]): Plot.ScaleOptions {
  const [low, high] = [Math.log10(Math.min(...values)), Math.log10(Math.max(...values))];
  if (!(high - low > 0.7)) return { zero: true };
  const every = Math.ceil((high - low) / 6);
  const ticks: number[] = [];
  for (let power = Math.floor(low); power <= high; power += every) {
    for (const lead of high - low < 2.5 ? [1, 2, 5] : [1]) ticks.push(lead * 10 ** power);
  }
  const isInside = (value: number): boolean => Math.log10(value) >= low - 1e-9 && Math.log10(value) <= high + 1e-9;
  return { type: "log", ticks: ticks.filter(isInside), tickFormat: tick };
}

function describePoint({ x, measured, predicted }: CurvePoint): string {
  const known = Object.entries({ at: x, measured, predicted }).filter(([, value]) => value !== undefined);
  return known.map(([name, value]) => `${name} ${figure(value as number, 4)}`).join("\n");
}

/** Measured values as dots, with two standard errors, over the predicted line. */
export function curvePlot({ title, xLabel, yLabel, xScale, yScale, series }: Curve): Figure {
  const isShown = (value: number | undefined): value is number =>
    Number.isFinite(value) && (yScale !== "log" || (value as number) > 0);
  const points = series.flatMap((each) => each.points);
  const heights = points.flatMap(({ measured, predicted }) => [measured, predicted]).filter(isShown);
  const whisker = (side: number) => (point: CurvePoint) => {
    const end = (point.measured ?? 0) + 2 * side * (point.standardError ?? 0);
    return isShown(end) ? end : Math.min(...heights);
  };
  const layers = series.map((each, i) => {
    const colour = seriesColour(i);
    const measured = each.points.filter((point) => isShown(point.measured));
    const predicted = each.points.filter((point) => isShown(point.predicted)).sort((a, b) => a.x - b.x);
    return [
      Plot.line(predicted, { x: "x", y: "predicted", stroke: colour, strokeOpacity: 0.8, strokeLinecap: "round" }),
      predicted.length === 1 ? Plot.dot(predicted, { x: "x", y: "predicted", stroke: colour, r: 6 }) : null,
      Plot.ruleX(measured, { x: "x", y1: whisker(-1), y2: whisker(1), stroke: colour }),
      Plot.dot(measured, { x: "x", y: "measured", fill: colour, r: measured.length > 40 ? 2 : 3.2 }),
    ];
  });
  const has = (field: "measured" | "predicted", among: readonly CurvePoint[]): boolean =>
    among.some((point) => isShown(point[field]));
  const legend = series.map(
    (each, i): Swatch => ({
      label: each.label,
      colour: seriesColour(i),
      shape: has("measured", each.points) ? "dot" : "line",
    }),
  );
  if (series.some((each) => has("measured", each.points) && has("predicted", each.points))) {
    legend.push({ label: "predicted", colour: series.length > 1 ? MUTED : seriesColour(0), shape: "line" });
  }
  const places = [...new Set(points.map(({ x }) => x))].sort((a, b) => a - b);
  const isCounted =
    places.length <= 12 && places.every(Number.isInteger) && places[places.length - 1] - places[0] <= 24;
  const linear = isCounted ? countingAxis(xLabel, places) : xAxis(xLabel);
  const height = ({ measured, predicted }: CurvePoint) => measured ?? predicted;
  const visible = points.filter((point) => isShown(height(point)));
  return {
    title,
    legend,
    plot: {
      x: xScale === "log" ? xAxis(xLabel, logarithmicAxis(places)) : linear,
      y: yAxis(yLabel, yScale === "log" ? logarithmicAxis(heights) : { nice: true }),
      // Every line goes beneath every dot.
      marks: layers[0]?.map((_, depth) => layers.map((layer) => layer[depth])) ?? [],
    },
    tip: () => Plot.tip(visible, Plot.pointer({ x: "x", y: height, title: describePoint })),
  };
}
