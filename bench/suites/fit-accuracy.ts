/** How well the default fit finds directions and their number, beside the peers' recorded results. */
import { fit } from "../../dist/index.js";
import { errorBetween, noise, rSquared, share, simulate } from "../../test/support/simulate.ts";
import { FRESH_SEED, LINKS } from "../fit/links.ts";
import { average, isSmall, percent, readXy, realPeers, syntheticCases } from "../fit/reference.ts";
import { type BenchOptions, geometricMean, printTable } from "../harness.ts";

/** A truth on a few columns can be found exactly, and an error of 0 would swamp a geometric mean. */
const ERROR_FLOOR = 0.02;

async function subspaceErrors(): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const { name, k, files, limit, peers } of syntheticCases().filter(isSmall)) {
    const errors: number[][] = [[], []];
    for (const { file, basis } of files) {
      for (const [i, sparse] of [true, false].entries()) {
        errors[i].push(
          errorBetween((await fit(readXy("synthetic", file), { dims: k, sparse, quick: true })).directions, basis),
        );
      }
    }
    const [chosen, dense] = errors.map(average);
    rows.push([
      name,
      Math.max(chosen, Math.min(dense, ERROR_FLOOR)),
      dense,
      limit,
      peers.meanMAVE.error,
      peers.ppr.error,
    ]);
  }
  const means = [1, 2, 3, 4, 5].map((j) => geometricMean(rows.map((row) => row[j] as number)));
  printTable(
    "Subspace error, k given",
    ["Case", "fewdim (floored)", "`sparse: false`", "Limit", "meanMAVE", "ppr"],
    [...rows, ["Geometric mean", ...means]],
  );
}

async function dimensions(draws: number): Promise<void> {
  const rows: (string | number)[][] = [];
  const tally = async (label: string, trials: Iterable<[string, Parameters<typeof fit>[0], number]>): Promise<void> => {
    const misses: string[] = [];
    let [count, suffices] = [0, 0];
    for (const [name, data, k] of trials) {
      const { dimension, sufficient } = await fit(data);
      count++;
      suffices += Number(sufficient);
      if (dimension !== k) misses.push(`${name}: ${dimension}`);
    }
    rows.push([
      label,
      count,
      percent(1 - misses.length / count),
      percent(suffices / count),
      misses.join("; ").replaceAll("|", "\\|"),
    ]);
  };
  const seeds = (count: number): number[] => Array.from({ length: count }, (_, i) => FRESH_SEED + i);
  const tables = (small: boolean) =>
    syntheticCases()
      .filter((one) => isSmall(one) === small)
      .flatMap(({ files, k }) =>
        files.map(({ file }): [string, ReturnType<typeof readXy>, number] => [file, readXy("synthetic", file), k]),
      );
  await tally("The 20 small cases", tables(true));
  await tally("The other reference tables", tables(false));
  await tally(
    "15 other links, 400 x 10",
    Object.entries(LINKS).flatMap(([name, link]) =>
      seeds(draws).map((seed) => [name, simulate({ ...link, rows: 400, columns: 10, seed }).data, link.directions]),
    ),
  );
  for (const [name, draw] of Object.entries(noise)) {
    const shapes = [
      [100, 5],
      [200, 20],
      [400, 10],
      [1000, 10],
      [60, 100],
    ];
    await tally(
      `Pure ${name} noise, 60 x 100 to 1000 x 10`,
      shapes.flatMap(([count, columns]) =>
        seeds(draws).map((seed) => [
          `${count} x ${columns}`,
          simulate({ rows: count, columns, directions: 0, response: (_, random) => draw(random), seed }).data,
          0,
        ]),
      ),
    );
  }
  printTable("Dimension right, k not given", ["Tables", "Count", "Right", "`sufficient`", "Misses"], rows);
}

async function realSets(): Promise<void> {
  const names = ["sir", "save", "phd", "ppr", "meanOPG", "meanMAVE", "csOPG", "csMAVE"];
  const rows: (string | number)[][] = [];
  const small: { own: number; peers: (number | undefined)[] }[] = [];
  for (const [set, recorded] of Object.entries(realPeers()).filter(([name]) => name !== "banknote")) {
    const { x, y } = readXy("real", `${set}.csv`);
    const part = <T>(values: T[], test: boolean): T[] => values.filter((_, i) => (i % 5 === 4) === test);
    const result = await fit({ x: part(x, false), y: part(y, false) });
    const own = rSquared(result.model?.predict(part(x, true)).prediction as number[], part(y, true));
    const peers = names.map((name) => recorded[name] && Math.max(...(recorded[name].r2 as number[])));
    const best = Math.max(...peers.map((r2) => r2 ?? Number.NEGATIVE_INFINITY));
    const tested = part(y, true).length;
    if (tested < 200) small.push({ own, peers });
    rows.push([
      set,
      tested,
      result.dimension,
      own.toFixed(4),
      `${best.toFixed(4)} (${names[peers.indexOf(best)]})`,
      (recorded.ols.r2 as number).toFixed(4),
    ]);
  }
  printTable(
    "Held-out R² on real tables, own k",
    ["Set", "Test rows", "k", "fewdim", "Best peer at its best k", "Linear"],
    rows,
  );
  const leads = names.map((name, i) => {
    const shared = small.filter(({ peers }) => peers[i] !== undefined);
    return [
      name,
      shared.length,
      average(shared.map(({ own }) => own)),
      average(shared.map(({ peers }) => peers[i] as number)),
    ];
  });
  printTable("Mean R² on the sets with under 200 test rows", ["Peer", "Sets", "fewdim", "Peer at its best k"], leads);
  console.log(`fewdim leads ${percent(share(leads.map(([, , own, peer]) => own > peer)))} of the peers.`);
}

export default async function ({ quick }: BenchOptions): Promise<void> {
  await subspaceErrors();
  await dimensions(quick ? 1 : 4);
  await realSets();
}
