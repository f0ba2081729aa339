/** A diagnosis as lines for a terminal. */
import type { DiagnoseResult, SpectrumTerm } from "../diagnose/result.ts";
import { counted } from "../numeric/format.ts";
import { alignColumns } from "./text.ts";

function cell({ size, standardError, significant }: SpectrumTerm): string {
  return `${size.toFixed(3)} ± ${standardError.toFixed(3)} ${significant ? "*" : " "}`;
}

function spectrumTable({ spectrum, transform }: DiagnoseResult): string[] {
  if (spectrum.length === 0) return [];
  return [
    "",
    "Hermite spectrum, in standard deviations of the response (* is clearly not 0):",
    ...alignColumns([
      ["order", "y  ", ...(transform ? [`${transform.formula}  `] : [])],
      ...spectrum.map((term, i) => [
        String(term.order),
        cell(term),
        ...(transform ? transform.spectrum.slice(i, i + 1).map(cell) : []),
      ]),
    ]),
  ];
}

export function describeDiagnosis(result: DiagnoseResult): string[] {
  const { response, dimension, columns, informationExponent, generativeExponent, implications } = result;
  const found = dimension === 0 ? "no direction that the data can show" : counted(dimension, "direction");
  return [
    `${response.name} depends on ${found}, among ${counted(columns.length, "column")}.`,
    "",
    `Information exponent: ${informationExponent ?? "undetermined"}`,
    `Generative exponent: ${generativeExponent ?? "undetermined"}`,
    ...spectrumTable(result),
    "",
    ...implications,
  ];
}
