import { familyOf, fittedResponses, headCount } from "../../families/law.ts";
import { evaluateLink, type Link, partsOf } from "../../model/link.ts";
import { row } from "../../numeric/matrix.ts";
import { mean, variance } from "../../numeric/statistics.ts";
import { scale, sum } from "../../numeric/vector.ts";
import type { Fit } from "../objective/posterior.ts";

/**
 * The link for predicting. Directions of unit length cannot shrink, so the noise that they have fitted
 * is taken out of each location here, by James and Stein's rule. With ample rows this changes nothing.
 */
export function shrunkenLink({ design, candidate, coverage }: Fit): Link {
  const { laws, freedom } = candidate;
  const link = { ...candidate.link, parameters: candidate.link.parameters.slice() };
  const { output } = partsOf(link);
  const spent = Math.min(freedom, link.dimension * (link.inputs - link.dimension)) / laws.length;
  let head = 0;
  for (const [response, { heads, weights }] of fittedResponses(
    laws,
    design.block,
    evaluateLink(link, design.block.x).heads,
  ).entries()) {
    const law = laws[response];
    const { noise } = familyOf(law);
    if (noise && spent > 0) {
      const information = noise.spreads(law, heads).map((spread, i) => (coverage * weights[i]) / spread ** 2);
      const signal = variance(row(heads, 0), information) * sum(information);
      // A direction that acts on the spread alone has spent nothing on the location.
      const factor = Math.max(noise.isVarying(law) ? 0.5 : 0, 1 - spent / (signal || spent));
      scale(row(output, head), factor)[output.cols - 1] += (1 - factor) * mean(row(heads, 0), information);
    }
    head += headCount(law);
  }
  return link;
}
