/** Gaussian priors on the link's parameters, tuned by MacKay's evidence rule. */
import { headShare, headsOf, isForClasses, type Law } from "../../families/law.ts";
import { type Link, partsOf } from "../../model/link.ts";
import { mapInPlace } from "../../numeric/elementwise.ts";
import { squaredLengths, transpose } from "../../numeric/matrix.ts";
import { dot, range, scale, sum } from "../../numeric/vector.ts";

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
/** The most that the power moves in a round. */
const POWER_STEP = 0.25;

export function firstPrior(laws: readonly Law[]): Prior {
  return {
    power: 0.5,
    slopes: [FIRST_UNIT_PRECISION],
    biases: FIRST_UNIT_PRECISION,
    heads: laws.flatMap(headsOf).map(({ weights }) => weights),
  };
}

const logsOf = (spectrum: Float64Array): Float64Array => mapInPlace("mapLog", spectrum.slice());

/** They sum to 1, so that a coordinate has unit variance under any power. */
export function axisVariances(spectrum: Float64Array, power: number): Float64Array {
  const variances = mapInPlace("mapExp", scale(logsOf(spectrum), power));
  return scale(variances, 1 / sum(variances));
}

/** A coordinate that is new since the prior was tuned is taken to be like the last one. */
function unitPrecision({ slopes, biases }: Prior, { dimension }: Link, place: number): number {
  return place < dimension ? (slopes[place] ?? slopes.at(-1) ?? biases) : biases;
}

/** Loosened where the link's units are steeper or further out than it would allow. */
export function admitting(prior: Prior, link: Link): Prior {
  const slopes = Array.from(squaredLengths(transpose(partsOf(link).hidden)), (squares, place) =>
    Math.min(unitPrecision(prior, link, place), link.units / squares),
  );
  return { ...prior, biases: slopes.pop() as number, slopes };
}

/** The prior precision of each parameter. */
export function precisionsOf(link: Link, laws: readonly Law[], prior: Prior, spectrum: Float64Array): Float64Array {
  const precisions = new Float64Array(link.parameters.length);
  const { directions, hidden, output } = partsOf({ ...link, parameters: precisions });
  const alongAxes = axisVariances(spectrum, prior.power).map((variance) => 1 / variance);
  for (let l = 0; l < link.dimension; l++) directions.data.set(alongAxes, l * link.inputs);
  for (let i = 0; i < hidden.data.length; i++) hidden.data[i] = unitPrecision(prior, link, i % hidden.cols);
  for (const [head, { intercept }] of laws.flatMap(headsOf).entries()) {
    output.data.fill(prior.heads[head], head * output.cols, (head + 1) * output.cols);
    output.data[(head + 1) * output.cols - 1] = intercept;
  }
  scale(output.data, headShare(laws));
  return precisions;
}

/** One step of Fisher scoring on the evidence. */
function retunePower(power: number, link: Link, determined: Float64Array, spectrum: Float64Array): number {
  const prior = axisVariances(spectrum, power);
  const logs = logsOf(spectrum);
  const level = dot(prior, logs);
  let slope = 0;
  let information = 4;
  for (let i = 0; i < link.dimension * link.inputs; i++) {
    const lever = logs[i % link.inputs] - level;
    slope += lever * (link.parameters[i] ** 2 / prior[i % link.inputs] - determined[i]);
    information += lever * lever * determined[i] * Math.sqrt(determined[i]);
  }
  const step = Math.max(-POWER_STEP, Math.min(POWER_STEP, slope / information));
  return Math.max(0, Math.min(1, power + step));
}

/** The heads that share a prior. A response's classes do, or a rare one's own prior would shrink it until it was never predicted. */
function headGroups(laws: readonly Law[]): number[][] {
  let next = 0;
  return laws.flatMap((law) => {
    const heads = headsOf(law).map(() => next++);
    return isForClasses(law) ? [heads] : heads.map((head) => [head]);
  });
}

/**
 * `determined` is the share of each parameter that the data fixes.
 * A group's new precision is its determined count over its squared norm, damped by a geometric mean.
 */
export function retunePrior(
  prior: Prior,
  link: Link,
  determined: Float64Array,
  spectrum: Float64Array,
  rows: number,
  laws: readonly Law[],
): Prior {
  const retune = (precision: number, group: readonly number[]): number => {
    if (group.length === 0) return precision;
    let count = 1;
    let squares = 0.1;
    for (const i of group) {
      count += determined[i];
      squares += link.parameters[i] ** 2;
    }
    return Math.max(1e-3, Math.min(1e3, Math.sqrt((precision * count) / squares)));
  };
  const { directions, hidden, output } = partsOf(link);
  const outputStart = directions.data.length + hidden.data.length;
  const retuneUnits = (place: number): number =>
    retune(
      unitPrecision(prior, link, place),
      range(hidden.rows).map((unit) => directions.data.length + unit * hidden.cols + place),
    );
  const weightsOf = (head: number): number[] => range(output.cols - 1).map((i) => outputStart + head * output.cols + i);
  const crowding = sum(determined.subarray(0, directions.data.length)) / (rows * laws.length);
  return {
    // With nearly as many axes as rows, the small ones are small by chance, and only plain ridge is safe.
    power: link.inputs > 0.75 * rows ? 1 : retunePower(prior.power, link, determined, spectrum),
    slopes: range(link.dimension)
      .map(retuneUnits)
      .map((precision) => Math.max(precision, SMOOTHING * crowding ** 2)),
    biases: retuneUnits(link.dimension),
    heads: headGroups(laws).flatMap((group) => {
      const precision = retune(prior.heads[group[0]], group.flatMap(weightsOf));
      return group.map(() => precision);
    }),
  };
}
