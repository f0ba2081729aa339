import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { loadModel } from "../../src/index.ts";
import { compareNeurons, teacher } from "./teachers.ts";

const folder = mkdtempSync(join(tmpdir(), "fewdim-recover-"));
afterAll(() => rmSync(folder, { recursive: true }));

const run = (...args) => spawnSync(process.execPath, ["dist/cli.js", "recover", ...args], { encoding: "utf8" });

const { neurons, data } = teacher({ activation: "tanh", columns: 3, width: 2, rows: 600 }, 1);
const table = join(folder, "table.csv");
writeFileSync(table, ["a,b,c,y", ...data.x.map((row, i) => [...row, data.y[i]].join())].join("\n"));

test("the example prints its teacher's round numbers", () => {
  const { status, stdout } = run("--example");
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Recovered a network of 3 relu neurons/);
  expect(stdout).toMatch(/output +2\.000 +-1\.500 +1\.000\n/);
});

test("--json prints the neurons, and --out a model that predicts", () => {
  const out = join(folder, "model.json");
  const found = JSON.parse(run(table, "--json", "--out", out).stdout);
  expect(found).toMatchObject({ activation: "tanh", width: 2, linear: null, warnings: [], columns: ["a", "b", "c"] });
  expect(compareNeurons(neurons, found.neurons, "tanh").error).toBeLessThan(1e-10);
  const [c, a, b] = [2, 0, 1].map((j) => data.x[0][j]);
  const { prediction } = loadModel(JSON.parse(readFileSync(out, "utf8"))).predict([{ c, a, b }]);
  expect(prediction[0]).toBeCloseTo(data.y[0], 10);
});

test("a method whose assumption fails names it, and writes nothing", () => {
  const out = join(folder, "refused.json");
  const { status, stderr } = run(table, "--method", "landscape", "--activation", "tanh", "--out", out);
  expect([status, existsSync(out)]).toEqual([2, false]);
  expect(stderr).toMatch(/c_4/);
});

test("a streamed table whose sample is too small for its network gives the search more rows", () => {
  const wide = teacher({ activation: "tanh", columns: 300, width: 2, rows: 3000 }, 2);
  const path = join(folder, "wide.csv");
  const lines = wide.data.x.map((row, i) => [...row, wide.data.y[i]].join());
  writeFileSync(
    path,
    [
      [...wide.data.x[0].keys()]
        .map((j) => `x${j},`)
        .join("")
        .concat("y"),
      ...lines,
    ].join("\n"),
  );
  const found = JSON.parse(run(path, "--activation", "tanh", "--memory", "4", "--json").stdout);
  expect(found.status).toBe("exact");
  expect(compareNeurons(wide.neurons, found.neurons, "tanh").error).toBeLessThan(1e-10);
}, 30_000);

test("a negative verdict is printed once, and stays among the warnings of --json", () => {
  const args = [table, "--activation", "tanh", "--width", "1"];
  const { stdout, stderr } = run(...args);
  expect(stdout).toMatch(/^Not a recovery/);
  expect(stderr).not.toContain("Not a recovery");
  expect(JSON.parse(run(...args, "--json").stdout).warnings).toEqual([stdout.split("\n")[0]]);
});

test("a published method's unpolished neurons are neither called recovered nor called wrong", () => {
  const found = JSON.parse(
    run(table, "--method", "sgd", "--activation", "tanh", "--width", "2", "--steps", "50", "--json").stdout,
  );
  expect(found.status).toBe("approximate");
  expect(found.verdict).toMatch(/^An unpolished estimate/);
});
