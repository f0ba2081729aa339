/** Gaussian priors on the link's parameters, tuned by MacKay's evidence rule. */

import { type Link, partsOf } from "../../model/link.ts";
import { exp, log } from "../../numeric/portable.ts";
import { range, scale, sum } from "../../numeric/vector.ts";
import { familyOf, type Law } from "../laws/law.ts";

export interface Prior {
  /** Along a principal axis of the inputs, a direction's prior variance goes as the axis's variance to this power. */
  readonly power: number;
  /** The precision of the units' weights on each coordinate: the link may be rougher along some than others. */
  readonly slopes: readonly number[];
  /** The precision of the units' biases. */
  readonly biases: number;
  /** The precision of each head's weights. */
  readonly heads: readonly number[];
}

const FIRST_UNIT_PRECISION = 0.3;
/** Uncertain directions blur the link, so the more of the data they use up, the gentler its units must be. */
const SMOOTHING = 60;
const POWERS = [0, 0.25, 0.5, 0.75, 1];

export function firstPrior(laws: readonly Law[]): Prior {
  return {
    power: 0.5,
    slopes: [FIRST_UNIT_PRECISION],
    biases: FIRST_UNIT_PRECISION,
    heads: laws.flatMap((law) => familyOf(law).priors(law)).map(({ weights }) => weights),
  };
}

/** They sum to 1, so that a coordinate has unit variance under any power. */
export function axisVariances(spectrum: Float64Array, power: number): Float64Array {
  const variances = spectrum.map((value) => exp(power * log(value)));
  return scale(variances, 1 / sum(variances));
}

/** A coordinate that is new since the prior was tuned is taken to be like the last one. */
function unitPrecision({ slopes, biases }: Prior, { dimension }: Link, place: number): number {
  return place < dimension ? (slopes[place] ?? slopes.at(-1) ?? biases) : biases;
}

/** The prior precision of each parameter. */
export function precisionsOf(link: Link, laws: readonly Law[], prior: Prior, spectrum: Float64Array): Float64Array {
  const precisions = new Float64Array(link.parameters.length);
  const { directions, hidden, output } = partsOf({ ...link, parameters: precisions });
  const alongAxes = axisVariances(spectrum, prior.power).map((variance) => 1 / variance);
  for (let l = 0; l < link.dimension; l++) directions.data.set(alongAxes, l * link.inputs);
  for (let i = 0; i < hidden.data.length; i++) hidden.data[i] = unitPrecision(prior, link, i % hidden.cols);
  for (const [head, { intercept }] of laws.flatMap((law) => familyOf(law).priors(law)).entries()) {
    output.data.fill(prior.heads[head], head * output.cols, (head + 1) * output.cols);
    output.data[(head + 1) * output.cols - 1] = intercept;
  }
  return precisions;
}

/** The power under which the directions, with their shrinkage undone, are likeliest. */
function likeliestPower(link: Link, determined: Float64Array, variances: Float64Array, spectrum: Float64Array): number {
  const costs = POWERS.map((power) => {
    const prior = axisVariances(spectrum, power);
    let cost = 0;
    for (let i = 0; i < link.dimension * link.inputs; i++) {
      const share = Math.max(determined[i], 1e-9);
      const total = prior[i % link.inputs] + variances[i] / share;
      cost += log(total) + (link.parameters[i] / share) ** 2 / total;
    }
    return cost;
  });
  return POWERS[costs.indexOf(Math.min(...costs))];
}

/**
 * `variances` are the parameters' posterior ones, and `determined` the share of each that the data
 * fixes. A group's new precision is its determined count over its squared norm, damped by a geometric mean.
 */
export function retunePrior(
  prior: Prior,
  link: Link,
  determined: Float64Array,
  variances: Float64Array,
  spectrum: Float64Array,
  rows: number,
  responses: number,
): Prior {
  const retune = (precision: number, start: number, length: number, step = 1): number => {
    if (length === 0) return precision;
    let count = 1;
    let squares = 0.1;
    for (let i = start; i < start + length * step; i += step) {
      count += determined[i];
      squares += link.parameters[i] ** 2;
    }
    return Math.max(1e-3, Math.min(1e3, Math.sqrt((precision * count) / squares)));
  };
  const { directions, hidden, output } = partsOf(link);
  const outputStart = directions.data.length + hidden.data.length;
  const retuneUnits = (place: number): number =>
    retune(unitPrecision(prior, link, place), directions.data.length + place, hidden.rows, hidden.cols);
  const crowding = sum(determined.subarray(0, directions.data.length)) / (rows * responses);
  return {
    // With nearly as many axes as rows, the small ones are small by chance, and only plain ridge is safe.
    power:
      link.inputs > 0.75 * rows
        ? 1
        : link.dimension > 0
          ? likeliestPower(link, determined, variances, spectrum)
          : prior.power,
    slopes: range(link.dimension)
      .map(retuneUnits)
      .map((precision) => Math.max(precision, SMOOTHING * crowding ** 2)),
    biases: retuneUnits(link.dimension),
    heads: prior.heads.map((precision, head) => retune(precision, outputStart + head * output.cols, output.cols - 1)),
  };
}
