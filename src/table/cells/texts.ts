/** Gathers the cells that were not plain numbers, and settles what each distinct one means. */

import { chooseDecimal, type DecimalMark, isMissing, NESTED, parseNumber } from "./cells.ts";
import { dateText } from "./dates.ts";
import type { Column } from "./grid.ts";
import type { ReadHints } from "./read-hints.ts";

interface ColumnTexts {
  readonly rows: number[];
  readonly ids: number[];
  readonly distinct: Map<string, number>;
}

function settle(column: Column, texts: ColumnTexts, rows: number, decimal: DecimalMark): Column {
  const values = new Float64Array(texts.distinct.size).fill(Number.NaN);
  const codeOf = new Int32Array(texts.distinct.size);
  const labels = new Map<string, number>();
  for (const [raw, id] of texts.distinct) {
    const text = raw.trim();
    if (isMissing(text)) continue;
    values[id] = parseNumber(text, decimal);
    if (!Number.isNaN(values[id])) continue;
    const label = /^(?:true|false)$/i.test(text) ? text.toLowerCase() : text.normalize();
    if (!labels.has(label)) labels.set(label, labels.size + 1);
    codeOf[id] = labels.get(label) as number;
  }
  const codes = labels.size > 0 ? new Int32Array(rows) : null;
  for (let i = 0; i < texts.rows.length; i++) {
    column.data[column.offset + texts.rows[i] * column.stride] = values[texts.ids[i]];
    if (codes) codes[texts.rows[i]] = codeOf[texts.ids[i]];
  }
  return { ...column, codes, labels: [...labels.keys()] };
}

function asWritten({ rows, ids, distinct }: ColumnTexts): string[] {
  const texts = [...distinct.keys()];
  const written: string[] = [];
  for (const [k, row] of rows.entries()) written[row] = texts[ids[k]];
  return written;
}

export class Texts {
  private readonly columns: (ColumnTexts | undefined)[] = [];

  private readonly verbatim: ReadHints["verbatim"];

  constructor(verbatim?: ReadHints["verbatim"]) {
    this.verbatim = verbatim;
  }

  add(row: number, column: number, text: string): void {
    this.columns[column] ??= { rows: [], ids: [], distinct: new Map() };
    const { rows, ids, distinct } = this.columns[column];
    let id = distinct.get(text);
    if (id === undefined) {
      id = distinct.size;
      distinct.set(text, id);
    }
    rows.push(row);
    ids.push(id);
  }

  /** The number to store for a JavaScript value, which is kept as a text if it is one. */
  take(row: number, column: number, value: unknown): number {
    // A long identifier would lose its last digits.
    const isLong = typeof value === "bigint" && this.verbatim !== undefined && !Number.isSafeInteger(Number(value));
    if (typeof value === "number" || (typeof value === "bigint" && !isLong)) return Number(value);
    if (value instanceof Date) this.add(row, column, dateText(value));
    else if (typeof value === "string" || typeof value === "boolean" || isLong) this.add(row, column, String(value));
    else if (value !== null && value !== undefined) this.add(row, column, NESTED);
    return Number.NaN;
  }

  private *distinct(): Iterable<string> {
    for (const texts of this.columns) for (const text of texts?.distinct.keys() ?? []) yield text.trim();
  }

  /** Writes the texts that are numbers into the columns' data, and gives the columns the rest as labels. */
  settle(name: string, columns: readonly Column[], rows: number, decimal?: DecimalMark): Column[] {
    const mark = decimal ?? chooseDecimal(name, this.distinct()) ?? "point";
    return columns.map((column, j) => {
      const texts = this.columns[j];
      if (!texts) return column;
      const settled = settle(column, texts, rows, mark);
      return this.verbatim?.(column.name) ? { ...settled, written: asWritten(texts) } : settled;
    });
  }
}
