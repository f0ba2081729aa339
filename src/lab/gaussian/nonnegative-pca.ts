import { toActivation } from "../../gaussian/activations.ts";
import { randomUnitRows } from "../../generate/teacher.ts";
import { type Matrix, row, rowRange } from "../../numeric/matrix.ts";
import { apply } from "../../numeric/products.ts";
import { normalDensity } from "../../numeric/special.ts";
import { largestAngleSine } from "../../numeric/subspace.ts";
import { dot } from "../../numeric/vector.ts";
import { publishedMethods } from "../../recover/published/index.ts";
import { networkTarget } from "../../theory/targets/layers.ts";
import { drawSample, type Sample } from "../../theory/targets/target.ts";
import { claim, estimateClaim } from "../framework/claims.ts";
import type { CurvePoint, Findings, Lab } from "../framework/experiment.ts";
import {
  cancellingNetworks,
  missedSpanClaim,
  momentAlong,
  plainPca,
  secondHermite,
  unexplainedShare,
} from "./sampling.ts";

export const methods = { pca: publishedMethods.pca, plainPca };

const OUTPUTS = [1, 1.5, 2];
const FRESH_ROWS = 10_000;

export async function run(lab: Lab<"rows" | "columns", typeof methods>): Promise<Findings> {
  const { parameters, methods, random, task } = lab;
  const { rows, columns } = parameters;
  const activation = toActivation("relu");
  const errors = ({ x, y }: Sample, truth: Matrix): CurvePoint[] =>
    [16, 8, 4, 2, 1].map((part) => {
      const count = Math.floor(rows / part);
      const found = methods.plainPca({ x: rowRange(x, 0, count), y: y.subarray(0, count) }, truth.rows);
      return { x: count, measured: largestAngleSine(found, truth) };
    });

  const weights = randomUnitRows(OUTPUTS.length, columns, random);
  const teacher = networkTarget({ activation, weights, outputs: OUTPUTS });
  const sample = drawSample(teacher, rows, random);
  const first = row(weights, 0);
  const network = await methods.pca({
    z: sample.x,
    y: sample.y,
    weights: null,
    activation,
    width: weights.rows,
    random,
    task,
  });
  const claims = [
    estimateClaim(
      "Along a neuron, M = E[y (x x' - I)] is the sum of a_i (w_i·u)² / sqrt(2π)",
      normalDensity(0) *
        dot(
          OUTPUTS,
          apply(weights, first).map((cosine) => cosine * cosine),
        ),
      momentAlong(sample, first, secondHermite),
    ),
    claim("A network fitted in M's top eigenvectors leaves little of the variance of fresh rows", {
      predicted: 0,
      measured: unexplainedShare(network, activation, drawSample(teacher, FRESH_ROWS, random)),
      relation: "at most",
      tolerance: (20 * columns) / rows,
      basis: "20 d/n, several times the usual sampling error",
    }),
  ];
  const series = [{ label: "non-negative outputs", points: errors(sample, weights) }];

  for (const [label, target] of cancellingNetworks(columns, random)) {
    await task.checkpoint();
    const hard = drawSample(target, rows, random);
    const points = errors(hard, target.directions);
    series.push({ label, points });
    claims.push(
      estimateClaim(
        `In the ${label} the signs cancel, and M is 0 along a neuron`,
        0,
        momentAlong(hard, row(target.units().weights, 0), secondHermite),
      ),
      missedSpanClaim(label, points[points.length - 1].measured ?? Number.NaN),
    );
  }
  return {
    claims,
    curves: [{ title: "The error of PCA", xLabel: "rows", yLabel: "sine of the largest angle", xScale: "log", series }],
  };
}
