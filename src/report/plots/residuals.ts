import * as Plot from "@observablehq/plot";
import { normalQuantile } from "../../numeric/special.ts";
import { quantiles } from "../../numeric/statistics.ts";
import { range } from "../../numeric/vector.ts";
import { shortened } from "../stories/wording.ts";
import { MODEL } from "./colours.ts";
import type { Figure, Variable } from "./frame.ts";
import { scatter } from "./scatter.ts";

const MOST_QUANTILES = 400;

export function residualsOf({ name, values }: Variable, fitted: Float64Array): Variable {
  return { name: `residual of ${name}`, values: values.map((value, i) => value - fitted[i]) };
}

/** Residuals against the fitted values, and against the normal law's quantiles. */
export function residualPlots(response: Variable, fitted: Float64Array): Figure[] {
  const residuals = residualsOf(response, fitted);
  const count = Math.min(fitted.length, MOST_QUANTILES);
  const levels = range(count).map((i) => (i + 0.5) / count);
  const scores = Float64Array.from(levels, normalQuantile);
  const sorted = Float64Array.from(quantiles(residuals.values, levels));
  const [lower, upper] = quantiles(residuals.values, [0.25, 0.75]);
  const normal = scores.map((score) => (lower + upper) / 2 + (score * (upper - lower)) / 2 / normalQuantile(0.75));
  const guide = { stroke: MODEL, strokeWidth: 1.5 };
  const name = shortened(response.name);
  return [
    scatter({ name: `fitted ${name}`, values: fitted }, residuals, {
      title: `Residuals against fitted ${name}`,
      over: [Plot.ruleY([0], guide)],
      cover: [0],
    }),
    scatter(
      { name: "normal quantile", values: scores },
      { ...residuals, values: sorted },
      {
        title: "Residuals against a normal law",
        under: [Plot.line(scores, { x: scores, y: normal, ...guide })],
        cover: [normal[0], normal[count - 1]],
      },
    ),
  ];
}
