/**
 * Where σ(z) = σ(-z) + c z, as for ReLU, turning a neuron round changes only the linear term. The search therefore
 * carries a free one, and here finds the turns t in {0, 1}^m that cancel it: v + c Σ t_i a_i w_i = 0.
 */
import { row } from "../../numeric/matrix.ts";
import { addScaled, dot, norm, orderOf, range, scale } from "../../numeric/vector.ts";
import { copyNetwork, type Network, weightsOf, withLinear } from "../objective/network.ts";

/** Turns that the linear term does not determine are tried in every combination, up to this many. */
const MOST_FREE = 20;

/** Least squares over the box [0, 1]^m, by coordinate descent. */
function relaxedTurns(terms: readonly Float64Array[], target: Float64Array): number[] {
  const turns = terms.map(() => 0.5);
  const rest = terms.reduce((total, term) => addScaled(total, term, -0.5), target.slice());
  for (let sweep = 0; sweep < 500; sweep++) {
    terms.forEach((term, i) => {
      const turn = Math.max(0, Math.min(1, turns[i] + (dot(term, rest) / dot(term, term) || 0)));
      addScaled(rest, term, turns[i] - turn);
      turns[i] = turn;
    });
  }
  return turns;
}

/** Gram-Schmidt, taking next the term that adds most, for as long as one adds enough to fix its turn. */
function pivotedAxes(terms: readonly Float64Array[]): { pivots: number[]; axes: Float64Array[] } {
  const rests = terms.map((term) => term.slice());
  const largest = Math.max(...rests.map(norm));
  const [pivots, axes]: [number[], Float64Array[]] = [[], []];
  while (pivots.length < terms.length) {
    const [pivot] = orderOf(rests.map((rest) => -norm(rest)));
    // A weak term is better left free, but not at any price in combinations.
    if (!(norm(rests[pivot]) > (terms.length - pivots.length > 12 ? 1e-6 : 0.05) * largest)) break;
    const axis = scale(rests[pivot].slice(), 1 / norm(rests[pivot]));
    for (const rest of rests) addScaled(rest, axis, -dot(axis, rest));
    pivots.push(pivot);
    axes.push(axis);
  }
  return { pivots, axes };
}

/** The turns whose terms sum most nearly to `target`, and the squared miss of the best and of the next best. */
function chooseTurns(terms: readonly Float64Array[], target: Float64Array): { turns: number[]; misses: number[] } {
  const { pivots, axes } = pivotedAxes(terms);
  const turns = terms.map(() => 0);
  let free = range(terms.length).filter((i) => !pivots.includes(i));
  const rest = target.slice();
  if (free.length > MOST_FREE) {
    const relaxed = relaxedTurns(terms, target);
    const confidence = relaxed.map((turn, i) => Math.abs(turn - 0.5) * norm(terms[i]));
    free.sort((i, j) => confidence[i] - confidence[j]);
    for (const i of free.slice(MOST_FREE)) {
      turns[i] = Math.round(relaxed[i]);
      addScaled(rest, terms[i], -turns[i]);
    }
    free = free.slice(0, MOST_FREE);
  }
  const along = terms.map((term) => Float64Array.from(axes, (axis) => dot(axis, term)));
  const coordinates = Float64Array.from(axes, (axis) => dot(axis, rest));
  const left = new Float64Array(axes.length);
  let best = { turns: turns.slice(), misses: [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY] };
  for (let code = 1; ; code++) {
    // The pivots' terms are triangular on the axes, so their turns round one at a time, from the last.
    left.set(coordinates);
    let miss = 0;
    for (let k = axes.length - 1; k >= 0 && miss < best.misses[1]; k--) {
      const term = along[pivots[k]];
      turns[pivots[k]] = Number(left[k] > term[k] / 2);
      if (turns[pivots[k]]) addScaled(left, term, -1);
      miss += left[k] ** 2;
    }
    if (miss < best.misses[1]) {
      const whole = norm(terms.reduce((total, term, i) => addScaled(total, term, -turns[i]), target.slice())) ** 2;
      const misses = [...best.misses, whole].sort((a, b) => a - b).slice(0, 2);
      best = { turns: whole < best.misses[0] ? turns.slice() : best.turns, misses };
    }
    if (code === 2 ** free.length) return best;
    // A Gray code changes one free turn at a time.
    const changed = free[31 - Math.clz32(code & -code)];
    turns[changed] = 1 - turns[changed];
    addScaled(coordinates, along[changed], turns[changed] ? -1 : 1);
  }
}

export interface Orientation {
  /** The same function as before, with as little linear term as turning can leave. */
  readonly turned: Network;
  /** The same without that linear term. */
  readonly plain: Network;
  /** True if other turns cancel the linear term about as well. */
  readonly isAmbiguous: boolean;
}

export function orient(network: Network): Orientation {
  const { symmetry } = network.activation;
  const slope = symmetry?.parity === 1 ? symmetry.slope : 0;
  const turned = copyNetwork(network);
  if (slope === 0) return { turned, plain: withLinear(turned, false), isAmbiguous: false };
  const terms = weightsOf(network).map((weights, i) => scale(weights.slice(), slope * network.outputs[i]));
  const { turns, misses } = chooseTurns(terms, scale(network.affine.slice(0, -1), -1));
  turns.forEach((turn, i) => {
    if (!turn) return;
    addScaled(turned.affine, row(turned.inner, i), slope * turned.outputs[i]);
    scale(row(turned.inner, i), -1);
  });
  return { turned, plain: withLinear(turned, false), isAmbiguous: misses[1] < 2 * misses[0] + 1e-16 };
}
