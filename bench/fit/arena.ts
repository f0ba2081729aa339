/** Tables in gzipped CSV, with the response last, and the errors that fewdim and its peers make on them. */
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { fit, type Predictions, readTable } from "../../dist/index.js";
import { runPeer } from "../harness.ts";
import { average } from "./reference.ts";

export interface Entry {
  readonly response: "number" | "classes";
  readonly rows: number;
  readonly folds: number;
}

/** `tableOf` reads any lines under the file's header. */
export function arenaLines(path: string) {
  const [header, ...lines] = gunzipSync(readFileSync(path)).toString().trim().split(/\r?\n/);
  const tableOf = (rows: readonly string[]) =>
    readTable(new TextEncoder().encode([header, ...rows].join("\n")), { name: "arena.csv" });
  return { lines, tableOf };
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
export async function measure(path: string, { response, folds }: Entry, quick = false) {
  const { lines, tableOf } = arenaLines(path);
  const [errors, seconds, reported, linear]: number[][] = [[], [], [], []];
  const truths: string[] = [];
  for (let fold = 0; fold < folds; fold++) {
    const [train, test] = [false, true].map((held) => lines.filter((_, i) => (i % 5 === fold) === held));
    const table = await tableOf(train);
    const started = performance.now();
    const { model, validation } = await fit(table, { response, quick });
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

export const measurePeers = (path: string, { response, folds }: Entry) =>
  runPeer<Record<"catboost" | "linear" | "seconds", number>>("python", [
    "bench/peers/arena.py",
    path,
    response,
    String(folds),
  ]);
