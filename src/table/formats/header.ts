/** Finds the header and the first row of data among the first rows of a sheet or text file. */
import { counted } from "../../numeric/format.ts";
import { range } from "../../numeric/vector.ts";
import { isGap, isMissing, isNumeric } from "../cells.ts";
import { isDate } from "../dates.ts";

export interface Heading {
  /** Null if the table has no header. */
  readonly names: string[] | null;
  readonly width: number;
  /** The index of the first row of data. */
  readonly start: number;
  readonly notes: string[];
}

type Row = readonly string[];

/** The rows to look at. */
export const HEAD_ROWS = 60;
/** A header shows in this many columns as well as in all of them. */
const COLUMNS_EXAMINED = 40;

const filledIn = (row: Row): string[] => row.filter((cell) => cell !== "");

/** The commonest value; the greater, in a tie. */
export function commonest(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a, first], [b, second]) => second - first || b - a)[0]?.[0] ?? 0;
}

/** Numbers such as 0, 1, 2, 3 or evenly spaced wavelengths, above rows that are otherwise. */
function isEvenScale(row: Row, body: readonly Row[]): boolean {
  const hasFractions = !row.some((cell) => cell.includes(".")) && body.some((other) => /\.\d/.test(other.join()));
  const isEven = (cells: Row): boolean => {
    const values = filledIn(cells).map(Number).filter(Number.isFinite);
    const step = values[1] - values[0];
    const isSteady = values.every((value, j) => j === 0 || Math.abs(value - values[j - 1] - step) < 1e-6 * step);
    return isSteady && (values.length >= 8 || (values.length >= 2 && values[0] === 0 && step === 1 && hasFractions));
  };
  return isEven(row) && !body.some(isEven);
}

/** `rows` holds trimmed cells, and some row is not blank. */
export function findHeading(rows: readonly Row[]): Heading {
  const used = range(rows.length).filter((i) => rows[i].some((cell) => cell !== ""));
  const body = used.slice(Math.floor(used.length / 2)).map((i) => rows[i]);
  const width = commonest(body.map(({ length }) => length));
  const usualFill = commonest(body.map((row) => filledIn(row).length));
  const isValue = (cell = ""): boolean => isNumeric(cell) || isDate(cell);
  const isWord = (cell = ""): boolean => !isMissing(cell) && !isGap(cell) && !isValue(cell);
  const numeric = range(width)
    .filter((j) => j < COLUMNS_EXAMINED / 2 || j >= width - COLUMNS_EXAMINED / 2)
    .filter((j) => {
      const cells = body.slice(-8).map((row) => row[j]);
      return cells.filter(isValue).length > cells.filter(isWord).length;
    });
  const values = (i: number): number => numeric.filter((j) => isValue(rows[i][j])).length;
  const words = (i: number): number => numeric.filter((j) => isWord(rows[i][j])).length;
  const isFull = (i: number): boolean => 2 * filledIn(rows[i]).length > usualFill && 2 * rows[i].length > width;

  const firstData = used.find((i) => isFull(i) && values(i) > words(i));
  // Of the rows above the data, the header has the most names; titles, groups and units have fewer.
  const above = used.filter((i) => (firstData === undefined || i < firstData) && isFull(i) && rows[i].some(isWord));
  const variety = (i: number): number => new Set(filledIn(rows[i])).size;
  const candidates = numeric.length === 0 ? above.slice(0, 1) : above;
  let header = candidates.reduce<number | undefined>(
    (best, i) => (best === undefined || variety(i) > variety(best) ? i : best),
    undefined,
  );
  if (header === undefined && firstData !== undefined) {
    // Most names may be numbers.
    const later = used.filter((i) => i > firstData).map((i) => rows[i]);
    if (words(firstData) > 0 || isEvenScale(rows[firstData], later)) header = firstData;
  }
  // A lone header may be narrower than the rows below it, but then it is no title to pass over.
  if (header === undefined && firstData === used[1] && rows[used[0]].length > 1 && rows[used[0]].every(isWord))
    header = used[0];

  const top =
    header ?? used.find((i) => isFull(i) || (rows[i].length >= width && words(i) === 0 && values(i) > 0)) ?? used[0];
  const skipped = used.filter((i) => i < top).length;
  const notes = skipped > 0 ? [`Skipped ${counted(skipped, "row")} above the table.`] : [];
  if (header === undefined) {
    return {
      names: null,
      width,
      start: top,
      notes: [...notes, "The table has no header, so its columns are x1, x2 and so on."],
    };
  }
  const next = used.find((i) => i > header);
  const hasUnits = next !== undefined && values(next) === 0 && 2 * words(next) >= numeric.length && words(next) > 1;
  if (hasUnits) notes.push("Skipped a row of units below the header.");
  const names = [...rows[header]];
  while (names.length > width && names.at(-1) === "") names.pop();
  return { names, width, start: (hasUnits ? next : header) + 1, notes };
}
