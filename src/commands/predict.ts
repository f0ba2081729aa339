/** The columns that `fewdim predict` writes. */
import type { Model, Predictor, ResponsePredictions } from "../model/predictions.ts";
import { optionError } from "../numeric/errors.ts";
import { column, type Matrix, rowRange } from "../numeric/matrix.ts";
import { range } from "../numeric/vector.ts";
import { coordinateName } from "../report/stories/wording.ts";
import { quoted } from "../table/cells/grid.ts";
import type { OutputColumn } from "../table/read/csv-write.ts";

/** Few enough that a model's temporary arrays die young. */
const ROWS_AT_ONCE = 2048;

function responseColumns(response: ResponsePredictions): OutputColumn[] {
  if (response.kind === "number") {
    return (["prediction", "lower", "upper"] as const).map((name) => ({ name, values: response[name] }));
  }
  const { classes, prediction, probabilities } = response;
  return [
    { name: "prediction", values: prediction.map((label) => classes.indexOf(label)), labels: classes },
    ...classes.map((label, k) => ({ name: `p_${label}`, values: probabilities.map((row) => row[k]) })),
  ];
}

function predictionColumns(predictor: Predictor, x: Matrix, level: number): OutputColumn[] {
  const { responses, coordinates, novelty } = predictor.evaluate(x, level);
  return [
    ...responses.flatMap((response) =>
      responseColumns(response).map((output) =>
        responses.length > 1 ? { ...output, name: `${output.name}_${response.name}` } : output,
      ),
    ),
    ...range(coordinates.cols).map((k) => ({ name: coordinateName(k), values: column(coordinates, k) })),
    ...(novelty ? [{ name: "novelty", values: novelty }] : []),
  ];
}

/** The columns for a few rows of `x` at a time, after those `kept`. With no rows there is still one batch, which has the names. */
export function* predictionBatches(
  predictor: Predictor,
  x: Matrix,
  level: number,
  kept: readonly { name: string; cells: readonly string[] }[] = [],
  gradientsAt?: Model["gradientsAt"],
): Iterable<OutputColumn[]> {
  for (let start = 0; start < Math.max(1, x.rows); start += ROWS_AT_ONCE) {
    const end = Math.min(x.rows, start + ROWS_AT_ONCE);
    const rows = rowRange(x, start, end);
    const slopes = Object.entries(gradientsAt?.(rows) ?? {}).map(([name, values]) => ({ name: `d_${name}`, values }));
    const predicted = [...predictionColumns(predictor, rows, level), ...slopes];
    const clash = kept.find(({ name }) => predicted.some((own) => own.name === name));
    if (clash)
      throw optionError("keep", `names ${quoted(clash.name)}, which is also a column of the predictions; rename it`);
    yield [
      ...kept.map(({ name, cells }) => ({ name, values: range(end - start), labels: cells.slice(start, end) })),
      ...predicted,
    ];
  }
}

/** The rows as JSON records, with commas between them. */
export function jsonRecords(columns: readonly OutputColumn[]): string {
  const records = range(columns[0].values.length).map((i) =>
    Object.fromEntries(columns.map(({ name, values, labels }) => [name, labels?.[values[i]] ?? values[i]])),
  );
  return JSON.stringify(records).slice(1, -1);
}
