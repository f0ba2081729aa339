import { DEFAULT_LEVEL } from "../model/options.ts";
import type { Model } from "../model/predictions.ts";
import { rowRange } from "../numeric/matrix.ts";
import type { Progress } from "../passes/task.ts";
import { printable } from "../report/text.ts";
import type { FormatOptions } from "../table/cells/options.ts";
import { predictionWarnings } from "../table/encode/encoding.ts";
import { emptyTally, type Tally } from "../table/encode/tally.ts";
import { readInputs } from "../table/files/inputs.ts";
import { expandPaths } from "../table/files/paths.ts";
import { csvHeader, csvRows } from "../table/read/csv-write.ts";
import { checkOutputs, writeFileWhole } from "./files.ts";
import { printWarnings, withProgress } from "./output.ts";
import { jsonRecords, predictionColumns } from "./predict-columns.ts";
import { readModel } from "./read-model.ts";

export interface PredictFlags extends FormatOptions {
  readonly level?: number;
  readonly out?: string;
  readonly json?: boolean;
}

/** Few enough that a model's temporary arrays die young. */
const ROWS_AT_ONCE = 2048;

async function* outputChunks(
  { encoding, predictor }: Model,
  tables: readonly string[],
  { level = DEFAULT_LEVEL, json, ...format }: PredictFlags,
  found: { readonly tally: Tally; readonly notes: Set<string> },
  onProgress: (progress: Progress) => void,
): AsyncIterable<string | Uint8Array> {
  let written: number | undefined;
  for await (const { x, done, notes } of readInputs(tables, encoding, format, found.tally)) {
    for (const note of notes) found.notes.add(note);
    // An empty table still gets its header.
    for (let start = 0; start < x.rows || written === undefined; start += ROWS_AT_ONCE) {
      const rows = rowRange(x, start, Math.min(x.rows, start + ROWS_AT_ONCE));
      const columns = predictionColumns(predictor, rows, level);
      if (written === undefined) yield json ? '{"predictions":[' : csvHeader(columns);
      yield json ? `${written ? "," : ""}${jsonRecords(columns)}` : csvRows(columns);
      written = (written ?? 0) + rows.rows;
    }
    onProgress({ stage: "predicting", fraction: done });
  }
  if (!json) return;
  const { rows, extrapolated } = found.tally;
  const summary = { rows, level, extrapolated, warnings: predictionWarnings(encoding, found.tally) };
  yield `],${JSON.stringify(summary).slice(1)}\n`;
}

export async function runPredict(modelPath: string, tables: readonly string[], flags: PredictFlags): Promise<void> {
  const { out } = flags;
  const model = readModel(modelPath);
  checkOutputs([out], [modelPath, ...expandPaths(tables)]);
  const found = { tally: emptyTally(), notes: new Set<string>() };
  await withProgress(async (onProgress) => {
    // A progress line would garble rows that go to the same terminal.
    const chunks = outputChunks(model, tables, flags, found, out || !process.stdout.isTTY ? onProgress : () => {});
    if (out) return writeFileWhole(out, chunks);
    for await (const chunk of chunks) await new Promise((written) => process.stdout.write(chunk, written));
  });
  for (const note of found.notes) process.stderr.write(`${printable(note)}\n`);
  printWarnings(predictionWarnings(model.encoding, found.tally));
}
