import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { planted } from "../spectral/tables.ts";
import { delimited, temporaryFolder } from "../table/helpers.ts";

const { folder, write } = temporaryFolder();
const run = (...args) => spawnSync(process.execPath, ["dist/cli.js", ...args], { encoding: "utf8" });

const link = ([a, b]) => Math.tanh(0.6 * a + 0.8 * b);
const { x, y } = planted((row, noise) => link(row) + 0.05 * noise, { rows: 200, columns: 3 });
const rows = [["a", "b", "c", "y"], ...x.map((row, i) => [...row, y[i]])];
const table = write("table.csv", delimited(rows));
const model = join(folder, "model.json");

const fitted = run("fit", table, "--json", "--out", model);

test("fit --json prints one object with the directions and their worth", () => {
  expect(fitted.status).toBe(0);
  const { dimension, columns, directions, eigenvalues, standardErrors, validation, warnings } = JSON.parse(
    fitted.stdout,
  );
  expect([dimension, columns, eigenvalues.length]).toEqual([1, ["a", "b", "c"], 3]);
  expect(directions).toEqual([[0.6, 0.8, 0].map((weight) => expect.closeTo(weight, 1))]);
  expect(standardErrors).toEqual([[0, 0, 0].map(() => expect.closeTo(0, 1))]);
  expect(validation.r2).toBeGreaterThan(Math.max(0.98, validation.linearR2));
  expect(warnings).toBeInstanceOf(Array);
});

test("predict matches columns by name, and keeps a row with a gap in its place", () => {
  const { status, stdout } = run("predict", model, write("new.csv", "c,extra,b,a\n0,p,1,0\n,q,0,-1\n"));
  const [header, ...lines] = stdout.trimEnd().split("\n");
  expect([status, header, lines.length]).toEqual([0, "prediction,lower,upper,z1,novelty", 2]);
  for (const [i, truth] of [link([0, 1]), link([-1, 0])].entries()) {
    const [prediction, lower, upper] = lines[i].split(",").map(Number);
    expect(prediction).toBeCloseTo(truth, 1);
    expect(lower < truth && truth < upper).toBe(true);
  }
});

test.each([
  [
    "a stray word",
    () => ["fit", write("word.csv", delimited(rows.with(7, [1, "oops", 2, 3])))],
    /word.csv, row 7 .*"b"/,
  ],
  ["a misspelt target", () => ["fit", table, "--target", "yy"], /"yy".*"y"/],
  ["too many directions", () => ["fit", table, "--method", "sir", "--dims", "4"], /4 directions/],
  ["a missing input", () => ["predict", model, write("short.csv", "a,c\n1,2\n")], /"b"/],
  ["a truncated model", () => ["predict", write("cut.json", readFileSync(model).subarray(0, 99)), table], /cut.json/],
])("%s exits with 2 and one message, and leaves --out untouched", (_, args, message) => {
  const out = write("kept.txt", "earlier work");
  const { status, stdout, stderr } = run(...args(), "--out", out);
  expect([status, stdout, readFileSync(out, "utf8")]).toEqual([2, "", "earlier work"]);
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringMatching(message)]);
});
