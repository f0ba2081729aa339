/** The public tables, as lines that a suite may pick from or rewrite. */
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { readTable } from "../../dist/index.js";

/** `tableOf` reads any lines under the file's header. */
export function arenaLines(path: string) {
  const [header, ...lines] = gunzipSync(readFileSync(path)).toString().trim().split(/\r?\n/);
  const tableOf = (rows: readonly string[]) =>
    readTable(new TextEncoder().encode([header, ...rows].join("\n")), { name: "arena.csv" });
  return { lines, tableOf };
}
