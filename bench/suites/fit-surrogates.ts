/** The default fit as a surrogate of standard simulators, beside a Gaussian process with a length for each input. */
import { writeFileSync } from "node:fs";
import { fit, type NumberPredictions } from "../../dist/index.js";
import { Random } from "../../src/numeric/random.ts";
import { variance } from "../../src/numeric/statistics.ts";
import { share } from "../../test/support/simulate.ts";
import { runsOf, SIMULATORS } from "../../test/support/simulators.ts";
import { FRESH_SEED } from "../fit/links.ts";
import { average, percent, type Xy } from "../fit/reference.ts";
import { type BenchOptions, geometricMean, printTable, runPeer, scratchPath } from "../harness.ts";

export default async function ({ quick }: BenchOptions): Promise<void> {
  const rows: (string | number)[][] = [];
  const all: { ratio: number; box: number; corners: number }[] = [];
  for (const [name, simulator] of Object.entries(SIMULATORS)) {
    for (const runs of [30, 80, 200]) {
      const cases = Array.from({ length: quick ? 1 : 3 }, (_, draw) => {
        const random = new Random(FRESH_SEED + draw, runs);
        return {
          train: runsOf(simulator, runs, "latin", random),
          test: runsOf(simulator, 1000, "box", random),
          corners: runsOf(simulator, 300, "corners", random),
        };
      });
      const path = scratchPath("surrogates.json");
      writeFileSync(path, JSON.stringify(cases));
      const peer = runPeer<number[]>("python", ["bench/peers/surrogates.py", path]);
      const own = [];
      for (const [k, { train, test, corners }] of cases.entries()) {
        const { model } = await fit(train);
        const predict = ({ x }: Xy) => model?.predict(x) as NumberPredictions;
        const coverage = (on: Xy): number => {
          const { lower, upper } = predict(on);
          return share(on.y.map((y, i) => y >= lower[i] && y <= upper[i]));
        };
        const rmse = Math.sqrt(average(predict(test).prediction.map((value, i) => (value - test.y[i]) ** 2)));
        own.push({
          relative: rmse / Math.sqrt(variance(test.y)),
          ratio: rmse / peer[k],
          box: coverage(test),
          corners: coverage(corners),
        });
      }
      all.push(...own);
      const [relative, ratio] = (["relative", "ratio"] as const).map((field) =>
        geometricMean(own.map((one) => one[field])),
      );
      rows.push([
        name,
        runs,
        100 * relative,
        ratio,
        percent(average(own.map(({ box }) => box))),
        percent(average(own.map(({ corners }) => corners))),
      ]);
    }
  }
  const total = [
    "All",
    "",
    "",
    geometricMean(all.map(({ ratio }) => ratio)),
    percent(average(all.map(({ box }) => box))),
    percent(average(all.map(({ corners }) => corners))),
  ];
  printTable(
    "Surrogates",
    [
      "Simulator",
      "Runs",
      "RMSE, % of the deviation",
      "Over the Gaussian process's",
      "90% intervals cover: the box",
      "Its corners",
    ],
    [...rows, total],
  );
}
