/** The default fit's time on one thread, beside R's ppr here and MAVE's recorded times scaled to this machine. */
import { rmSync, writeFileSync } from "node:fs";
import { fit } from "../../dist/index.js";
import { errorBetween, type Simulation, simulate } from "../../test/support/simulate.ts";
import { FRESH_SEED } from "../fit/links.ts";
import { average, type Case, dataPath, readXy, syntheticCases } from "../fit/reference.ts";
import { type BenchOptions, geometricMean, printTable, runPeer, scratchPath, timed } from "../harness.ts";

const ppr = (args: string[]) =>
  runPeer<{ seconds: number; directions: number[][] }[]>("Rscript", ["bench/peers/ppr.R", ...args]);
const relu = (t: number): number => Math.max(0, t);

const LARGE: Record<string, Simulation & { directions: number }> = {
  "5 ReLU units": {
    directions: 5,
    response: (z, random) => z.reduce((total, t, j) => total + (-1) ** j * relu(t), 0.1 * random.normal()),
  },
  "cos(2a) - cos(b)": {
    directions: 2,
    response: ([a, b], random) => Math.cos(2 * a) - Math.cos(b) + 0.5 * random.normal(),
  },
};

async function besideMave(title: string, cases: readonly Case[], scale: number, quick: boolean): Promise<void> {
  const rows: [string, number, number, number][] = [];
  for (const { name, files, peers } of cases) {
    const seconds: number[] = [];
    for (const { file } of files) {
      const data = readXy("synthetic", file);
      seconds.push((await timed(() => fit(data, { quick }), quick ? 2 : 1)).seconds);
    }
    rows.push([
      name,
      average(seconds),
      scale * peers.meanOPG.seconds,
      (scale * peers.meanOPG.seconds) / average(seconds),
    ]);
  }
  const means = ([1, 2, 3] as const).map((j) => geometricMean(rows.map((row) => row[j])));
  printTable(
    title,
    ["Case", "fewdim (s)", "meanOPG, scaled (s)", "Times faster"],
    [...rows, ["Geometric mean", ...means]],
  );
}

export default async function ({ quick }: BenchOptions): Promise<void> {
  const cases = syntheticCases().filter(({ files }) => files.length > 0);
  const larger = cases.filter(({ n }) => n >= 2000);
  const here = ppr(larger.flatMap(({ files, k }) => [dataPath("synthetic", files[0].file), String(k)]));
  const scale = geometricMean(larger.map(({ peers }, i) => here[i].seconds / peers.ppr.seconds));
  console.log(`\nppr takes ${scale.toFixed(3)} of its recorded time here; MAVE's recorded times are scaled by that.`);
  await besideMave(
    "`quick`, up to 500 rows",
    cases.filter(({ n }) => n <= 500),
    scale,
    true,
  );
  await besideMave("`quick`, 2000 to 5000 rows", larger, scale, true);
  await besideMave("Default fit, 2000 to 5000 rows", larger, scale, false);

  const rows: (string | number)[][] = [];
  for (const [name, link] of Object.entries(LARGE)) {
    const { x, y, data, truth } = simulate({ ...link, rows: quick ? 3000 : 20_000, columns: 100, seed: FRESH_SEED });
    const path = scratchPath("ppr.csv");
    writeFileSync(path, [[...x[0].map((_, j) => `x${j}`), "y"], ...x.map((row, i) => [...row, y[i]])].join("\n"));
    const [peer] = ppr([path, String(link.directions)]);
    rmSync(path);
    const { value, seconds } = await timed(() => fit(data, { quick: true }), 2);
    rows.push([
      name,
      value.dimension,
      seconds,
      peer.seconds,
      peer.seconds / seconds,
      errorBetween(value.directions, truth),
      errorBetween(peer.directions, truth),
    ]);
  }
  printTable(
    "`quick` choosing k, 20000 x 100, beside ppr told k",
    ["Link", "k found", "fewdim (s)", "ppr (s)", "Times faster", "Error", "ppr's error"],
    rows,
  );
}
