/** A fit as lines for a terminal. */

import type { FitResult } from "../fit/result.ts";
import { counted, significant } from "../numeric/format.ts";
import { orderOf, range } from "../numeric/vector.ts";
import { alignColumns } from "./text.ts";

const MOST_COLUMNS = 25;

/** Three decimals, or more where they would round to 1. */
function score(value: number): string {
  return value.toFixed(value > 0.9995 ? 5 : value > 0.99 ? 4 : 3).replace(/^-(0\.0+)$/, "$1");
}

const probability = (value: number): string => (value < 1e-3 ? "<0.001" : value.toFixed(3));

/** One column's weights, each with its error. A column in large units has tiny weights, which need an exponent. */
function weightCells(weights: readonly number[], errors: readonly number[] | undefined, decimals: number): string[] {
  const largest = Math.max(...weights.map(Math.abs), ...(errors ?? []));
  const show = (value: number, digits: number): string =>
    largest > 0 && largest < 5 * 10 ** -decimals ? value.toExponential(digits) : value.toFixed(decimals);
  // An error too small to show is still not zero.
  const showError = (error: number): string =>
    error > 0 && Number(show(error, 0)) === 0 ? `<${(10 ** -decimals).toFixed(decimals)}` : show(error, 0);
  return weights.map((value, l) => show(value, 2) + (errors ? ` ± ${showError(errors[l])}` : ""));
}

function headline({ dimension, responses, columns, method }: FitResult): string {
  const subject = `${responses.map(({ name }) => name).join(", ")} ${responses.length > 1 ? "depend" : "depends"}`;
  const found = dimension === 0 ? "no direction that the data can show" : counted(dimension, "direction");
  return `${subject} on ${found}, among ${counted(columns.length, "column")}${method === "auto" ? "" : ` (${method})`}.`;
}

function weightTable({
  columns,
  directions,
  deviations,
  standardErrors,
  columnTests,
  contributions,
}: FitResult): string[] {
  const importance = columns.map((_, j) =>
    Math.hypot(
      ...directions.map(
        (weights) => (weights[j] * deviations[j]) / Math.hypot(...weights.map((w, i) => w * deviations[i])),
      ),
    ),
  );
  const used = range(columns.length).filter((j) => columnTests?.[j].selected ?? true);
  const strongest = new Set(orderOf(importance.map((value) => -value)).slice(0, MOST_COLUMNS));
  const shown = used.filter((j) => strongest.has(j));
  const decimals = standardErrors && shown.every((j) => standardErrors[0][j] < 0.002) ? 4 : 3;
  const cells = (j: number): string[] =>
    weightCells(
      directions.map((weights) => weights[j]),
      standardErrors?.map((errors) => errors[j]),
      decimals,
    );
  const lines = alignColumns([
    ["column", ...directions.map((_, l) => `z${l + 1}`), ...(columnTests ? ["p"] : [])],
    ...shown.map((j) => [columns[j], ...cells(j), ...(columnTests ? [probability(columnTests[j].pValue)] : [])]),
    ...(contributions ? [["adds to R²", ...contributions.map(score)]] : []),
  ]);
  if (shown.length < used.length)
    lines.push(`  ${counted(used.length - shown.length, "weaker column")} not shown; --json has them all.`);
  const dropped = columns.filter((_, j) => columnTests?.[j].selected === false);
  if (dropped.length > 0)
    lines.push(
      `  Weight 0: ${dropped.length > 12 ? `the other ${counted(dropped.length, "column")}` : dropped.join(", ")}.`,
    );
  return lines;
}

function remarks({ validation, subspaceAngle, axesArbitrary, noise, deviations, dimension }: FitResult): string[] {
  const lines: string[] = [];
  if (validation?.accuracy !== undefined) {
    lines.push(
      `Held-out accuracy ${score(validation.accuracy)}, against ${score(validation.linearAccuracy ?? 0)} for logistic regression.`,
    );
  }
  if (validation)
    lines.push(`Held-out R² ${score(validation.r2)}, against ${score(validation.linearR2)} for a linear model.`);
  if (subspaceAngle !== null && subspaceAngle > 1e-6)
    lines.push(`The subspace is known to within ${significant(subspaceAngle, 2)}° (95%).`);
  const spreads = deviations.filter((deviation) => deviation > 0);
  if (dimension > 0 && Math.max(...spreads) > 5 * Math.min(...spreads)) {
    lines.push("Weights are in each column's own units, which differ widely; --report compares them on one scale.");
  }
  if (axesArbitrary) lines.push("Some directions are near in strength, so only their span has meaning, not each axis.");
  if (noise) lines.push(`Response: ${noise.join("; ")}.`);
  return lines;
}

function dimensionTable({ path, dimensionTests, eigenvalues, dimension }: FitResult): string[] {
  const label = (k: number): string => (k === dimension ? `${k} (chosen)` : String(k));
  if (path)
    return alignColumns([
      ["directions", "log evidence", "R²"],
      ...path.map((step) => [label(step.dimension), step.evidence.toFixed(1), score(step.r2)]),
    ]);
  const lines = [
    `Eigenvalues: ${eigenvalues
      .slice(0, 10)
      .map((value) => significant(value))
      .join(", ")}`,
  ];
  if (!dimensionTests) return lines;
  const tests = dimensionTests
    .slice(0, dimension + 3)
    .map((test) => [label(test.dimension), test.statistic.toFixed(1), String(test.degrees), probability(test.pValue)]);
  return [
    ...lines,
    "",
    ...alignColumns([["directions", "chi-square", "df", "p"], ...tests]),
    "  These tests assume normal inputs. The dimension is chosen by the noise edge, which does not.",
  ];
}

export function describeFit(result: FitResult): string[] {
  const sections = [
    [headline(result)],
    result.dimension > 0 ? weightTable(result) : [],
    remarks(result),
    dimensionTable(result),
  ];
  return sections.filter(({ length }) => length > 0).flatMap((lines, i) => (i > 0 ? ["", ...lines] : lines));
}
