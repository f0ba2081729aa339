/** Threads, and tables larger than memory. The Spark row is checked by .ci/checks/cluster. */
import { mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { normalDensity } from "../../src/numeric/special.ts";
import { mean } from "../../src/numeric/statistics.ts";
import { range, sum } from "../../src/numeric/vector.ts";
import { type BenchOptions, printTable, scratchPath, timedCli } from "../harness.ts";
import { writeSingleIndex } from "../spectral/tables.ts";

const TABLE = { columns: 50, link: "tanh", noise: 0.1 };
const SHARDS = 10;
const SPECTRAL = ["--method", "filtered-pca", "--json"];

/** The least root mean square sine to the true direction: sqrt((d - 1) σ² / (n E[g'(z)²])). */
function cramerRao(rows: number): number {
  const step = 0.01;
  const grid = range(1601).map((k) => (k - 800) * step);
  const information = sum(grid.map((z) => (step * normalDensity(z)) / Math.cosh(z) ** 4));
  return TABLE.noise * Math.sqrt((TABLE.columns - 1) / (rows * information));
}

async function measure(folder: string, rows: number, memory: readonly string[]): Promise<void> {
  const shards = range(SHARDS).map((k) => join(folder, `part-${k}.csv`));
  const [errorOf] = shards.map((path, k) => writeSingleIndex(path, { ...TABLE, rows, rowSeed: k + 1 }));
  const size = `${SHARDS * rows} x ${TABLE.columns}, ${Math.round(sum(shards.map((path) => statSync(path).size)) / 1e6)} MB of CSV`;
  const learn = (command: string, paths: readonly string[], ...args: string[]) =>
    timedCli([command, ...paths, ...memory, ...args]);
  const overLimit = ({ stdout }: { stdout: string }, count: number): number =>
    errorOf(JSON.parse(stdout).directions) / cramerRao(count);

  const one = await learn("fit", shards, ...SPECTRAL, "--threads", "1");
  const two = await learn("fit", shards, ...SPECTRAL, "--threads", "2");
  printTable(
    `Filtered PCA on ${size} (target: 1.7x)`,
    ["Threads", "Seconds", "Peak MB", "Speed-up", "Same output"],
    [one, two].map(({ seconds, megabytes, stdout }, k) => [
      k + 1,
      seconds,
      megabytes,
      one.seconds / seconds,
      `${stdout === one.stdout}`,
    ]),
  );

  const model = join(folder, "model.json");
  const whole = await learn("fit", shards, "--json", "--threads", "2", "--out", model);
  const parts = [];
  for (const shard of shards.slice(0, 4)) parts.push(await learn("fit", [shard], "--json", "--threads", "2"));
  printTable(
    `Default fit on ${size}, two threads`,
    ["Measure", "Value", "Target"],
    [
      ["Peak MB", whole.megabytes, "under 500"],
      ["Time over one spectral pass", whole.seconds / two.seconds, "at most 6"],
      ["Error over the Cramér-Rao limit (one draw, so ±10%)", overLimit(whole, SHARDS * rows), "at most 1.2"],
      [
        `The same, mean of ${parts.length} tables of ${rows} rows`,
        mean(parts.map((part) => overLimit(part, rows))),
        "at most 1.2",
      ],
    ],
  );

  const recover = (paths: readonly string[]) =>
    learn("recover", paths, "--activation", "tanh", "--json", "--threads", "2");
  const predict = (paths: readonly string[]) =>
    timedCli(["predict", model, ...paths, "--out", join(folder, "predictions.csv")]);
  const pairs = {
    fit: [parts[0], whole],
    recover: [await recover(shards.slice(0, 1)), await recover(shards)],
    predict: [await predict(shards.slice(0, 1)), await predict(shards)],
  };
  printTable(
    `${rows} rows against ten times as many (target: at most 11x the time, flat memory)`,
    ["Command", "Seconds", "With 10x", "Ratio", "Peak MB", "With 10x"],
    Object.entries(pairs).map(([name, [few, many]]) => [
      name,
      few.seconds,
      many.seconds,
      many.seconds / few.seconds,
      few.megabytes,
      many.megabytes,
    ]),
  );
}

export default async function scale({ quick }: BenchOptions): Promise<void> {
  const folder = scratchPath("scale");
  mkdirSync(folder, { recursive: true });
  try {
    await measure(folder, quick ? 5000 : 1_000_000, quick ? ["--memory", "12"] : []);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
