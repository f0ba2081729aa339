/** The search over dimensions: race a few starts at each, and go on while the evidence rises. */
import { partsOf } from "../model/link.ts";
import { symmetricEigen } from "../numeric/eigen.ts";
import { type Matrix, matrix, rowRange, transpose } from "../numeric/matrix.ts";
import { congruence, multiply, multiplyTransposed } from "../numeric/products.ts";
import type { Random } from "../numeric/random.ts";
import { totalWeight } from "../numeric/statistics.ts";
import { orthonormalise } from "../numeric/subspace.ts";
import { sum } from "../numeric/vector.ts";
import { extended, freshCandidate, rebased, withLaws } from "./candidates.ts";
import { withVaryingScale } from "./laws/choices.ts";
import type { Law } from "./laws/law.ts";
import { type Candidate, type Effort, fitHeads, optimise, type Problem, TUNE } from "./optimise.ts";
import { leadingDirections, newDirections, reliableAxes, residualsOf, slicedMatrix } from "./starts.ts";

export interface Search {
  readonly problem: Problem;
  /** The constant model under each choice of laws. */
  readonly constants: readonly Candidate[];
  readonly random: Random;
  /** The dimension asked for, if any. */
  readonly dims?: number;
}

/** The best candidate of each dimension tried, from 0 up, and the one chosen. */
export interface Path {
  readonly candidates: readonly Candidate[];
  readonly chosen: number;
}

export const MOST_DIMENSIONS = 8;
/** The log evidence by which a direction must win. */
const MARGIN = 3;
/** For each row, the gain in log likelihood from removing 2% of the error variance. */
const NEGLIGIBLE_GAIN = 0.01;

export const CONVERGE: Effort = { rounds: TUNE.conv ?? 12, tolerance: TUNE.tol ?? 0.3 };

const byEvidence = (a: Candidate, b: Candidate): number => b.evidence - a.evidence;
const log = (...a: unknown[]) => TUNE.v && console.log(...a);
const show = (c: Candidate) =>
  `${c.evidence.toFixed(1)}${(c.laws[0] as any).varying ? "v" : ""}${(c.laws[0] as any).logarithmic ? "L" : ""}/${c.freedom.toFixed(0)}`;

export function unitCount(dimension: number, rows: number): number {
  return Math.min(
    (TUNE.u0 ?? 4) + (TUNE.u1 ?? 4) * dimension + (rows > 1500 ? 4 : 0),
    Math.max(6, Math.floor(rows / (TUNE.udiv ?? 15))),
  );
}

export async function constantModels(
  problem: Problem,
  choices: readonly Law[][],
  random: Random,
): Promise<Candidate[]> {
  const models: Candidate[] = [];
  for (const laws of choices) {
    const start = freshCandidate(matrix(0, problem.block.x.cols), 0, laws, random);
    models.push(await optimise(problem, start, { rounds: 12, tolerance: 1e-3, settle: 4 }));
  }
  return models;
}

/** Runs all the starts briefly, then the few that are still in reach of the leader. */
async function race(problem: Problem, starts: readonly Candidate[]): Promise<Candidate> {
  let field: Candidate[] = [];
  for (const start of starts)
    field.push(
      await optimise(problem, fitHeads(problem, start), {
        rounds: TUNE.r1 ?? 3,
        tolerance: 1,
        settle: TUNE.settle ?? 2,
      }),
    );
  log("  race", field.map(show).join(" "));
  field.sort(byEvidence);
  const reach = 10 + (TUNE.reach ?? 0.1) * problem.block.x.rows;
  const finalists = field.slice(0, TUNE.keep ?? 2).filter(({ evidence }) => evidence > field[0].evidence - reach);
  if (finalists.length < 2) return field[0];
  field = [];
  for (const finalist of finalists)
    field.push(await optimise(problem, finalist, { rounds: TUNE.r2 ?? 3, tolerance: 1 }));
  log("  final", field.map(show).join(" "));
  return field.sort(byEvidence)[0];
}

/** The constant model whose laws are of the same kinds as the candidate's. */
function constantLike({ constants }: Search, { laws }: Candidate): Candidate {
  const form = (law: Law): string => (law.kind === "continuous" ? `continuous ${law.logarithmic}` : law.kind);
  return constants.find((constant) => constant.laws.every((law, i) => form(law) === form(laws[i]))) ?? constants[0];
}

const hasScale = ({ laws }: Candidate): boolean => laws.some(({ kind }) => kind === "continuous");
const isVarying = ({ laws }: Candidate): boolean => laws.some((law) => law.kind === "continuous" && law.varying);
const rescaled = (candidate: Candidate, varying: boolean): Candidate =>
  withLaws(candidate, withVaryingScale(candidate.laws, varying));

function startsAfter(search: Search, previous: Candidate, spectral: readonly Matrix[]): Candidate[] {
  const { problem, random } = search;
  const dimension = previous.link.dimension + 1;
  const units = unitCount(dimension, problem.block.x.rows);
  const { laws } = constantLike(search, previous);
  const { location, scale } = newDirections(problem, previous);
  const plain = rescaled(previous, false);
  const fresh = dimension > 1 ? spectral.filter(({ rows }) => rows >= dimension) : [];
  const starts = [
    ...fresh.map((directions) => freshCandidate(rowRange(directions, 0, dimension), units, laws, random)),
    ...location.map((direction) => extended(plain, direction, units, random)),
  ];
  if (hasScale(previous)) {
    const varied = rescaled(previous, true);
    const sized = dimension === 1 || isVarying(previous) ? [...scale, ...location.slice(1, 2)] : scale;
    starts.push(...sized.map((direction) => extended(varied, direction, units, random)));
  }
  return starts.length > 0 ? starts : [extended(plain, random.normals(problem.block.x.cols), units, random)];
}

/** Tries the other laws along the candidate's directions. */
async function withBestLaws(search: Search, candidate: Candidate): Promise<Candidate> {
  const { problem } = search;
  let best = candidate;
  const challenge = async (start: Candidate): Promise<void> => {
    let rival = await optimise(problem, start, { rounds: TUNE.rv ?? 3, tolerance: 0.5 });
    log("  rival", show(rival), "vs", show(best));
    if (rival.evidence > best.evidence - 3) rival = await optimise(problem, rival, CONVERGE);
    if (rival.evidence > best.evidence) best = rival;
  };
  for (const other of search.constants.filter((constant) => constant !== constantLike(search, candidate))) {
    await challenge(fitHeads(problem, fitHeads(problem, withLaws(best, other.laws))));
  }
  if (hasScale(best)) await challenge(rescaled(best, !isVarying(best)));
  return best;
}

/** The candidate without its least informative direction, or null if that one clearly matters. */
function withoutWeakest(candidate: Candidate): Candidate | null {
  const { directions } = partsOf(candidate.link);
  const basis = orthonormalise(directions);
  const mixing = multiplyTransposed(directions, basis);
  const { values, vectors } = symmetricEigen(congruence(transpose(mixing), candidate.information));
  const kept = directions.rows - 1;
  if (basis.rows === directions.rows && values[kept] > (TUNE.weak ?? 0.03) * sum(values)) return null;
  if (basis.rows < kept) return null;
  const rotation = rowRange(vectors, 0, kept);
  return {
    ...candidate,
    link: rebased(candidate.link, multiply(rotation, basis), multiplyTransposed(mixing, rotation)),
  };
}

/** Extends `path` until another direction no longer pays, or to the dimension asked for. */
export async function growPath(search: Search, path: Path): Promise<Path> {
  const { problem, dims } = search;
  const { block, task } = problem;
  const most = Math.min(block.x.cols, dims ?? MOST_DIMENSIONS);
  const candidates = path.candidates.slice(0, path.chosen + 1);
  if (path.chosen >= most) return { candidates, chosen: path.chosen };
  const responses = residualsOf(block, candidates[0]);
  const spectral = [...new Set([block.x.cols, reliableAxes(block)])].map((axes) =>
    leadingDirections(block, slicedMatrix(block, responses, axes), Math.min(most, axes)),
  );
  const negligible = NEGLIGIBLE_GAIN * totalWeight(block.x.rows, block.weights);

  let { chosen } = path;
  for (let dimension = chosen + 1; dimension <= most; dimension++) {
    task.begin(`Trying ${dimension} direction${dimension > 1 ? "s" : ""}`);
    const needed = (): number =>
      candidates[chosen].evidence + (dimension > 1 ? Math.max(TUNE.margin ?? MARGIN, negligible) : MARGIN);
    let next = await race(problem, startsAfter(search, candidates[dimension - 1], spectral));
    const isHopeless = dims === undefined && next.evidence < needed() - (TUNE.hope ?? 15) - 0.02 * block.x.rows;
    if (!isHopeless) next = await withBestLaws(search, await optimise(problem, next, CONVERGE));
    log("k", dimension, show(next), "needed", needed().toFixed(1), TUNE.err?.(problem, next));
    candidates.push(next);

    // More directions come with more units, and it may be only those that helped.
    const reduced = dims === undefined && dimension > 1 && next.evidence > needed() ? withoutWeakest(next) : null;
    if (reduced) {
      candidates[dimension - 1] = [candidates[dimension - 1], await optimise(problem, reduced, CONVERGE)].sort(
        byEvidence,
      )[0];
      log("  reduced", show(candidates[dimension - 1]));
      if (candidates[dimension - 1].evidence > needed()) chosen = dimension - 1;
    }
    if (dims !== undefined || next.evidence > needed()) chosen = dimension;
    // Directions that act together may pay only together, so a near miss earns one more try.
    else if (dimension > chosen + 1 || !(next.evidence > needed() - (TUNE.look ?? 0.5) * (block.x.cols + 6))) break;
  }
  return { candidates, chosen };
}
