/** What the exponents mean for a learner, in sentences. */
import { sum } from "../numeric/vector.ts";
import type { DiagnoseResult } from "./result.ts";

type Evidence = Pick<
  DiagnoseResult,
  "dimension" | "informationExponent" | "generativeExponent" | "spectrum" | "transform"
>;

/** A share of the variance that is worth a sentence. */
const NOTABLE_SHARE = 0.1;

/** What twice the columns cost, if the rows needed grow as their number to this power. Theory gives no constant. */
function moreRows(power: number): string {
  return power <= 1 ? "twice the rows" : `${Number((2 ** power).toFixed(1))} times the rows`;
}

function onDescent({ informationExponent: order, spectrum }: Evidence): string {
  if (spectrum.length > 0 && !spectrum.some(({ significant }) => significant)) {
    return `No term of y up to order ${spectrum.length} stands above the noise, so gradient descent has little to follow in these rows.`;
  }
  if (order === null)
    return "The rows do not show which Hermite order comes first, so nothing is predicted for gradient descent.";
  if (order === 1)
    return `Gradient descent has a slope to follow from the start. With twice the columns it would need about ${moreRows(1)}.`;
  if (order === 2) {
    return "Gradient descent starts near a saddle, and leaves it after a short plateau. With twice the columns it would need a little over twice the rows.";
  }
  return `Gradient descent will stall on a plateau. With twice the columns, online SGD would need about ${moreRows(order - 1)}, and the best method that only correlates with y about ${moreRows(order / 2)}.`;
}

function onFiltering({ informationExponent, generativeExponent: order, transform }: Evidence): string {
  const remedy = transform
    ? ` Training on ${transform.formula} first gives gradient descent the exponent ${transform.informationExponent}; then go back to y.`
    : "";
  if (order === null) return `The rows do not show how far a function of y can lower the exponent.${remedy}`;
  if (order === informationExponent) {
    const limit = order > 2 ? " So no statistical-query method does better." : "";
    return `No transform of y ${order === 1 ? "is needed" : "lowers the exponent"}.${limit}`;
  }
  return `A method that filters the labels${order <= 2 ? ", as fewdim fit does," : ""} would need only ${moreRows(order / 2)} for twice the columns.${remedy}`;
}

export function implicationsOf(evidence: Evidence): string[] {
  const { dimension, informationExponent, spectrum } = evidence;
  if (dimension === 0) {
    return [
      "No direction stands above the noise. Either the response does not depend on the inputs, or the rows are too " +
        "few to show it, as happens when the generative exponent is 3 or more.",
    ];
  }
  const sentences = [onDescent(evidence), onFiltering(evidence)];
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
