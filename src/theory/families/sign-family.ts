/**
 * The networks g_S(x) = Σ_w (Π_i w_i) σ(w · x_S / √k), over the 2^k sign vectors w, of Goel, Gollakota, Jin,
 * Karmalkar and Klivans (2020). Changing the sign of a column of S negates g_S, so they are orthogonal.
 */

import { type Activation, type ActivationLike, toActivation } from "../../gaussian/activations.ts";
import { requireArray, requireOptions } from "../../gaussian/inputs.ts";
import { gaussianMean } from "../../gaussian/quadrature.ts";
import { requireInteger } from "../../numeric/errors.ts";
import { matrix, rowRange, rowsOf } from "../../numeric/matrix.ts";
import { sum } from "../../numeric/vector.ts";
import { cubeGrid } from "../targets/grid.ts";
import { embed, type NetworkTarget } from "../targets/layers.ts";
import type { Units } from "../targets/target.ts";
import { axes, type Family, type SubsetTarget, subsetFamily } from "./family.ts";
import { energies, refuseZero, vanishes, walkSeries } from "./spectrum.ts";

const HIGHEST_SIGN_ORDER = 16;

function signUnits(activation: Activation, order: number): Units {
  refuseZero("sign family", activation, requireInteger("order", order, 1, HIGHEST_SIGN_ORDER));
  // The units w and -w of a symmetric activation differ by an affine term, which the sum removes from order 3 on.
  const copies = activation.symmetry && order >= 3 ? 2 : 1;
  const signs = rowRange(cubeGrid(order).x, 0, 2 ** order / copies);
  const scaled = signs.data.map((sign) => sign / Math.sqrt(order));
  const outputs = Float64Array.from(rowsOf(signs), (w) => w.reduce((product, sign) => product * sign, copies));
  return { activation, weights: matrix(signs.rows, order, scaled), outputs };
}

/** E[g_S²] for |S| = order, to a relative error of 1e-10; exactly 0 if the network vanishes. */
export function signSquaredNorm(activation: ActivationLike, order: number): number {
  const sigma = toActivation(activation);
  if (vanishes(sigma, requireInteger("order", order, 1, HIGHEST_SIGN_ORDER))) return 0;
  const squares = energies(sigma, order);
  // The walk counts the switches that are on, of `order` switches toggled at random.
  const series = walkSeries(squares, order, (on) => 1 - on / order);
  if (sigma.kinks.length === 0) return 4 ** order * series;
  // A kink leaves energy past the last degree. The walk has mixed by then, and ends all on with chance 2^(1 - k).
  const kinks = sigma.kinks.flatMap((kink) => [kink, -kink]);
  const kept = gaussianMean((t) => (sigma.value(t) + (-1) ** order * sigma.value(-t)) ** 2 / 4, { kinks });
  const tail = kept - sum(squares.filter((_, n) => (n - order) % 2 === 0));
  return 4 ** order * (series + 2 ** (1 - order) * tail);
}

function place(units: Units, columns: number, support: readonly number[]): SubsetTarget & NetworkTarget {
  return { ...embed(units, axes(columns, support)), support: [...support] };
}

interface SignOptions {
  readonly columns: number;
  /** Default: relu. */
  readonly activation?: ActivationLike;
}

export function signNetwork(options: SignOptions & { readonly support: readonly number[] }) {
  const { columns, support, activation = "relu" } = requireOptions(options);
  return place(signUnits(toActivation(activation), requireArray("support", support).length), columns, support);
}

/** g_S for every set S of `order` columns. */
export function signFamily(options: SignOptions & { readonly order: number }): Family<SubsetTarget & NetworkTarget> {
  const { columns, order, activation = "relu" } = requireOptions(options);
  const units = signUnits(toActivation(activation), order);
  const squaredNorm = signSquaredNorm(units.activation, order);
  return subsetFamily({ columns, inputs: "gaussian" }, order, squaredNorm, (support) => place(units, columns, support));
}
