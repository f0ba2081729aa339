/**
 * The networks r_k of Diakonikolas, Kane, Kontonis and Zarifis (2020): 2k units evenly spaced round a circle, with
 * alternating signs. Turning the plane by π/k negates r_k, so every moment of degree below k vanishes, and copies
 * in random planes are nearly orthogonal.
 */

import { type Activation, type ActivationLike, toActivation } from "../../gaussian/activations.ts";
import { finiteMatrix, type Rows, requireOptions, requireRandom } from "../../gaussian/inputs.ts";
import { symmetricEigen } from "../../numeric/eigen.ts";
import { InputError, requireInteger } from "../../numeric/errors.ts";
import { fromRows, type Matrix } from "../../numeric/matrix.ts";
import { multiplyTransposed } from "../../numeric/products.ts";
import { DEFAULT_SEED, Random } from "../../numeric/random.ts";
import { orthonormalise } from "../../numeric/subspace.ts";
import { range } from "../../numeric/vector.ts";
import { unitsProduct } from "../targets/kernel-products.ts";
import { embed, type NetworkTarget } from "../targets/layers.ts";
import type { Units } from "../targets/target.ts";
import { type Family, requireMember } from "./family.ts";
import { energies, refuseZero, vanishes, walkSeries } from "./spectrum.ts";

const HIGHEST_RING_ORDER = 32;
const MOST_MEMBERS = 2000;

export type RingTarget = NetworkTarget & { readonly directions: Matrix };

function ringUnits(activation: Activation, order: number): Units {
  refuseZero("ring family", activation, requireInteger("order", order, 1, HIGHEST_RING_ORDER));
  const angles = range(2 * order).map((j) => (Math.PI * j) / order);
  const weights = fromRows(angles.map((angle) => [Math.cos(angle), Math.sin(angle)]));
  return { activation, weights, outputs: Float64Array.from(angles, (_, j) => (-1) ** j) };
}

/** E[r_k²] for k = order; exactly 0 if the network vanishes. */
export function ringSquaredNorm(activation: ActivationLike, order: number): number {
  const sigma = toActivation(activation);
  if (vanishes(sigma, requireInteger("order", order, 1, HIGHEST_RING_ORDER))) return 0;
  // The series converges slowly for a kink, and the kernel's sum cancels for a smooth activation.
  if (sigma.kinks.length > 0) return unitsProduct(ringUnits(sigma, order), ringUnits(sigma, order));
  // The walk is the distance from the start of a random walk round the 2k units.
  const upward = (distance: number): number => (distance === 0 ? 1 : distance === order ? 0 : 0.5);
  return 4 * order ** 2 * walkSeries(energies(sigma, order), order, upward);
}

export function randomPlane(columns: number, random: Random): Matrix {
  return orthonormalise(random.normalMatrix(2, requireInteger("columns", columns, 2)));
}

/** The largest cosine between directions of two subspaces, each given by orthonormal rows. */
export function overlap(first: Matrix, second: Matrix): number {
  const cosines = multiplyTransposed(first, second);
  return Math.sqrt(symmetricEigen(multiplyTransposed(cosines, cosines)).values[0]);
}

interface RingOptions {
  readonly order: number;
  /** Default: relu. */
  readonly activation?: ActivationLike;
}

/** r_k in the plane that two rows span. They are made orthonormal first. */
export function ringNetwork(options: RingOptions & { plane: Rows }): RingTarget {
  const { plane, order, activation = "relu" } = requireOptions(options);
  const directions = orthonormalise(finiteMatrix("plane", plane));
  if (directions.rows !== 2) throw new InputError(`a plane needs two independent rows, got ${directions.rows}`);
  return embed(ringUnits(toActivation(activation), order), directions);
}

export interface RingFamily extends Family<RingTarget> {
  /** The largest overlap of two members' planes, to the power k. It bounds γ/β for any odd function of r_k, too. */
  readonly overlapBound: number;
}

/** r_k in `size` random planes. The bounds take size² steps, and are found when first read. */
export function ringFamily(options: RingOptions & { columns: number; size: number; seed?: number }): RingFamily {
  const { columns, order, size, activation = "relu", seed = DEFAULT_SEED } = requireOptions(options);
  const units = ringUnits(toActivation(activation), order);
  const random = new Random(requireInteger("seed", seed, 0));
  const members = range(requireInteger("size", size, 2, MOST_MEMBERS)).map(() =>
    embed(units, randomPlane(columns, random)),
  );
  const member = (index: number): RingTarget => members[requireMember(index, size)];
  const squaredNorm = ringSquaredNorm(units.activation, order);
  const correlation = (first: number, second: number): number =>
    member(first) === member(second) ? squaredNorm : unitsProduct(member(first).units(), member(second).units());
  const largestOverPairs = (measure: (first: number, second: number) => number): number =>
    Math.max(...range(size).map((i) => Math.max(0, ...range(i).map((j) => Math.abs(measure(i, j))))));
  let correlationBound: number | undefined;
  let largestOverlap: number | undefined;
  return {
    columns,
    inputs: "gaussian",
    size,
    squaredNorm,
    member,
    correlation,
    randomMember: (stream) => members[requireRandom(stream).integer(size)],
    get correlationBound() {
      correlationBound ??= largestOverPairs(correlation);
      return correlationBound;
    },
    get overlapBound() {
      largestOverlap ??= largestOverPairs((i, j) => overlap(members[i].directions, members[j].directions));
      return largestOverlap ** order;
    },
  };
}
