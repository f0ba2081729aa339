import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parquetWriteBuffer } from "hyparquet-writer";
import { beforeAll, describe, expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import manifest from "../../package.json" with { type: "json" };
import { temporaryFolder, times } from "../table/helpers.ts";
import { freshRepository, LONG, NODES, npm, run } from "./outside.ts";

const { folder } = temporaryFolder();
const tarball = join(folder, `fewdim-${manifest.version}.tgz`);
// The spaces catch paths that are used as URLs or pasted into commands.
const projects = { tarball: join(folder, "from tarball"), git: join(folder, "from git") };

function install(project, ...args) {
  cpSync("test/package/project", project, { recursive: true });
  writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
  npm(project, "install", "--prefer-offline", ...args);
}

beforeAll(() => {
  npm(".", "pack", "--pack-destination", folder);
  install(projects.tarball, "--ignore-scripts", tarball);
}, LONG);

describe.each(Object.entries(projects))("installed from %s", (source, project) => {
  const installed = join(project, "node_modules", "fewdim");
  const cli = join(installed, manifest.bin.fewdim);
  const read = (...path) => readFileSync(resolve(project, ...path), "utf8");

  beforeAll(() => {
    if (source === "git") install(project, `git+${pathToFileURL(freshRepository(join(folder, "repository")))}`);
  }, LONG);

  test("the command is on the path", () => {
    expect(npm(project, "exec", "--no", "--", "fewdim", "--version").stdout.trim()).toBe(manifest.version);
  });

  test("the Spark driver and the licences of bundled code are there", () => {
    const scripts = readdirSync(join(installed, "dist")).filter((name) => /\.c?js$/.test(name));
    expect(scripts.some((name) => read(installed, "dist", name).includes("SparkContext"))).toBe(true);
    const notices = read(installed, "dist", "THIRD_PARTY.txt");
    for (const words of ["@stdlib/", "Apache License", "Boost Software", "commander"]) expect(notices).toContain(words);
    expect(read(installed, "dist", "app", "licences.txt")).toContain("@observablehq/plot");
  });

  describe.each(NODES)("on %s", (node) => {
    const fewdim = (line) => run(project, node, cli, ...line.split(" ")).stdout;

    test("the help that the build wrote is the program's own", () => {
      expect(fewdim("--help")).toBe(fewdim("help"));
    });

    test("a table is fitted, reported, predicted and exported", () => {
      fewdim("generate single-index --rows 300 --columns 4 --noise 0.1 --out small.csv");
      expect(JSON.parse(fewdim("fit small.csv --json --out m.json --report r.html")).directions).toHaveLength(1);
      expect(read("r.html")).toContain("<svg");
      expect(fewdim("predict m.json small.csv").trim().split("\n")).toHaveLength(301);
      fewdim("export m.json --out m.onnx");
      expect(read("m.onnx")).toContain("fewdim");
    });

    test("the readers that load on demand are there", async () => {
      const rows = times(60, (i) => [Math.sin(i), Math.cos(3 * i), Math.tanh(Math.sin(i))]);
      const columnData = ["a", "b", "y"].map((name, j) => ({ name, data: rows.map((row) => row[j]), type: "DOUBLE" }));
      writeFileSync(join(project, "t.parquet"), new Uint8Array(parquetWriteBuffer({ columnData })));
      writeFileSync(join(project, "t.xlsx"), await writeWorkbook([["a", "b", "y"], ...rows]).toBuffer());
      for (const file of ["t.parquet", "t.xlsx"]) {
        expect(JSON.parse(fewdim(`fit ${file} --method sir --json`)).columns).toEqual(["a", "b"]);
      }
    });

    test("a worker thread starts, and changes no result", () => {
      mkdirSync(join(project, "shards"), { recursive: true });
      fewdim("generate single-index --rows 4000 --columns 10 --noise 0.1 --out shards/0.csv");
      for (let k = 1; k < 20; k++) cpSync(join(project, "shards/0.csv"), join(project, `shards/${k}.csv`));
      const line = "fit shards --method sir --json --memory 4 --threads";
      const { stdout, stderr } = run(project, node, "--import", "./watch-workers.js", cli, ...line.split(" "), "2");
      expect(stderr).toContain("worker started");
      expect(stdout).toBe(fewdim(`${line} 1`));
    });

    test("ui serves the app", async () => {
      const server = spawn(node, [cli, "ui", "--port", "0"], { cwd: project, stdio: ["ignore", "pipe", "ignore"] });
      try {
        const address = String(await once(server.stdout, "data")).trim();
        for (const file of ["", "lab.html", "app.css", "analyse.js", "lab.js", "worker.js"]) {
          expect((await fetch(address + file)).status, file).toBe(200);
        }
      } finally {
        server.kill();
      }
    });

    test("the three entry points run", () => {
      const found = JSON.parse(run(project, node, "entries.js").stdout);
      expect(found).toEqual({ inMemory: 1, fromFile: 1, claimsHold: true });
    });
  });
});

describe("the tarball", () => {
  test("passes publint and are-the-types-wrong", () => {
    npm(".", "exec", "--no", "--", "publint", "run", tarball, "--strict");
    npm(".", "exec", "--no", "--", "attw", tarball, "--profile", "esm-only", "--no-definitely-typed");
  });

  test("has types that check in a strict project without Node's own", () => {
    const flags = "--noEmit --strict --module nodenext --target es2022 --allowJs --checkJs browser.js types.ts";
    run(projects.tarball, process.execPath, resolve("node_modules/typescript/bin/tsc"), ...flags.split(" "));
  });

  test("is bundled by Vite with no configuration and no stand-ins for Node", () => {
    const project = projects.tarball;
    const { stdout, stderr } = run(project, process.execPath, resolve("node_modules/vite/bin/vite.js"), "build");
    expect(stdout + stderr).not.toMatch(/externalized|browser-external/);
    const assets = join(project, "dist", "assets");
    const scripts = readdirSync(assets);
    for (const name of scripts) expect(readFileSync(join(assets, name), "utf8")).not.toMatch(/["'`]node:\w/);
    const [, entry] = readFileSync(join(project, "dist", "index.html"), "utf8").match(/src="\/assets\/([^"]+)"/);
    const page = ["--import", "./page-globals.js"];
    expect(run(project, process.execPath, ...page, join(assets, entry)).stdout.trim()).toBe("1 true");
  });
});
