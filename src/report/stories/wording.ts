/** Numbers and names as a reader sees them. */
import { significant } from "../../numeric/format.ts";

/** A measured value. */
export function figure(value: number, digits = 3): string {
  const isShortInteger = Number.isInteger(value) && Math.abs(value) < 1e7;
  return isShortInteger ? String(value) : significant(value, digits).replace("e+", "e");
}

/** A value that rounds to zero has no sign. */
export const fixed = (value: number, decimals: number): string => value.toFixed(decimals).replace(/^-(0\.0+)$/, "$1");

/** An R² or an accuracy, with more decimals as it nears 1. */
export const score = (value: number, decimals = 3): string =>
  fixed(value, value > 0.9995 ? 5 : value > 0.99 ? 4 : decimals);

/** A page sets numbers with a true minus sign. A terminal keeps the hyphen, so that they paste into code. */
export const withMinus = (number: string): string => number.replaceAll("-", "−");

export const percent = (share: number): string => `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;

export const probability = (value: number): string => (value < 1e-3 ? "<0.001" : value.toFixed(3));

/** Cut in the middle, since long names in one table often share their start. */
export function shortened(name: string, most = 40): string {
  const letters = [...name.replace(/\s+/g, " ")];
  if (letters.length <= most) return letters.join("");
  const tail = Math.floor(most / 3);
  return `${letters.slice(0, most - tail - 1).join("")}…${letters.slice(-tail).join("")}`;
}

/** "a, b and c", or "a, b and 7 more". */
export function listed(names: readonly string[], most = 4): string {
  const shown = names.slice(0, names.length > most ? most - 1 : most).map((name) => shortened(name));
  if (names.length > most) shown.push(`${names.length - shown.length} more`);
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

/** In stories, and in the columns that `predict` writes. */
export const coordinateName = (direction: number): string => `z${direction + 1}`;
