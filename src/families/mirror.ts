/** A family that can also describe -y, so that what it does at the least value it can do at the greatest. */
import { matrix } from "../numeric/matrix.ts";
import type { Family, Fitted } from "./family.ts";

interface Mirrored {
  readonly mirrored?: boolean;
}

export const negated = (values: Float64Array): Float64Array => values.map((value) => 0 - value);

const seenBy = ({ mirrored }: Mirrored, fitted: Fitted): Fitted =>
  mirrored ? { ...fitted, y: negated(fitted.y) } : fitted;

/** `family` knows nothing of `mirrored` but to offer, describe and save it. */
export function withMirror<Law extends Mirrored, Saved extends Mirrored>(
  family: Family<Law, Saved>,
): Family<Law, Saved> {
  return {
    ...family,
    heads: (law) =>
      family.heads(law).map((head) => (law.mirrored ? { ...head, role: `${head.role}, mirrored` } : head)),
    loss: (law, tile) => family.loss(law, law.mirrored ? { ...tile, y: negated(tile.y) } : tile),
    normaliser: (law, fitted) => family.normaliser(law, seenBy(law, fitted)),
    retune: (law, fitted, spent) => family.retune(law, seenBy(law, fitted), spent),
    residuals: (law, fitted) => family.residuals(law, seenBy(law, fitted)),
    saved: (law, fitted, inflation) => family.saved(law, seenBy(law, fitted), inflation),
    means(law, heads) {
      const means = family.means(law, heads);
      return law.mirrored ? matrix(means.rows, means.cols, negated(means.data)) : means;
    },
    graphMeans(graph, law, heads) {
      const means = family.graphMeans(graph, law, heads);
      return law.mirrored ? graph.apply("Neg", means) : means;
    },
    support(law) {
      const [low, high] = family.support(law);
      return law.mirrored ? [0 - high, 0 - low] : [low, high];
    },
    quantiles(law, heads, probability) {
      const values = family.quantiles?.(law, heads, law.mirrored ? 1 - probability : probability) ?? [];
      return law.mirrored ? values.map((value) => 0 - value) : values;
    },
  };
}
