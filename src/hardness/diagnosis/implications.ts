/** What the exponents mean for a learner, in sentences. Every count leaves out constants and logarithms. */
import { counted, significant } from "../../numeric/format.ts";
import { sum } from "../../numeric/vector.ts";
import type { DiagnoseResult } from "./result.ts";

type Evidence = Pick<
  DiagnoseResult,
  "dimension" | "informationExponent" | "generativeExponent" | "spectrum" | "transform"
>;

/** A share of the variance that is worth a sentence. */
const NOTABLE_SHARE = 0.1;

function samples(columns: number, power: number): string {
  const exponent = Math.max(1, power);
  const count = columns ** exponent;
  return `${exponent === 1 ? "d" : `d^${exponent}`} = ${count < 1e7 ? counted(Math.round(count), "sample") : `${significant(count, 2)} samples`}`;
}

function onDescent({ informationExponent: order, spectrum }: Evidence, columns: number): string {
  if (spectrum.length > 0 && !spectrum.some(({ significant }) => significant)) {
    return `No term of y up to order ${spectrum.length} stands above the noise, so gradient descent has little to follow in these rows.`;
  }
  if (order === null)
    return "The rows do not show which Hermite order comes first, so nothing is predicted for gradient descent.";
  if (order === 1)
    return `Gradient descent has a slope to follow from the start. It needs on the order of ${samples(columns, 1)}.`;
  if (order === 2) {
    return `Gradient descent starts near a saddle, and leaves it after a short plateau. It needs on the order of ${samples(columns, 1)}, times log d.`;
  }
  return `Gradient descent will stall on a plateau: online SGD needs on the order of ${samples(columns, order - 1)}, and any method that only correlates with y needs ${samples(columns, order / 2)}.`;
}

function onFiltering({ informationExponent, generativeExponent: order, transform }: Evidence, columns: number): string {
  const remedy = transform
    ? ` Training on ${transform.formula} first gives gradient descent the exponent ${transform.informationExponent}; then go back to y.`
    : "";
  if (order === null) return `The rows do not show how far a function of y can lower the exponent.${remedy}`;
  if (order === informationExponent) {
    const limit =
      order > 2 ? ` Every statistical-query method needs on the order of ${samples(columns, order / 2)}.` : "";
    return `No transform of y ${order === 1 ? "is needed" : "lowers the exponent"}.${limit}`;
  }
  return `A method that filters the labels${order <= 2 ? ", as fewdim fit does," : ""} needs on the order of ${samples(columns, order / 2)}.${remedy}`;
}

export function implicationsOf(evidence: Evidence, columns: number): string[] {
  const { dimension, informationExponent, spectrum } = evidence;
  if (dimension === 0) {
    return [
      "No direction stands above the noise. Either the response does not depend on the inputs, or the rows are too " +
        "few to show it, as happens when the generative exponent is 3 or more.",
    ];
  }
  const sentences = [onDescent(evidence, columns), onFiltering(evidence, columns)];
  if (dimension > 1) {
    const high = sum(spectrum.map(({ order, size, significant }) => (order > 2 && significant ? size * size : 0)));
    const rest =
      high > NOTABLE_SHARE && (informationExponent ?? 3) <= 2
        ? ` About ${Math.round(100 * high)}% of the variance lies at orders 3 and up, and descent may stall on that part.`
        : "";
    sentences.push(`With ${dimension} directions, the exponents describe the easiest one.${rest}`);
  }
  return sentences;
}
