/** Fits to a few runs with gradients, beside fits to their values alone and beside SMT's GEKPLS. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type FitResult, fit } from "../../dist/index.js";
import { Random } from "../../src/numeric/random.ts";
import { dot, range } from "../../src/numeric/vector.ts";
import { errorBetween } from "../../test/support/simulate.ts";
import { relativeError, runsOf, SIMULATORS, withGradients } from "../../test/support/simulators.ts";
import { printTable, runPeer, timed } from "../harness.ts";
import { FRESH_SEED } from "./links.ts";
import { average } from "./reference.ts";

const OPTIONS = { target: "y", gradients: "d_" };
const UNSEEN = 500;

const predicted = ({ model }: FitResult, x: number[][]): number[] => model?.predict(x).prediction as number[];

async function wideRidge(draws: number): Promise<void> {
  const rows: number[][] = [];
  for (const draw of range(draws)) {
    const random = new Random(FRESH_SEED + draw);
    const points = (count: number): number[][] => range(count).map(() => [...random.normals(40)]);
    const truth = points(2).map((own) => own.map((weight) => weight / Math.sqrt(40)));
    const run = (x: readonly number[]): number => Math.sin(dot(truth[0], x)) + 0.5 * dot(truth[1], x) ** 2;
    const result = await fit(withGradients(points(30), run), OPTIONS);
    const unseen = points(UNSEEN);
    const r2 = 1 - relativeError(predicted(result, unseen), unseen.map(run)) ** 2;
    rows.push([draw + 1, result.dimension, errorBetween(result.directions, truth), r2]);
  }
  printTable("Two directions of 40 inputs, from 30 runs", ["Draw", "Dimension", "Subspace error", "R²"], rows);
}

function gekpls(cases: readonly object[]): number[][][] {
  const folder = mkdtempSync(join(tmpdir(), "fewdim-"));
  try {
    writeFileSync(join(folder, "cases.json"), JSON.stringify(cases));
    return runPeer("python", ["bench/peers/gekpls.py", join(folder, "cases.json")]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function gradientFits(draws: number): Promise<void> {
  await wideRidge(draws);
  const rows: (string | number)[][] = [];
  for (const [name, simulator] of Object.entries(SIMULATORS)) {
    const { ranges, run } = simulator;
    const unseen = runsOf(simulator, UNSEEN, "box", new Random(FRESH_SEED));
    for (const count of [15, 30]) {
      const scores: number[][] = [];
      for (const draw of range(draws)) {
        const { x, y } = runsOf(simulator, count, "latin", new Random(FRESH_SEED + 1 + draw));
        const table = withGradients(x, run);
        const gradients = table.map((record) => ranges.map((_, j) => record[`d_x${j}`]));
        const joint = await timed(() => fit(table, OPTIONS));
        const plain = await timed(() => fit({ x, y }));
        const [peers] = gekpls([{ ranges, x, y, gradients, unseen: unseen.x }]);
        scores.push([
          ...[joint, plain].map(({ value }) => relativeError(predicted(value, unseen.x), unseen.y)),
          Math.min(...peers.map((own) => relativeError(own, unseen.y))),
          joint.seconds / plain.seconds,
        ]);
      }
      rows.push([name, count, ...scores[0].map((_, k) => average(scores.map((own) => own[k])))]);
    }
  }
  const heads = ["Function", "Runs", "With gradients", "Values alone", "Best GEKPLS", "Time, over the values' alone"];
  printTable("RMSE over the response's deviation", heads, rows);
}
