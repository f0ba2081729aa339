/** The last neurons of a search, which are almost equal to others: growth misses them and ordinary steps crawl. */
import { widthOf } from "../objective/network.ts";
import type { Rows } from "../objective/rows.ts";
import { type Fit, train } from "../objective/train.ts";
import type { Workshop } from "../objective/workshop.ts";
import { CLOSE, dropBelowGap, prune } from "./prune.ts";
import { better, neuronPrice } from "./score.ts";
import { splitNeuron } from "./split.ts";

/** The error below which the endgame is worth trying. */
export const NEARLY_EXACT = 1e-4;

export const isExact = ({ mse }: Fit): boolean => mse < 1e-22;

const CAREFUL = { steps: 40, tolerance: 0.02, careful: true };
const MOST_SPLITS = 4;

/** Spare neurons make a close fit crawl, and splitting would only add to them. */
async function shed(workshop: Workshop, rows: Rows, start: Fit): Promise<Fit> {
  let fit = await dropBelowGap(workshop, rows, start);
  if (fit.mse < CLOSE) fit = await prune(workshop, rows, fit, 3);
  const hasShrunk = widthOf(fit.network) < widthOf(start.network);
  return hasShrunk && !isExact(fit) ? train(workshop, rows, fit.network, CAREFUL) : fit;
}

export async function finishNearlyExact(workshop: Workshop, rows: Rows, start: Fit, widest: number): Promise<Fit> {
  const lean = await shed(workshop, rows, isExact(start) ? start : await train(workshop, rows, start.network, CAREFUL));
  let fit = lean;
  for (let splits = 0; splits < MOST_SPLITS && !isExact(fit) && widthOf(fit.network) < widest; splits++) {
    const split = await train(workshop, rows, splitNeuron(rows, fit.network), CAREFUL);
    if (split.mse > fit.mse / 3) break;
    fit = split;
  }
  return fit === lean ? fit : shed(workshop, rows, fit);
}

/** Under noise, a neuron that stands in for two leaves too little for filtered PCA to see. */
export async function splitUnderNoise(workshop: Workshop, rows: Rows, start: Fit, widest: number): Promise<Fit> {
  const options = { steps: 8, tolerance: (0.25 * neuronPrice(rows)) / rows.count };
  let fit = start;
  for (let splits = 0; splits < MOST_SPLITS && widthOf(fit.network) > 0 && widthOf(fit.network) < widest; splits++) {
    const split = await train(workshop, rows, splitNeuron(rows, fit.network), options);
    if (better(rows, fit, split) === fit) break;
    fit = split;
  }
  return fit === start ? fit : prune(workshop, rows, fit, 1);
}
