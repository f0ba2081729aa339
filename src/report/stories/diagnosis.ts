import type { DiagnoseResult, SpectrumTerm } from "../../diagnose/result.ts";
import { counted } from "../../numeric/format.ts";
import { type Section, type Story, when } from "./story.ts";
import { shortened } from "./wording.ts";

function finding({ response, dimension, informationExponent, transform, gaussianInputs }: DiagnoseResult): string {
  const name = shortened(response.name);
  if (dimension === 0) return `The data show no dependence of ${name} on the inputs.`;
  if (informationExponent === null) return `The data cannot tell at which Hermite order ${name} starts.`;
  const order = `Hermite order ${informationExponent}`;
  if (!gaussianInputs)
    return `${name} starts at ${order}, but the inputs are too far from Gaussian to predict training.`;
  if (informationExponent === 1) return `Gradient descent on ${name} has a slope to follow from the start.`;
  const remedy = transform ? `; a transform lowers that to ${transform.informationExponent}` : "";
  return `Gradient descent on ${name} will begin on a plateau, as its signal starts at ${order}${remedy}.`;
}

/** The mark gets a column of its own, so that the numbers line up. */
function termCells({ size, standardError, significant }: SpectrumTerm): string[] {
  return [`${size.toFixed(3)} ± ${standardError.toFixed(3)}`, significant ? "*" : ""];
}

function spectrumSection({ spectrum, transform }: DiagnoseResult): Section {
  const transformed = (i: number): string[] => transform?.spectrum.slice(i, i + 1).flatMap(termCells) ?? [];
  return {
    topic: "spectrum",
    title: "Hermite spectrum",
    tables: [
      {
        caption: "Hermite spectrum, in standard deviations of the response (* is clearly not 0)",
        head: ["order", "y", "", ...(transform ? [transform.formula, ""] : [])],
        rows: spectrum.map((term, i) => [String(term.order), ...termCells(term), ...transformed(i)]),
      },
    ],
  };
}

export function diagnosisStory(result: DiagnoseResult): Story {
  const { dimension, informationExponent, generativeExponent, implications, spectrum } = result;
  const exponent = (value: number | null): string => String(value ?? "undetermined");
  return {
    command: "diagnose",
    finding: finding(result),
    facts: [
      { label: "Information exponent", value: exponent(informationExponent), detail: "of the response itself" },
      { label: "Generative exponent", value: exponent(generativeExponent), detail: "of its best transform" },
      { label: "Directions", value: String(dimension), detail: `among ${counted(result.columns.length, "column")}` },
    ],
    warnings: result.warnings,
    sections: [
      ...when(implications.length > 0, () => ({ title: "What this means", points: implications })),
      ...when(spectrum.length > 0, () => spectrumSection(result)),
    ],
  };
}
