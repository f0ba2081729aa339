import { InputError, requireChoice } from "../../numeric/errors.ts";
import type { DecimalMark } from "./cells.ts";
import { DATE_ORDERS, type DateOrder } from "./dates.ts";

/** How to read cells that could mean two things. */
export interface CellOptions {
  /** Whether 01/02/2024 has the day or the month first. */
  readonly dates?: DateOrder;
  /** The decimal mark, for text such as 1,234. */
  readonly decimal?: DecimalMark;
}

export interface FormatOptions extends CellOptions {
  /** A workbook's sheet, by name or by number from 1. The default is the first that holds a table. */
  readonly sheet?: string | number;
}

/** Which columns play which part. */
export interface TableOptions extends CellOptions {
  /** The response, or several. The default is the last column. */
  readonly target?: string | readonly string[];
  /** The only inputs to use. */
  readonly columns?: readonly string[];
  readonly ignore?: readonly string[];
  /** Inputs to treat as categories, whatever they hold. */
  readonly categories?: readonly string[];
  /** The column of row weights. */
  readonly weights?: string;
  readonly response?: "number" | "classes";
}

export function checkTableOptions(options: TableOptions): void {
  for (const option of ["target", "columns", "ignore", "categories"] as const) {
    if (![options[option] ?? []].flat().every((name) => typeof name === "string")) {
      throw new InputError(`${option} must be names of columns`);
    }
  }
  if (options.weights !== undefined && typeof options.weights !== "string") {
    throw new InputError("weights must name a column; give an array of weights with the data, as {x, y, weights}");
  }
  if (options.response !== undefined) requireChoice("response", options.response, ["number", "classes"]);
  if (options.dates !== undefined) requireChoice("dates", options.dates, DATE_ORDERS);
  if (options.decimal !== undefined) requireChoice("decimal", options.decimal, ["point", "comma"]);
}
