import { requireMethods, requireRandom } from "../../gaussian/inputs.ts";
import { InputError, requireInteger } from "../../numeric/errors.ts";
import { type Matrix, matrix } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import { range } from "../../numeric/vector.ts";
import type { InputLaw, Target } from "../targets/target.ts";

/** Targets of one norm that are orthogonal, or nearly so. */
export interface Family<Member extends Target = Target> extends InputLaw {
  readonly size: number;
  /** β = E[f²], the same for every member. */
  readonly squaredNorm: number;
  /** γ: no two members have |E[f g]| above this. */
  readonly correlationBound: number;
  /** Members are numbered from 0. */
  member(index: number): Member;
  /** Uniform, even if there are too many members to number. */
  randomMember(random: Random): Member;
  /** E[f g] for two members. */
  correlation(first: number, second: number): number;
  /** E[q f] for every member at once, from the values of q on `cubeGrid`, where there is a fast way. */
  cubeCorrelations?(values: Float64Array): Float64Array;
}

/** A target that depends on a set of columns, counted from 0. */
export interface SubsetTarget extends Target {
  readonly support: readonly number[];
  readonly directions: Matrix;
}

export function requireFamily(family: Family): void {
  requireMethods("the family", family, ["member"], "one from parityFamily, signFamily or ringFamily");
}

export function requireMember(index: number, size: number): number {
  return requireInteger("the member's index", index, 0, Math.min(size - 1, Number.MAX_SAFE_INTEGER));
}

export function binomial(n: number, k: number): number {
  if (k > n) return 0;
  let value = 1;
  for (let i = 1; i <= Math.min(k, n - k); i++) value = Math.round((value * (n + 1 - i)) / i);
  return value;
}

/** The subsets of one size are numbered by their largest element, then their next largest, and so on. */
function subsetAt(index: number, order: number): number[] {
  const subset: number[] = [];
  let rest = index;
  for (let size = order; size > 0; size--) {
    let element = size - 1;
    while (binomial(element + 1, size) <= rest) element++;
    rest -= binomial(element, size);
    subset.unshift(element);
  }
  return subset;
}

export function randomSubset(columns: number, order: number, random: Random): number[] {
  return random
    .shuffle(range(columns))
    .slice(0, order)
    .sort((a, b) => a - b);
}

/** The coordinate axes of `support`, which must be distinct columns. */
export function axes(columns: number, support: readonly number[]): Matrix {
  if (new Set(support).size < support.length) throw new InputError(`the support ${support} repeats a column`);
  const result = matrix(support.length, requireInteger("columns", columns, 1));
  support.forEach((j, i) => {
    result.data[i * columns + requireInteger("a column of the support", j, 0, columns - 1)] = 1;
  });
  return result;
}

/** The part that all exactly orthogonal families share. */
export function orthogonal(size: number, squaredNorm: number) {
  const correlation = (first: number, second: number): number =>
    requireMember(first, size) === requireMember(second, size) ? squaredNorm : 0;
  return { size, squaredNorm, correlationBound: 0, correlation };
}

/** One orthogonal member for each set of `order` columns. */
export function subsetFamily<Member extends Target>(
  law: InputLaw,
  order: number,
  squaredNorm: number,
  build: (support: readonly number[]) => Member,
): Family<Member> {
  const size = binomial(requireInteger("columns", law.columns, 1), requireInteger("order", order, 1, law.columns));
  return {
    ...law,
    ...orthogonal(size, squaredNorm),
    member: (index) => build(subsetAt(requireMember(index, size), order)),
    randomMember: (random) => build(randomSubset(law.columns, order, requireRandom(random))),
  };
}
