/** The default fit on public tables, beside CatBoost and a linear model: its error, its time, and the score that it reports. */

import { type Entry, measure, measurePeers } from "../fit/arena.ts";
import { average, dataPath, readJson } from "../fit/reference.ts";
import { type BenchOptions, geometricMean, printTable } from "../harness.ts";

/** Smaller errors differ by nothing that matters, and would swamp a geometric mean. */
const ERROR_FLOOR = 0.002;
const LEAST_ROWS_TO_COMPARE_SCORES = 150;

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export default async function ({ quick }: BenchOptions): Promise<void> {
  const entries = Object.entries<Entry>(readJson("arena", "peers.json")).filter(([, { rows }]) => !quick || rows < 200);
  const results = [];
  for (const [name, entry] of entries) {
    const path = dataPath("arena", `${name}.csv.gz`);
    const own = await measure(path, entry);
    const peer = measurePeers(path, entry);
    const over = (error: number): number => Math.max(ERROR_FLOOR, own.error) / Math.max(ERROR_FLOOR, error);
    const optimism = own.reported - (1 - own.error);
    results.push({
      name,
      ...entry,
      own,
      peer,
      optimism,
      catboost: over(peer.catboost),
      linear: over(peer.linear),
      time: own.seconds / peer.seconds,
    });
  }
  printTable(
    "Each table",
    [
      "Table",
      "Error",
      "Over CatBoost's",
      "Over the linear model's",
      "Seconds",
      "Over CatBoost's",
      "Reported less measured R²",
      "Our linear R² less scikit-learn's",
    ],
    results.map(({ name, own, peer, catboost, linear, time, optimism }) => [
      name,
      own.error,
      catboost,
      linear,
      own.seconds,
      time,
      optimism.toFixed(3),
      (own.linear - 1 + peer.linear).toFixed(3),
    ]),
  );
  const ratios = results.map(({ catboost }) => catboost);
  const optimisms = results.flatMap(({ rows, optimism }) => (rows > LEAST_ROWS_TO_COMPARE_SCORES ? optimism : []));
  printTable(
    "Summary",
    ["Measure", "Value"],
    [
      ["Error over CatBoost's, geometric mean", geometricMean(ratios)],
      ["The same, median", median(ratios)],
      ["Tables with over 1.25 times the linear model's error", results.filter(({ linear }) => linear > 1.25).length],
      ["Time over CatBoost's, geometric mean", geometricMean(results.map(({ time }) => time))],
      ["Reported less measured R², mean size", average(optimisms.map(Math.abs))],
      ["The same, mean", average(optimisms)],
      ["The same, largest", Math.max(...optimisms.map(Math.abs))],
    ],
  );
}
