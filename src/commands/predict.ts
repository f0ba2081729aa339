/** The columns that `fewdim predict` writes. */
import type { Predictor, ResponsePredictions } from "../model/predictions.ts";
import { column, type Matrix, rowRange } from "../numeric/matrix.ts";
import { range } from "../numeric/vector.ts";
import { coordinateName } from "../report/stories/wording.ts";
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

/** The columns for a few rows of `x` at a time. With no rows there is still one batch, which has the names. */
export function* predictionBatches(predictor: Predictor, x: Matrix, level: number): Iterable<OutputColumn[]> {
  for (let start = 0; start < Math.max(1, x.rows); start += ROWS_AT_ONCE) {
    yield predictionColumns(predictor, rowRange(x, start, Math.min(x.rows, start + ROWS_AT_ONCE)), level);
  }
}

/** The rows as JSON records, with commas between them. */
export function jsonRecords(columns: readonly OutputColumn[]): string {
  const records = range(columns[0].values.length).map((i) =>
    Object.fromEntries(columns.map(({ name, values, labels }) => [name, labels?.[values[i]] ?? values[i]])),
  );
  return JSON.stringify(records).slice(1, -1);
}
