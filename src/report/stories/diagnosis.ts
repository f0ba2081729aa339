import * as Plot from "@observablehq/plot";
import type { DiagnoseResult, SpectrumTerm, Transform } from "../../diagnose/result.ts";
import { counted } from "../../numeric/format.ts";
import { range } from "../../numeric/vector.ts";
import { MODEL } from "../plots/colours.ts";
import { xAxis, yAxis } from "../plots/frame.ts";
import { scatter } from "../plots/scatter.ts";
import { barPlot } from "../plots/sequences.ts";
import { scaledWeights, weightPlot } from "../plots/weights.ts";
import { type Figure, type Section, type Story, when } from "../story.ts";
import { coordinateName, shortened } from "../wording.ts";
import { namedColumns, readingSection, SCALING, sizeFact } from "./columns.ts";

const MOST_DIRECTIONS = 4;
const FEW_LABELS = 20;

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

function spectrumSection({ spectrum, transform, response }: DiagnoseResult): Section {
  const top = Math.max(
    ...[...spectrum, ...(transform?.spectrum ?? [])].map((term) => term.size + 2 * term.standardError),
  );
  const plot = (title: string, terms: readonly SpectrumTerm[]): Figure =>
    barPlot(
      terms.map(({ order, size, significant, standardError }) => ({
        x: order,
        y: size,
        marked: significant,
        standardError,
      })),
      { title, x: "Hermite order", y: "root of the share of variance", yScale: { domain: [0, top] } },
    );
  return {
    title: "Hermite spectrum",
    text:
      "The part of the response that is a polynomial of each order in the directions. Orders that differ " +
      "from 0 are in colour, and the lowest is the information exponent. Whiskers are two standard errors.",
    figures: [
      plot(`${shortened(response.name)} as it is`, spectrum),
      ...(transform ? [plot("After the suggested transform", transform.spectrum)] : []),
    ],
  };
}

/** The points are quantiles of y. In a long tail the last lies so far out that a line to it would have the wrong shape. */
function withoutLoneEnds(curve: Transform["curve"]): Transform["curve"] {
  const last = curve.length - 1;
  if (last < FEW_LABELS) return curve;
  const isLone = (i: number): boolean => curve[i + 1][0] - curve[i][0] > (curve[last][0] - curve[0][0]) / 6;
  return curve.slice(isLone(0) ? 1 : 0, isLone(last - 1) ? last : undefined);
}

function transformSection(name: string, { formula, curve }: Transform): Section {
  const marks = [Plot.line(withoutLoneEnds(curve), { stroke: MODEL, strokeWidth: 2, curve: "monotone-x" })];
  const plot = { height: 220, x: xAxis(name), y: yAxis("transformed response"), marks };
  return { title: "The suggested transform", figures: [{ title: formula, plot }] };
}

function directionSection({ directions, deviations, columns, response, sample }: DiagnoseResult): Section {
  const all = directions.slice(0, MOST_DIRECTIONS).map((weights) => scaledWeights(weights, deviations));
  const { shown, remark } = namedColumns(all);
  const y = { ...response, values: Float64Array.from(sample.y) };
  // Classes come as indices, unless the diagnosis coded them otherwise.
  const isIndexed = sample.y.every((label) => response.classes?.[label] !== undefined);
  const figures = range(all.length).flatMap((l) => {
    const name = coordinateName(l);
    const z = { name: `${name}, standardised`, values: Float64Array.from(sample.z, (point) => point[l]) };
    return [
      scatter(z, isIndexed ? y : { ...y, classes: null }, { title: `${shortened(y.name)} along ${name}` }),
      weightPlot(`Weights of ${name}`, columns, shown, all[l]),
    ];
  });
  return { title: "The directions", text: SCALING + remark, figures };
}

export function diagnosisStory(result: DiagnoseResult): Story {
  const { dimension, informationExponent, generativeExponent, implications, transform, spectrum } = result;
  const exponent = (value: number | null): string => (value === null ? "unknown" : String(value));
  return {
    command: "diagnose",
    finding: finding(result),
    facts: [
      { label: "Information exponent", value: exponent(informationExponent), detail: "of the response itself" },
      { label: "Generative exponent", value: exponent(generativeExponent), detail: "of its best transform" },
      { label: "Directions", value: String(dimension), detail: `among ${counted(result.columns.length, "column")}` },
      sizeFact(result),
    ],
    warnings: result.warnings,
    sections: [
      ...when(implications.length > 0, () => ({ title: "What this means", points: implications })),
      ...when(spectrum.length > 0, () => spectrumSection(result)),
      ...(transform ? [transformSection(result.response.name, transform)] : []),
      ...when(dimension > 0, () => directionSection(result)),
      readingSection(result.reading, dimension > 0 ? result.sample.y.length : result.reading.rows),
    ],
  };
}
