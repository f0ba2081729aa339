/**
 * Probabilistic concepts: Boolean labels with mean tanh(gain f(x)). An odd function keeps the symmetries that make
 * a family hard, and a Boolean label leaves nothing for a filter of y to use.
 */

import { haltonNormals } from "../../gaussian/halton.ts";
import { InputError } from "../../numeric/errors.ts";
import { fromRows, type Matrix, rowsOf } from "../../numeric/matrix.ts";
import { multiply } from "../../numeric/products.ts";
import { requirePositive } from "../../numeric/ranges.ts";
import { orthonormalise } from "../../numeric/subspace.ts";
import { dot } from "../../numeric/vector.ts";
import { requireTarget, type Target } from "../targets/target.ts";
import { type Family, requireFamily } from "./family.ts";
import type { RingFamily } from "./ring-family.ts";

export type Concept<Real extends Target> = Omit<Real, "units" | "labels"> & Target;

export function probabilisticConcept<Real extends Target>(target: Real, gain = 1): Concept<Real> {
  requireTarget(target);
  requirePositive("gain", gain);
  if (target.labels === "boolean") throw new InputError("the labels of this target are Boolean already");
  const values = (x: Matrix): Float64Array => target.values(x).map((value) => Math.tanh(gain * value));
  return { ...target, labels: "boolean", units: undefined, values };
}

const POINTS = 2 ** 16;
const POINTS_AT_ONCE = 2 ** 9;

/** E[f g] over the span of both targets' directions, on Halton's evenly spread points. */
function spanProduct(f: Target, g: Target): number {
  if (!f.directions || !g.directions) throw new InputError("the family's members must list their directions");
  const basis = orthonormalise(fromRows([...rowsOf(f.directions), ...rowsOf(g.directions)]));
  let total = 0;
  for (let done = 0; done < POINTS; done += POINTS_AT_ONCE) {
    const x = multiply(haltonNormals(POINTS_AT_ONCE, basis.rows, done), basis);
    const values = f.values(x);
    total += dot(values, f === g ? values : g.values(x));
  }
  return total / POINTS;
}

/** The Boolean version of a sign or ring family. β and non-zero correlations come from numerical integration. */
export function conceptFamily<Real extends Target>(family: Family<Real>, gain = 1): Family<Concept<Real>> {
  requireFamily(family);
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
