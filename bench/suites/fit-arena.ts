/** The default fit on public tables, beside CatBoost and a linear model: its error, its time, and the score that it reports. */

import { fit, type Predictions } from "../../dist/index.js";
import { arenaLines } from "../fit/arena.ts";
import { average, dataPath, readJson } from "../fit/reference.ts";
import { type BenchOptions, geometricMean, printTable, runPeer } from "../harness.ts";

interface Entry {
  readonly response: "number" | "classes";
  readonly rows: number;
  readonly folds: number;
}

/** Smaller errors differ by nothing that matters, and would swamp a geometric mean. */
const ERROR_FLOOR = 0.002;
const LEAST_ROWS_TO_COMPARE_SCORES = 150;

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** For classes, of the probabilities against the indicators. */
function squaredError(predicted: Predictions, i: number, truth: string): number {
  if (predicted.kind === "number") return (predicted.prediction[i] - Number(truth)) ** 2;
  const shares = predicted.probabilities[i];
  return (
    shares.reduce((total, share) => total + share * share, 1) - 2 * (shares[predicted.classes.indexOf(truth)] ?? 0)
  );
}

function varianceOf(truths: readonly string[], response: Entry["response"]): number {
  if (response === "classes")
    return 1 - average(truths.map((label) => average(truths.map((other) => Number(other === label)))));
  const centre = average(truths.map(Number));
  return average(truths.map((value) => (Number(value) - centre) ** 2));
}

/** Row i is in fold i mod 5, and the first few folds are held out in turn. */
async function measure(path: string, { response, folds }: Entry) {
  const { lines, tableOf } = arenaLines(path);
  const [errors, seconds, reported, linear]: number[][] = [[], [], [], []];
  const truths: string[] = [];
  for (let fold = 0; fold < folds; fold++) {
    const [train, test] = [false, true].map((held) => lines.filter((_, i) => (i % 5 === fold) === held));
    const table = await tableOf(train);
    const started = performance.now();
    const { model, validation } = await fit(table, { response });
    seconds.push((performance.now() - started) / 1000);
    reported.push(validation?.r2 as number);
    linear.push(validation?.linearR2 as number);
    const predicted = model?.predict(await tableOf(test)) as Predictions;
    for (const [i, line] of test.entries()) {
      truths.push(line.slice(line.lastIndexOf(",") + 1).replaceAll('"', ""));
      errors.push(squaredError(predicted, i, truths[truths.length - 1]));
    }
  }
  return {
    error: average(errors) / varianceOf(truths, response),
    seconds: average(seconds),
    reported: average(reported),
    linear: average(linear),
  };
}

export default async function ({ quick }: BenchOptions): Promise<void> {
  const entries = Object.entries<Entry>(readJson("arena", "peers.json")).filter(([, { rows }]) => !quick || rows < 200);
  const results = [];
  for (const [name, entry] of entries) {
    const path = dataPath("arena", `${name}.csv.gz`);
    const own = await measure(path, entry);
    const peer = runPeer<Record<"catboost" | "linear" | "seconds", number>>("python", [
      "bench/peers/arena.py",
      path,
      entry.response,
      String(entry.folds),
    ]);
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
