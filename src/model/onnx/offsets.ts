import { LEAST_EXPOSURE, type SavedOffsets } from "../offsets.ts";
import type { OnnxGraph } from "./graph.ts";

/** `heads` are the link's, from `start` to `end`. It follows offsets.ts. */
export function graphOffsetHeads(
  graph: OnnxGraph,
  { heads, x }: { heads: string; x: string },
  { exposure, adjusters, weights }: SavedOffsets,
  [start, end]: readonly [number, number],
): string {
  let shifted = heads;
  if (exposure) {
    const logs = graph.apply("Log", graph.apply("Max", graph.columns(x, [exposure.column]), LEAST_EXPOSURE));
    const held = graph.apply("Min", heads, exposure.ceilings.slice(start, end));
    shifted = graph.apply("Add", held, graph.apply("Sub", logs, exposure.centre));
  }
  if (adjusters.length === 0) return shifted;
  const places = adjusters.map((own) => own.column);
  const centres = adjusters.map((own) => own.centre);
  const centred = graph.apply("Sub", graph.columns(x, places), centres);
  return graph.apply("Add", shifted, graph.affine(centred, weights.slice(start, end)));
}
