/** CSV out: numbers that read back exactly, and text that a spreadsheet will not run. */
import { withWorkspace } from "../../kernel/workspace.ts";
import { powersOfTen } from "./powers.ts";

export interface OutputColumn {
  readonly name: string;
  readonly values: ArrayLike<number>;
  /** If given, the values are indices into these. */
  readonly labels?: readonly string[];
}

const MOST_NUMBER_BYTES = 25;
const encoder = new TextEncoder();

export function csvCell(text: string): string {
  const isFormula = /^\s*[-+=@]|^[\t\r]/.test(text) && !Number.isFinite(Number(text));
  const inert = isFormula ? `'${text}` : text;
  // Spreadsheets in many countries split at semicolons.
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export const csvHeader = (columns: readonly OutputColumn[]): string =>
  `${columns.map(({ name }) => csvCell(name)).join(",")}\n`;

export function csvRows(columns: readonly OutputColumn[]): Uint8Array {
  const rows = columns[0].values.length;
  const cells = columns.map(({ labels }) => labels?.map((label) => encoder.encode(csvCell(label))));
  const texts = cells.flatMap((labels) => labels ?? []);
  const starts = [0];
  for (const text of texts) starts.push(starts[starts.length - 1] + text.length);
  const rowBytes = cells.reduce(
    (total, labels = []) => total + 1 + Math.max(MOST_NUMBER_BYTES, ...labels.map(({ length }) => length)),
    0,
  );
  const room = rows * (columns.length + rowBytes / 8) + starts[texts.length] / 8 + starts.length + columns.length;
  return withWorkspace(room + 2048, (workspace) => {
    const values = workspace.uninitialised(rows * columns.length);
    const areLabels = workspace.bytes(columns.length);
    let first = 0;
    for (const [j, column] of columns.entries()) {
      values.set(column.values, j * rows);
      areLabels[j] = Number(column.labels !== undefined);
      for (let i = 0; column.labels && i < rows; i++) values[j * rows + i] += first;
      first += column.labels?.length ?? 0;
    }
    const labels = workspace.bytes(starts[texts.length]);
    for (const [k, text] of texts.entries()) labels.set(text, starts[k]);
    const target = workspace.bytes(rows * rowBytes);
    const length = workspace.kernel.writeCsvRows(
      target.byteOffset,
      values.byteOffset,
      rows,
      columns.length,
      areLabels.byteOffset,
      workspace.copy(starts).byteOffset,
      labels.byteOffset,
      powersOfTen(workspace),
    );
    return target.slice(0, length);
  });
}
