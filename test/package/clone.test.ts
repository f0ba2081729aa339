import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../table/helpers.ts";
import { freshRepository, LONG, npm } from "./outside.ts";

const { folder } = temporaryFolder();

test("npm start works alone on a fresh clone, and prints little but the result", { timeout: LONG }, () => {
  const { stdout, stderr } = npm(freshRepository(join(folder, "start")), "start");
  expect(stdout).toMatch(/2 directions/);
  expect(stdout + stderr).not.toMatch(/deprecat|PLUGIN_TIMINGS|\bWARN\b/i);
});

test("npm test works alone on a fresh clone", { timeout: LONG }, () => {
  expect(npm(freshRepository(join(folder, "test")), "test").stdout).toMatch(/Tests.*\d+ passed/);
});
