import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { row } from "../../src/numeric/matrix.ts";
import { labelAt } from "../../src/table/cells/grid.ts";
import { encodeTable } from "../../src/table/encode/table.ts";
import { readTable } from "../../src/table/read/read.ts";

export const bytesOf = (text) => new TextEncoder().encode(text);
export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
export const delimited = (rows, delimiter = ",") => rows.map((cells) => `${cells.join(delimiter)}\n`).join("");

export const cellsOf = (grid) => times(grid.rows, (i) => grid.columns.map((column) => labelAt(column, i) ?? ""));

export const blockRows = ({ x, y }) => times(x.rows, (i) => [...row(x, i), ...row(y, i)]);

export async function encodeFile(contents, options = {}) {
  return encodeTable(
    await readTable(contents, { name: options.name ?? "t.csv", sheet: options.sheet, decimal: options.decimal }),
    options,
  );
}

/** A folder that is removed after the test file, and a way to write into it. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "fewdim-test-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const write = (name, contents) => {
    writeFileSync(join(folder, name), contents);
    return join(folder, name);
  };
  return { folder, write };
}

export function npyBytes(descr, shape, values, fortran = false) {
  const header = `{'descr': ${descr}, 'fortran_order': ${fortran ? "True" : "False"}, 'shape': (${shape.join(", ")},), }`;
  const padded = `${header.padEnd(64 * Math.ceil((header.length + 11) / 64) - 11)}\n`;
  const start = [0x93, ...bytesOf("NUMPY"), 1, 0, padded.length % 256, padded.length >> 8, ...bytesOf(padded)];
  return Buffer.concat([Buffer.from(start), Buffer.from(values.buffer, values.byteOffset, values.byteLength)]);
}
