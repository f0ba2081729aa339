/** Responses that turn often along one or two of twelve columns, beside CatBoost. */
import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { Random } from "../../src/numeric/random.ts";
import { range } from "../../src/numeric/vector.ts";
import { measure, measurePeers } from "../fit/arena.ts";
import { FRESH_SEED } from "../fit/links.ts";
import { type BenchOptions, geometricMean, printTable, scratchPath } from "../harness.ts";

const { abs, cos, exp, floor, PI, sin } = Math;
const MONTHS = [0.9, -0.4, 0.2, 1.3, -1.1, -0.8, 0.5, 1.6, -0.2, -1.5, 0.3, -0.9];

/** Of inputs that are uniform between 0 and 1. */
const MEANS: Record<string, (u: number[]) => number> = {
  "Five seasons and a trend": ([a, b]) => sin(10 * PI * a) + 2 * b,
  "A chirp": ([a]) => 1.4 * sin(25 * a * a),
  "Months in no order": ([a, b, c]) => MONTHS[floor(12 * a)] + b - c,
  "Three resonances": ([a]) => [0.2, 0.55, 0.8].reduce((total, at) => total + 3 * exp(-abs(a - at) / 0.03), 0),
  "A travelling wave": ([a, b]) => 1.4 * cos(18 * a - 11 * b),
  "A standing wave": ([a, b]) => 2 * sin(3 * PI * a) * sin(4 * PI * b),
  "Two seasons of their own": ([a, b, c]) => cos(6 * PI * a) + sin(8 * PI * b) + c,
};

function writeTable(mean: (u: number[]) => number, rows: number): string {
  const random = new Random(FRESH_SEED, rows);
  const lines = range(rows).map(() => {
    const u = range(12).map(() => random.uniform());
    return [...u, mean(u) + 0.3 * random.normal()];
  });
  const path = scratchPath("turns.csv.gz");
  writeFileSync(path, gzipSync([[...range(12).map((j) => `x${j}`), "y"], ...lines].join("\n")));
  return path;
}

export default async function ({ quick }: BenchOptions): Promise<void> {
  const results: [string, number, number, number, number][] = [];
  for (const [name, mean] of Object.entries(MEANS)) {
    for (const rows of quick ? [500] : [500, 2500]) {
      const [path, entry] = [writeTable(mean, rows), { response: "number", rows, folds: quick ? 1 : 3 } as const];
      const [alone, usual] = [await measure(path, entry, true), await measure(path, entry)];
      results.push([name, rows, alone.error, usual.error, measurePeers(path, entry).catboost]);
    }
  }
  const means = ([2, 3, 4] as const).map((j) => geometricMean(results.map((row) => row[j])));
  printTable(
    "Held-out squared error over the variance",
    ["Response", "Rows", "`quick`", "Default", "CatBoost"],
    [...results, ["Geometric mean", "", ...means]],
  );
}
