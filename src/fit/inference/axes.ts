/** A subspace has no axes of its own. These are uncorrelated, and so are the prediction's slopes along them. */

import { conditionalMeans, type SavedLaw, splitHeads } from "../../families/law.ts";
import { evaluateLink, type Link, partsOf } from "../../model/link.ts";
import { congruence } from "../../numeric/congruence.ts";
import { symmetricEigen } from "../../numeric/eigen.ts";
import {
  copyOf,
  fromRows,
  identity,
  type Matrix,
  rowRange,
  rowsOf,
  selectRows,
  transpose,
} from "../../numeric/matrix.ts";
import { multiply, multiplyTransposed } from "../../numeric/products.ts";
import { Random } from "../../numeric/random.ts";
import { orthonormalise } from "../../numeric/subspace.ts";
import { addScaled, norm, range, scale } from "../../numeric/vector.ts";
import type { Fit } from "../objective/posterior.ts";
import { rebased } from "../search/moves.ts";
import { byContribution, spreadOf } from "./contributions.ts";

export interface Axes {
  /** Orthonormal in the design's coordinates, strongest first. */
  readonly directions: Matrix;
  /** What each adds to the fitted mean's variance, given those before it. They sum to 1. */
  readonly shares: readonly number[];
  readonly areArbitrary: boolean;
}

const MOST_ROWS = 1500;
const STEP = 1e-3;

/** The conditional means at rows of coordinates, for a link whose directions are the identity. */
function meansAt(link: Link, laws: readonly SavedLaw[], z: Matrix): Matrix[] {
  return splitHeads(laws, evaluateLink(link, z).heads).map((heads, i) => conditionalMeans(laws[i], heads));
}

/** The link as a function of coordinates along these orthonormal directions, and rows of those coordinates. */
function along({ design, candidate }: Fit, directions: Matrix): { link: Link; z: Matrix; mixing: Matrix } {
  const mixing = multiplyTransposed(partsOf(candidate.link).directions, directions);
  const { x } = design.block;
  return {
    mixing,
    link: rebased(candidate.link, identity(directions.rows), mixing),
    z: multiplyTransposed(rowRange(x, 0, Math.min(x.rows, MOST_ROWS)), directions),
  };
}

export function principalDirections(fit: Fit, laws: readonly SavedLaw[]): Axes {
  const { directions } = partsOf(fit.candidate.link);
  const { rows: dimension, cols } = directions;
  // If a direction has shrunk to nothing, as when more were asked for than exist, any other completes the basis.
  const basis = rowRange(
    orthonormalise(fromRows([...rowsOf(directions), ...rowsOf(new Random().normalMatrix(dimension, cols))], cols)),
    0,
    dimension,
  );
  if (dimension < 2) return { directions: basis, shares: range(dimension).map(() => 1), areArbitrary: false };
  const { link, z, mixing } = along(fit, basis);
  const here = meansAt(link, laws, z);
  const slopes = fromRows(
    range(dimension).map((l) => {
      const moved = copyOf(z);
      for (let i = 0; i < z.rows; i++) moved.data[i * dimension + l] += STEP;
      return meansAt(link, laws, moved).flatMap((means, r) => [
        ...scale(addScaled(means.data, here[r].data, -1), 1 / Math.sqrt(spreadOf(here[r]))),
      ]);
    }),
  );
  const strength = multiplyTransposed(slopes, slopes);
  // A little of the information orders directions that act on the spread alone.
  const information = congruence(transpose(mixing), fit.candidate.information);
  addScaled(strength.data, information.data, (0.01 * norm(strength.data) + 1e-300) / (norm(information.data) || 1));
  const { values, vectors } = symmetricEigen(strength);
  const closeness = 1 - Math.max(0.15, Math.min(0.5, 6 / Math.sqrt(z.rows)));
  const { order, shares } = byContribution(multiplyTransposed(z, vectors), here);
  return {
    directions: multiply(selectRows(vectors, order), basis),
    shares,
    areArbitrary: values.some((value, l) => l > 0 && value > closeness * values[l - 1]),
  };
}
