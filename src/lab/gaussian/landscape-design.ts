import { toActivation } from "../../gaussian/activations.ts";
import { fromRows, identity, type Matrix, matrix, rowsOf } from "../../numeric/matrix.ts";
import { norm, range } from "../../numeric/vector.ts";
import { publishedMethods } from "../../recover/published/index.ts";
import { minimise } from "../../recover/published/minimise.ts";
import { designedObjective, truncatedObjective } from "../../recover/published/public.ts";
import { forward } from "../../theory/targets/layers.ts";
import { claim, rateClaim } from "../framework/claims.ts";
import type { Claim, CurvePoint, Findings, Lab } from "../framework/experiment.ts";
import { descend, publishedRate, publishedRateClaim, randomStart, STUCK } from "./plain-descent.ts";

export const methods = { descend, designedObjective, truncatedObjective, landscape: publishedMethods.landscape };

type DesignLab = Lab<"width" | "runs", typeof methods>;

/** Within the theorem's range for outputs of 1. */
const PROVED = { mu: 0.01, lambda: 100 };
const RECOVERED = 1e-3;
/** Nothing is proved of the truncated loss, so it is held to a share of starts. */
const TRUNCATED_SHARE = 0.95;
const SAMPLED = { width: 8, rows: 100_000, gap: 0.02 };

/** The largest 1 - |cos| from a coordinate axis to the nearest of these rows. */
function worstGap(rows: Matrix): number {
  const nearest = (axis: number): number => Math.max(0, ...rowsOf(rows).map((row) => Math.abs(row[axis]) / norm(row)));
  return 1 - Math.min(...range(rows.cols).map(nearest));
}

async function sampledClaim({ methods, random, task }: DesignLab): Promise<Claim> {
  const { width, rows, gap } = SAMPLED;
  const activation = toActivation("relu");
  const z = random.normalMatrix(rows, width);
  const y = forward(activation, [{ weights: identity(width) }], new Float64Array(width).fill(1), z);
  const { neurons } = await methods.landscape({ z, y, weights: null, activation, width, random, task });
  return claim(`From ${rows} samples, G finds all of ${width} neurons: the largest 1 - |cos|`, {
    predicted: 0,
    measured: worstGap(
      fromRows(
        neurons.map(({ weights }) => weights),
        width,
      ),
    ),
    relation: "at most",
    tolerance: gap,
    basis: "several times the usual sampling error",
  });
}

export async function run(lab: DesignLab): Promise<Findings> {
  const { parameters, methods, random, task } = lab;
  const { width, runs } = parameters;
  const teacher = { weights: identity(width) };
  const designed = await methods.designedObjective("relu", teacher, PROVED);
  const truncated = await methods.truncatedObjective("relu", teacher);
  const objectives = [
    designed,
    (weights: Matrix) => {
      const { value, gradient } = truncated({ weights });
      return { value, gradient: gradient.weights };
    },
  ].map((objective) => (flat: Float64Array) => {
    const { value, gradient } = objective(matrix(width, width, flat));
    return { value, gradient: fromRows(gradient).data };
  });

  // After each start: how many runs have failed on the plain loss, on G and on the truncated loss.
  const failures = [0, 0, 0];
  const series = ["plain loss", "G", "truncated loss"].map((label) => ({ label, points: [] as CurvePoint[] }));
  const rate = publishedRate(width) ?? Number.NaN;
  for (let run = 1; run <= runs; run++) {
    await task.checkpoint(run / runs);
    const start = randomStart(width, width, random);
    if (!(methods.descend(start) < STUCK)) failures[0]++;
    for (const [i, objective] of objectives.entries()) {
      const { parameters: found } = await minimise(objective, start.data, task);
      if (!(worstGap(matrix(width, width, found)) < RECOVERED)) failures[i + 1]++;
    }
    for (const [i, { points }] of series.entries())
      points.push({ x: run, measured: failures[i], predicted: i === 0 ? run * rate : 0 });
  }
  const solved = (index: number) => ({ successes: runs - failures[index], trials: runs });
  return {
    claims: [
      publishedRateClaim("The plain loss sticks from the published share of starts", rate, failures[0], runs),
      rateClaim("From the same starts, G always finds every neuron", 1, solved(1), "at least"),
      rateClaim("From the same starts, the truncated loss nearly always does", TRUNCATED_SHARE, solved(2), "at least"),
      await sampledClaim(lab),
    ],
    curves: [{ title: "Failures from the same random starts", xLabel: "starts", yLabel: "failures", series }],
    notes: [
      "The designed objectives are minimised by L-BFGS. They find directions up to sign, which a regression then settles.",
    ],
  };
}
