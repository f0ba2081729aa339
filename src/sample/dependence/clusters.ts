/** The units that standard errors count, where rows depend on each other. */
import { sum } from "../../numeric/vector.ts";
import { type Block, weightsOf } from "../../table/encode/block.ts";
import { independentParts } from "../folds.ts";

/** Each cluster costs a factorisation, and more would add little precision. Groups are pooled down to this many. */
const MOST_CLUSTERS = 40;
/** Stretches of time are nearly independent if each is worth several observations (Bester, Conley and Hansen 2011). */
const OBSERVATIONS_PER_STRETCH = 5;
const LEAST_STRETCHES = 6;

/** Sets of rows that are independent of each other. The weights have been divided by the design effect. */
export function clustersOf(block: Block): number[][] {
  const stretches = Math.max(LEAST_STRETCHES, Math.floor(sum(weightsOf(block)) / OBSERVATIONS_PER_STRETCH));
  return independentParts(block, block.extras?.group ? MOST_CLUSTERS : Math.min(MOST_CLUSTERS, stretches));
}

/** Each row's group, or else its stretch of time. Undefined for independent rows. */
export function clusterLabels(block: Block): Float64Array | undefined {
  const { group, time } = block.extras ?? {};
  if (group || !time) return group;
  const labels = new Float64Array(time.length);
  for (const [label, rows] of clustersOf(block).entries()) for (const i of rows) labels[i] = label;
  return labels;
}
