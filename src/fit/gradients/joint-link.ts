/** The link along given directions, from values and gradients. Its units are fixed, so its weights are a regression's. */

import { normalLaw } from "../../families/continuous.ts";
import { linkOf } from "../../model/link.ts";
import { cholesky, choleskySolve } from "../../numeric/cholesky.ts";
import { mapInPlace } from "../../numeric/elementwise.ts";
import { column, fromRows, identity, type Matrix, matrix, rowsOf, sideBySide } from "../../numeric/matrix.ts";
import { log } from "../../numeric/portable.ts";
import { multiplyTransposed } from "../../numeric/products.ts";
import { Random } from "../../numeric/random.ts";
import { variance } from "../../numeric/statistics.ts";
import { normalise, range, scale, sum, times } from "../../numeric/vector.ts";
import { type Block, weightsOf } from "../../table/encode/block.ts";
import type { Design } from "../objective/design.ts";
import type { Fit } from "../objective/posterior.ts";
import { freshCandidate } from "../search/moves.ts";
import { jointRidge } from "./joint-ridge.ts";
import { featureSlopes, knownSlopes } from "./slopes.ts";

const UNITS_PER_DIRECTION = 24;
/** The typical slopes of the units that are tried, for each deviation of a coordinate. */
const STEEPNESSES = [0.4, 1.2];

const withOnes = (z: Matrix): Matrix => sideBySide([z, matrix(z.rows, 1, new Float64Array(z.rows).fill(1))]);

/** The derivatives in the design's coordinates that come nearest to these gradients. */
function slopesAlong({ axes }: Design, gradients: Matrix): Matrix {
  const factor = cholesky(multiplyTransposed(axes, axes)) as Matrix;
  return fromRows(
    rowsOf(multiplyTransposed(gradients, axes)).map((own) => choleskySolve(factor, own)),
    axes.rows,
  );
}

/** `rows` are those of the standardised rows that have `gradients`. */
export function jointLink(design: Design, rows: Block, gradients: Matrix, seed: number): Fit {
  const { x: z, y } = design.block;
  const weights = weightsOf(design.block);
  const law = normalLaw(y.data, weights);
  const along = slopesAlong(design, gradients);
  const slopes = knownSlopes(along);
  const slopeWeights = weightsOf(rows);
  const sloped = multiplyTransposed(rows.x, design.axes);
  // Units are steepest along the coordinates whose derivatives vary most.
  const bends = normalise(
    Float64Array.from(range(z.cols), (l) => Math.sqrt(Math.sqrt(variance(column(along, l)))) || 1e-9),
  );
  const random = new Random(seed);
  const trials = STEEPNESSES.map((steepness) => {
    const hidden = fromRows(
      range(UNITS_PER_DIRECTION * z.cols).map(() => [
        ...scale(times(random.normals(z.cols), bends), steepness),
        (0.5 + steepness) * random.normal(),
      ]),
      z.cols + 1,
    );
    const featuresOf = (at: Matrix): Matrix => {
      const units = multiplyTransposed(withOnes(at), hidden);
      mapInPlace("mapTanh", units.data);
      return sideBySide([units, withOnes(at)]);
    };
    const ridge = jointRidge(
      { features: featuresOf(z), targets: y.data.map((value) => (value - law.shift) / law.unit), weights },
      {
        features: featureSlopes(
          featuresOf,
          sloped,
          slopes,
          bends.map(() => 1),
        ),
        targets: Float64Array.from(slopes, ({ value }) => value / law.unit),
        weights: Float64Array.from(slopes, ({ run }) => slopeWeights[run]),
      },
      [hidden.rows, z.cols + 1],
    );
    return { hidden, ...ridge };
  });
  const { hidden, coefficients, noise, freedom } = trials.reduce((a, b) => (b.cost < a.cost ? b : a));
  const directions = identity(z.cols);
  const candidate = {
    ...freshCandidate(directions, [{ ...law, logScale: log(noise) / 2 }]),
    link: linkOf({ directions, hidden, output: fromRows([coefficients]) }),
    // The derivatives pay for many of the parameters, so the values are never all spent.
    freedom: Math.min(freedom, sum(weights) / 2),
  };
  return { design, candidate, coverage: 1 };
}
