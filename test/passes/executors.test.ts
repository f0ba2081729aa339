import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { fit as fitTable } from "../../dist/node.js";
import { optionError } from "../../src/numeric/errors.ts";
import { subspaceError } from "../../src/numeric/subspace.ts";
import { accepted, sumLeaf } from "../../src/passes/executors/job.ts";
import { withDataset } from "../../src/passes/executors/open.ts";
import { fromLine, toLine } from "../../src/passes/executors/spark-pipe.ts";
import { Threads } from "../../src/passes/executors/threads.ts";
import { Task } from "../../src/passes/task.ts";
import { survey } from "../../src/sample/survey-pass.ts";
import { estimateSubspace, SPECTRAL_METHODS } from "../../src/spectral/estimate.ts";
import { thinBlock } from "../../src/table/encode/block.ts";
import { datasetOf, firstAxes, planted } from "../spectral/tables.ts";
import { csvOf, scratchFolder, writeShards } from "./files.ts";

const folder = scratchFolder();
const table = planted((x, noise) => Math.exp(0.7 * x[0]) + 0.1 * noise, { rows: 40_000, columns: 4 });
const STREAMED = { memory: 2 };
const shards = writeShards(join(folder, "shards"), table, 20);

function cli(args, env = {}) {
  return spawnSync(process.execPath, ["dist/cli.js", ...args], { encoding: "utf8", env: { ...process.env, ...env } });
}

describe("a table read as a stream", () => {
  const sorted = join(folder, "sorted.csv");
  beforeAll(() => {
    const order = table.y.map((_, i) => i).sort((i, j) => table.y[i] - table.y[j]);
    writeFileSync(sorted, csvOf({ x: order.map((i) => table.x[i]), y: order.map((i) => table.y[i]) }));
  });

  test.each(SPECTRAL_METHODS)(
    "is read once by %s, and gives the whole table's answer even if sorted",
    async (method) => {
      const estimate = (dataset) => estimateSubspace(dataset, { method, dims: 1 }, new Task());
      const whole = await estimate(datasetOf(table));
      await withDataset(sorted, STREAMED, async (dataset) => {
        const run = vi.spyOn(dataset, "run");
        const { directions } = await estimate(dataset);
        expect([dataset.isWhole, run.mock.calls.length, dataset.reading.rows]).toEqual([false, 1, 40_000]);
        expect(dataset.sample.x.rows).toBeLessThan(20_000);
        const error = subspaceError(whole.directions, firstAxes(1, 4));
        expect(subspaceError(directions, whole.directions)).toBeLessThan(Math.max(error, 0.003));
      });
    },
  );
});

test("a streamed table's rows at one point are left out on every thread", async () => {
  const x = table.x.map((values, i) => (i < 14_000 ? [0, 0, 0, 0] : values));
  const paths = writeShards(join(folder, "resting"), { x, y: table.y.map((y, i) => (i < 14_000 ? 1 : y)) }, 20);
  for (const method of ["filtered-pca", "phd", "peeling"]) {
    const { dimension, warnings } = await fitTable(paths, { ...STREAMED, method, threads: 2 });
    expect([dimension, warnings]).toEqual([1, [expect.stringContaining("have the same inputs")]]);
  }
});

describe("threads", () => {
  test.each(["auto", ...SPECTRAL_METHODS])("change no digit of %s", async (method) => {
    const fitOn = async (threads) => JSON.stringify(await fitTable(shards, { ...STREAMED, method, dims: 1, threads }));
    expect(await fitOn(2)).toBe(await fitOn(1));
  });

  test("give way to the rows that recover collects", async () => {
    const wide = join(folder, "wide.npy");
    cli(["generate", "teacher", "--rows", "6000", "--columns", "400", "--out", wide]);
    const limit = vi.spyOn(Threads.prototype, "limit");
    // 400 MB allow four threads, and 6000 x 400 values, held three times over, take the room of one.
    const collected = await withDataset(wide, { stream: true }, (dataset) =>
      survey({ ...dataset, sample: thinBlock(dataset.sample, 1000) }, new Task(), undefined, 6000),
    );
    expect([collected.sample.x.rows, limit.mock.calls]).toEqual([6000, [[3]]]);
  });

  test("report the first bad cell, wherever it was parsed", async () => {
    const y = table.y.map((value, i) => (i === 3999 || i === 5999 ? "oops" : value));
    const paths = writeShards(join(folder, "bad"), { ...table, y }, 20);
    const failure = await fitTable(paths, { ...STREAMED, method: "sir", threads: 2 }).catch((error) => error);
    expect([failure.name, failure.message]).toEqual(["InputError", expect.stringMatching(/part-1\.csv.*oops/)]);
  });

  test("leave a caller's own filter on this one", async () => {
    const options = { ...STREAMED, method: "filtered-pca", threads: 2 };
    const own = await fitTable(shards, { ...options, filter: (y) => +(Math.abs(y) >= 2) });
    const { directions } = await fitTable(shards, { ...options, filter: { threshold: 2 } });
    expect(own.directions).toEqual([directions[0].map((weight) => expect.closeTo(weight, 12))]);
  });

  test("stop when the signal is aborted", async () => {
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage.startsWith("Finding") && controller.abort();
    const options = { ...STREAMED, method: "sir", threads: 2, signal: controller.signal, onProgress };
    await expect(fitTable(shards, options)).rejects.toMatchObject({ name: "AbortError" });
  });

  test.each([{ threads: 0 }, { memory: -1 }, { spark: "" }])("options are checked: %o", async (options) => {
    await expect(fitTable(table, options)).rejects.toThrow(`${Object.keys(options)[0]} must`);
  });
});

test("the worker sums and merges lines as Spark pipes them", () => {
  const job = toLine({ pass: "moments", parameters: { centre: new Float64Array(1) }, plan: null });
  const pipe = (step, lines) =>
    spawnSync(process.execPath, ["dist/worker.js", step], {
      input: [job, ...lines].join("\n"),
      encoding: "utf8",
    }).stdout.trim();
  const part = pipe("sum", [toLine([datasetOf({ x: [[1], [2]], y: [0, 0] }).sample])]);
  const { sum } = fromLine(pipe("merge", [part, part, part]));
  expect([sum.rows, sum.sums.data[0], sum.squares.data[0]]).toEqual([6, 9, 15]);
});

test("a refusal keeps its code and option on the way back from a thread or from Spark", async () => {
  const sumBlock = () => {
    throw optionError("dates", "is needed");
  };
  const outcome = await sumLeaf({ sumBlock }, { plan: null }, datasetOf({ x: [[1], [2]], y: [0, 0] }).sample);
  for (const received of [structuredClone(outcome), fromLine(toLine(outcome))]) {
    expect(() => accepted(received)).toThrow(expect.objectContaining({ code: "bad-option", option: "dates" }));
  }
});

test("without Python, --spark says how to get pyspark", () => {
  const { status, stderr } = cli(["fit", shards[0], "--spark", "local"], {
    PYSPARK_DRIVER_PYTHON: join(folder, "none"),
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining("conda install -c conda-forge pyspark")]);
});

test("with no table, the message says what to give", () => {
  const { status, stderr } = cli(["fit"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("name a table")]);
});

test.skipIf(process.platform === "win32")("Ctrl-C leaves no temporary file, and the old model as it was", async () => {
  const temporary = join(folder, "temporary");
  const out = join(folder, "model.json");
  mkdirSync(temporary);
  writeFileSync(out, "old");
  const child = spawn(process.execPath, ["dist/cli.js", "fit", "-", "--out", out], {
    env: { ...process.env, TMPDIR: temporary },
  });
  child.stdin.write("x,y\n1,2\n");
  await vi.waitUntil(() => readdirSync(temporary).length > 0, { timeout: 60_000 });
  child.kill("SIGINT");
  expect((await once(child, "exit"))[0]).toBe(130);
  expect([readdirSync(temporary), readFileSync(out, "utf8")]).toEqual([[], "old"]);
});
