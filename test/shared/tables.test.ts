import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { DATA_FOLDER } from "../../bench/harness.ts";
import { encodeTable } from "../../src/table/encode/table.ts";
import { openSource } from "../../src/table/files/source.ts";
import { blockRows } from "../table/helpers.ts";

const folder = join(DATA_FOLDER, "real");
const open = async (name, options) => (await openSource([join(folder, name)], options)).table;

test.each(readdirSync(folder).filter((name) => name.endsWith(".csv")))(
  "%s reads as csv-parse reads it",
  async (name) => {
    const records = parse(readFileSync(join(folder, name)), { columns: true, cast: true });
    const [table, wanted] = [await open(name), encodeTable(records)];
    expect(table.schema).toEqual(wanted.schema);
    expect(blockRows(table.block)).toEqual(blockRows(wanted.block));
  },
);

test("text responses are classes, and text inputs are encoded", async () => {
  expect((await open("wine.csv")).schema.responses).toEqual([{ name: "cultivar", classes: ["A", "B", "C"] }]);
  expect((await open("ais_full.csv", { target: "lbm" })).schema.columns).toContain("Sport=swim");
  const { reading } = await open("automobile.csv");
  expect(reading.rows).toBe(201);
  expect(reading.warnings.join()).toMatch(/4 rows with a missing response.*37 in "normalized"/);
});
