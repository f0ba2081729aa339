/** Text for a terminal. */

/** Users' text stays text: control characters, which could drive the terminal, become escapes. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/** Aligned columns: the first `textColumns` to the left, the rest to the right. */
export function alignColumns(rows: readonly (readonly string[])[], textColumns = 1): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [j, cell] of row.entries()) widths[j] = Math.max(widths[j] ?? 0, cell.length);
  }
  const pad = (cell: string, j: number): string =>
    j < textColumns ? cell.padEnd(widths[j]) : cell.padStart(widths[j]);
  return cells.map((row) => `  ${row.map(pad).join("  ")}`.trimEnd());
}
