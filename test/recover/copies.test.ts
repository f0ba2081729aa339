import { join } from "node:path";
import { expect, test } from "vitest";
import { Random } from "../../src/numeric/random.ts";
import { range } from "../../src/numeric/vector.ts";
import { withDataset } from "../../src/passes/executors/open.ts";
import { Task } from "../../src/passes/task.ts";
import { recover } from "../../src/recover/recover.ts";
import { RECOVER_METHODS } from "../../src/recover/result.ts";
import { poolOf } from "../../src/sample/pool.ts";
import { scratchFolder, writeShards } from "../passes/files.ts";

const ROWS = 400;
const random = new Random(1);
// Four decimals survive being written to a file.
const rounded = (value) => Math.round(value * 1e4) / 1e4;
const x = range(ROWS).map(() => [...random.normals(5)].map(rounded));
const y = x.map(([a, b]) => rounded(Math.tanh(a - b) + 0.1 * random.normal()));

const tableOf = (indices) => ({ x: indices.map((i) => x[i]), y: indices.map((i) => y[i]) });
const pasted = (copies) => range(copies * ROWS).map((i) => i % ROWS);
const essence = ({ width, status, neurons, r2 }) => ({ width, status, neurons, r2 });
const folder = scratchFolder();

test.each(RECOVER_METHODS)("%s gives a pasted table the answer of one copy", async (method) => {
  const options = { method, ...(method === "sgd" && { width: 2, steps: 200 }) };
  const once = await recover({ x, y }, options);
  expect(essence(await recover(tableOf(pasted(4)), options))).toEqual(essence(once));
});

test.each([2, 30])("%i shuffled copies add no neuron, and no precision", async (copies) => {
  const once = await recover({ x, y });
  const found = await recover(tableOf(new Random(2).shuffle(pasted(copies))));
  expect([found.width, found.status, found.reading.rows]).toEqual([1, "recovered", copies * ROWS]);
  expect(found.neurons[0].angleError / once.neurons[0].angleError).toBeCloseTo(1, 1);
});

test("a row written very often counts once", async () => {
  const found = await recover(tableOf([...range(ROWS), ...Array(200).fill(0)]));
  expect([found.width, found.status]).toEqual([1, "recovered"]);
});

test("copies are found across the blocks of a stream", async () => {
  const shards = writeShards(join(folder, "pasted"), tableOf(pasted(6)), 7);
  const found = await withDataset(shards, { stream: true, threads: 1 }, (dataset) => recover(dataset));
  expect([found.width, found.status, found.reading.rows]).toEqual([1, "recovered", 6 * ROWS]);
  expect(found.neurons).toEqual((await recover({ x, y })).neurons);
});

test("where a stream's distinct rows are too many to hold, those drawn have the weight of all their copies", async () => {
  const indices = new Random(3).shuffle(range(ROWS).flatMap((i) => Array(i % 2 ? 6 : 3).fill(i)));
  const shards = writeShards(join(folder, "many"), tableOf(indices), 7);
  const { block } = await withDataset(shards, { stream: true, threads: 1 }, (dataset) =>
    poolOf(dataset, new Task(), 100, 100),
  );
  const sources = range(100).map((k) =>
    x.findIndex((row) => row.every((value, j) => value === block.x.data[5 * k + j])),
  );
  expect(new Set(sources).size).toBe(100);
  expect(new Set(sources.map((i, k) => block.weights[k] / (i % 2 ? 2 : 1))).size).toBe(1);
});

test("uneven copies count as their effective sample size", async () => {
  const found = await recover(tableOf(range(ROWS).flatMap((i) => Array(i % 10 ? 1 : 10).fill(i))));
  expect([found.width, found.status]).toEqual([1, "recovered"]);
});
