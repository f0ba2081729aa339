/**
 * Probabilistic concepts: Boolean labels with mean tanh(gain f(x)). An odd function keeps the symmetries that make
 * a family hard, and a Boolean label leaves nothing for a filter of y to use.
 */
import { InputError } from "../../numeric/errors.ts";
import { fromRows, type Matrix, matrix, rowsOf } from "../../numeric/matrix.ts";
import { multiply } from "../../numeric/products.ts";
import { normalQuantile } from "../../numeric/special.ts";
import { orthonormalise } from "../../numeric/subspace.ts";
import { dot } from "../../numeric/vector.ts";
import { requirePositive } from "../checks.ts";
import type { Target } from "../target.ts";
import type { Family } from "./family.ts";
import type { RingFamily } from "./ring-family.ts";

export type Concept<Real extends Target> = Omit<Real, "units" | "labels"> & Target;

export function probabilisticConcept<Real extends Target>(target: Real, gain = 1): Concept<Real> {
  requirePositive("gain", gain);
  if (target.labels === "boolean") throw new InputError("the labels of this target are Boolean already");
  const values = (x: Matrix): Float64Array => target.values(x).map((value) => Math.tanh(gain * value));
  return { ...target, labels: "boolean", units: undefined, values };
}

const POINTS = 2 ** 16;
const POINTS_AT_ONCE = 2 ** 9;
const PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];

/** The digits of `index` in this base, mirrored about the point. */
function radicalInverse(index: number, base: number): number {
  let value = 0;
  for (let rest = index, place = 1 / base; rest > 0; rest = Math.floor(rest / base), place /= base) {
    value += (rest % base) * place;
  }
  return value;
}

/** E[f g] over the span of both targets' directions, on Halton's evenly spread points. */
function spanProduct(f: Target, g: Target): number {
  if (!f.directions || !g.directions) throw new InputError("the family's members must list their directions");
  const basis = orthonormalise(fromRows([...rowsOf(f.directions), ...rowsOf(g.directions)]));
  const { rows } = basis;
  let total = 0;
  for (let start = 1; start <= POINTS; start += POINTS_AT_ONCE) {
    const z = new Float64Array(POINTS_AT_ONCE * rows).map((_, at) =>
      normalQuantile(radicalInverse(start + Math.floor(at / rows), PRIMES[at % rows])),
    );
    const x = multiply(matrix(POINTS_AT_ONCE, rows, z), basis);
    const values = f.values(x);
    total += dot(values, f === g ? values : g.values(x));
  }
  return total / POINTS;
}

/** The Boolean version of a sign or ring family. β and non-zero correlations come from numerical integration. */
export function conceptFamily<Real extends Target>(family: Family<Real>, gain = 1): Family<Concept<Real>> {
  const member = (index: number): Concept<Real> => probabilisticConcept(family.member(index), gain);
  const first = member(0);
  const squaredNorm = spanProduct(first, first);
  const isRing = "overlapBound" in family;
  if (!isRing && !("support" in first)) throw new InputError("conceptFamily takes a sign family or a ring family");
  return {
    columns: family.columns,
    inputs: family.inputs,
    size: family.size,
    squaredNorm,
    member,
    randomMember: (random) => probabilisticConcept(family.randomMember(random), gain),
    get correlationBound() {
      return isRing ? (family as Family as RingFamily).overlapBound * squaredNorm : 0;
    },
    correlation(i, j) {
      const [f, g] = [member(i), member(j)];
      return i === j ? squaredNorm : isRing ? spanProduct(f, g) : 0;
    },
  };
}
