/**
 * The search sees a few thousand rows, which may hold next to nothing of a rare regime or class. One pass finds the
 * rows of the whole table that its answer explains worst. If their inputs have something in common, it searches again
 * with those rows added. A choice of rows by their residuals bends the link, but adds no direction to it.
 */

import { classProbabilities } from "../../families/classes.ts";
import type { Fitted } from "../../families/family.ts";
import { familyOf, fittedResponses, isForClasses, type Law } from "../../families/law.ts";
import { lawExtras } from "../../families/offsets.ts";
import { evaluateLink, type Link, linkOf, partsOf } from "../../model/link.ts";
import { type Matrix, rowRange, selectColumns } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { combineRows, multiplyTransposed } from "../../numeric/products.ts";
import { Random } from "../../numeric/random.ts";
import { offSpan, orthonormalise } from "../../numeric/subspace.ts";
import { topOfGram } from "../../numeric/top-eigen.ts";
import { addScaled, dot, pick, range } from "../../numeric/vector.ts";
import type { Pass } from "../../passes/pass.ts";
import { type Fences, withinFences } from "../../sample/fences.ts";
import { type Standardisation, standardiseLike } from "../../sample/standardise.ts";
import { type Block, blockRange, selectBlockRows, stackBlocks } from "../../table/encode/block.ts";
import type { Candidate } from "../objective/candidate.ts";
import { type Design, designOf, fromColumns, toColumns } from "../objective/design.ts";
import { APPRAISE, type Effort, optimise } from "../objective/optimise.ts";
import type { Estimate, Job } from "./estimator.ts";
import { CLOSE_CALL } from "./gain.ts";

type Path = Estimate["path"];

interface Explanation {
  /** On the standardised columns. */
  readonly link: Link;
  readonly laws: readonly Law[];
}

/** Standardised rows without weights, the worst explained first. */
interface Surprises {
  readonly block: Block;
  readonly sizes: Float64Array;
}

/** The numbers of worst rows that are compared with as many ordinary ones. */
const COUNTS = [1000, 300, 100, 30];
const ORDINARY_ROWS = 1500;
/** The summed squared sines by which its directions must leave the known span. */
const LEAST_NOVELTY = 0.5;
/** Enough for a bent link to straighten. */
const SETTLE: Effort = { rounds: 25, tolerance: 2 };

const unweighted = ({ x, y, extras }: Block): Block => ({ x, y, weights: null, extras: lawExtras(extras) });

function worstOf(block: Block, sizes: Float64Array): Surprises {
  const least = sizes.slice().sort().at(-COUNTS[0]) ?? 0;
  const worst = range(sizes.length)
    .filter((i) => sizes[i] >= least)
    .sort((a, b) => sizes[b] - sizes[a])
    .slice(0, COUNTS[0]);
  return { block: selectBlockRows(unweighted(block), worst), sizes: pick(sizes, worst) };
}

/** Roughly each row's deviance. */
function deviances(law: Law, fitted: Fitted): Float64Array {
  const { y, heads } = fitted;
  if (isForClasses(law)) {
    const { data } = classProbabilities(heads);
    return y.map((label, i) => -2 * log(data[label * y.length + i] + Number.MIN_VALUE));
  }
  const family = familyOf(law);
  const squares = new Float64Array(y.length);
  for (const residuals of family.residuals(law, fitted))
    addScaled(
      squares,
      residuals.map((value) => value * value),
    );
  // A law whose noise may vary can explain a whole regime away as noisy, so its residuals get their size back.
  const spreads = family.noise?.spreads(law, heads);
  const sharpness = family.sharpness(law);
  return spreads ? squares.map((square, i) => square * sharpness * spreads[i] ** 2) : squares;
}

function surprisesIn(block: Block, { link, laws }: Explanation): Surprises {
  const sizes = new Float64Array(block.x.rows);
  const responses = fittedResponses(laws, block, evaluateLink(link, block.x).heads);
  for (const [q, fitted] of responses.entries()) addScaled(sizes, deviances(laws[q], fitted));
  return worstOf(block, sizes);
}

export const surprisePass: Pass<Explanation & Standardisation & { readonly fences: Fences }, Surprises> = {
  name: "surprises",
  sumBlock(block, parameters) {
    const inside = withinFences(block, parameters.fences);
    return surprisesIn({ ...inside, x: standardiseLike(inside.x, parameters) }, parameters);
  },
  merge: (a, b) => worstOf(stackBlocks([a.block, b.block]), Float64Array.of(...a.sizes, ...b.sizes)),
};

const spanOf = ({ link }: Candidate): Matrix => orthonormalise(partsOf(link).directions);

/** The squared length of the rows' mean, and their largest second moment along any direction. */
function spreadsOf(x: Matrix): number[] {
  const mean = combineRows(x, new Float64Array(x.rows).fill(1 / x.rows));
  return [dot(mean, mean), topOfGram(x, { tolerance: 1e-2 }).values[0] / x.rows];
}

/** The most of the worst rows whose inputs are plainly another population than the ordinary rows'. */
function unusualCount(design: Design, worst: Matrix): number {
  const own = multiplyTransposed(selectColumns(worst, design.columns), design.axes);
  const isUnusual = (count: number): boolean => {
    const usual = spreadsOf(rowRange(design.block.x, 0, count));
    return spreadsOf(rowRange(own, 0, count)).some((spread, k) => spread > 1.5 * usual[k] + 1);
  };
  return COUNTS.find((count) => count <= own.rows && isUnusual(count)) ?? 0;
}

/** The worst rows spread evenly among ordinary ones, so that any run of rows has its share. */
function mixed(block: Block, worst: Block): Block {
  const ordinary = blockRange(unweighted(block), 0, Math.min(block.x.rows, ORDINARY_ROWS));
  const all = stackBlocks([ordinary, worst]);
  return selectBlockRows(all, new Random().shuffle(range(all.x.rows)));
}

function withLinkOn(candidate: Candidate, convert: (directions: Matrix) => Matrix): Candidate {
  const parts = partsOf(candidate.link);
  return { ...candidate, link: linkOf({ ...parts, directions: convert(parts.directions) }) };
}

/** `search`'s path, or a better one that starts from the rows which that path explains worst. */
export async function searchWithSurprises(job: Job, search: (job: Job) => Promise<Path>): Promise<Path> {
  const { dataset, sample, design, dims } = job;
  const path = await search(job);
  const hasSeenAll = sample.isWhole && path.problem.block.x.rows === design.block.x.rows;
  if (hasSeenAll || design.block.x.rows < COUNTS[0] || dims === 0) return path;

  design.task.begin("Looking for rows that the search missed");
  const found = path.candidates[path.chosen];
  const { link, laws } = withLinkOn(found, (directions) => toColumns(design, directions));
  const { centre, deviations, fences } = sample;
  const { block: worst } = sample.isWhole
    ? surprisesIn(sample.block, { link, laws })
    : await dataset.run(surprisePass, { link, laws, centre, deviations, fences }, design.task);
  const count = unusualCount(design, worst.x);
  if (count === 0) return path;

  const focus = designOf(mixed(sample.block, blockRange(worst, 0, count)), design.columns, design.task);
  if (focus.axes.rows < (dims ?? 1)) return path;
  const { candidates, chosen } = await search({ ...job, design: focus });
  if (chosen === 0 || chosen < path.chosen) return path;

  const starts = candidates.map((own) =>
    withLinkOn(own, (directions) => fromColumns(design, toColumns(focus, directions))),
  );
  const novel = offSpan(spanOf(starts[chosen]), spanOf(found)).data;
  if (dot(novel, novel) < LEAST_NOVELTY) return path;

  // The fair sample decides, since it alone has the true link.
  const [holder, rival] = [await optimise(design, found, SETTLE), await optimise(design, starts[chosen], SETTLE)];
  if (!(rival.evidence > holder.evidence + CLOSE_CALL)) return path;
  const lower: Candidate[] = [];
  for (const [k, start] of starts.slice(0, chosen).entries()) {
    lower.push(k === path.chosen ? holder : await optimise(design, start, APPRAISE));
  }
  return { candidates: [...lower, rival], chosen, problem: design };
}
