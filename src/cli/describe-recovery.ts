/** A recovered network as text. */

import { counted, significant } from "../numeric/format.ts";
import { largestMagnitude, orderOf, range } from "../numeric/vector.ts";
import type { RecoverResult } from "../recover/result.ts";
import { alignColumns } from "./text.ts";

const MOST_INPUTS = 12;
const NEURONS_ACROSS = 8;

/** What is zero but for rounding, beside a term of size `unit`, prints as zero. */
const shown = (value: number, unit: number): string => significant(Math.abs(value) < 1e-9 * unit ? 0 : value, 4);

/** The inputs that matter most to any neuron or to the linear term, in the table's order. */
function leadingInputs({ neurons, linear, deviations }: RecoverResult): number[] {
  const effects = [...neurons.map(({ weights }) => weights), ...(linear ? [linear] : [])].map((weights) => {
    const sizes = weights.map((weight, j) => Math.abs(weight * deviations[j]));
    return sizes.map((size) => size / (largestMagnitude(sizes) || 1));
  });
  const order = orderOf(deviations.map((_, j) => -Math.max(...effects.map((sizes) => sizes[j]))));
  return order.slice(0, MOST_INPUTS).sort((i, j) => i - j);
}

function weightTables(result: RecoverResult): string[] {
  const { neurons, linear, columns, deviations } = result;
  const inputs = leadingInputs(result);
  const unitOf = (weights: number[]): number => largestMagnitude(weights.map((weight, j) => weight * deviations[j]));
  const cells = (weights: number[]): string[] => inputs.map((j) => shown(weights[j], unitOf(weights) / deviations[j]));
  const entries = neurons.map(({ weights, bias, output, share, angleError }, i) => [
    `neuron ${i + 1}`,
    ...cells(weights),
    shown(bias, unitOf(weights)),
    significant(output, 4),
    `${(100 * share).toFixed(1)}%`,
    angleError === null ? "" : `${angleError.toFixed(2)}°`,
  ]);
  if (linear) entries.push(["linear", ...cells(linear)]);
  const labels = ["", ...inputs.map((j) => columns[j]), "bias", "output", "share", "direction ±"];
  const lines = range(Math.ceil(entries.length / NEURONS_ACROSS)).flatMap((page) => {
    const across = [labels, ...entries.slice(page * NEURONS_ACROSS, (page + 1) * NEURONS_ACROSS)];
    return ["", ...alignColumns(range(across[1].length).map((i) => across.map((entry) => entry[i] ?? "")))];
  });
  const hidden = columns.length - inputs.length;
  return lines.length > 0 && hidden > 0
    ? [...lines, `  and ${counted(hidden, "more input")}; --json lists all`]
    : lines;
}

export function describeRecovery(result: RecoverResult): string[] {
  const { verdict, intercept, rmse, r2, activations, width, activation } = result;
  const tried = activations.map((one) => [one.activation, String(one.width), significant(one.rmse)]);
  const lines = [
    verdict,
    ...weightTables(result),
    "",
    `Intercept ${significant(intercept, 4)}, RMSE ${significant(rmse)}, R² ${r2.toFixed(4)}.`,
  ];
  if (tried.length < 2 || width === 0) return lines;
  const twin =
    activation === "tanh" ? ["A sigmoid network is the same function; --activation sigmoid gives that form."] : [];
  return [
    ...lines,
    "",
    "Activations tried, each as far as it kept up:",
    ...alignColumns([["", "width", "RMSE"], ...tried]),
    ...twin,
  ];
}
