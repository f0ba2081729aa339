/** The examples of docs/export.md, run as they are printed. */
import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../table/helpers.ts";

const page = readFileSync("docs/export.md", "utf8");
const { folder, write } = temporaryFolder();
const env = { ...process.env, PATH: folder + delimiter + process.env.PATH };
chmodSync("dist/cli.js", 0o755);
symlinkSync(resolve("dist/cli.js"), join(folder, "fewdim"));

test.each([
  ["python", "python3"],
  ["r", "Rscript"],
])("the %s example prints what its comment says", (language, program) => {
  const [, code] = page.match(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``));

  const run = spawnSync(program, [write(`example.${language}`, code)], { cwd: folder, env, encoding: "utf8" });
  expect(run.status, run.error?.message ?? run.stderr).toBe(0);
  expect(run.stdout.trim()).toBe(code.match(/# (.*)\n$/)[1]);
});
