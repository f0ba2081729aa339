import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

/** A folder that is removed after the file's tests. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "fewdim-test-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function csvOf({ x, y }) {
  const header = [...x[0].map((_, j) => `x${j + 1}`), "y"];
  const cell = (value) => (typeof value === "number" ? Math.round(value * 1e4) / 1e4 : value);
  return `${[header, ...x.map((values, i) => [...values, y[i]].map(cell))].join("\n")}\n`;
}

/** Every shard is at least one block, so a small table can have many. */
export function writeShards(folder, { x, y }, count) {
  mkdirSync(folder);
  const size = Math.ceil(x.length / count);
  return Array.from({ length: count }, (_, k) => {
    const path = join(folder, `part-${k}.csv`);
    writeFileSync(path, csvOf({ x: x.slice(k * size, (k + 1) * size), y: y.slice(k * size, (k + 1) * size) }));
    return path;
  });
}
