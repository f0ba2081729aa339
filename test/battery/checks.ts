/** The checks that every method faces. Each takes the subject that battery.test.ts makes of a method. */
import { Tinypool } from "tinypool";
import { expect, onTestFinished, vi } from "vitest";
// A worker runs dist/worker.js, which only the built package can find.
import * as built from "../../dist/node.js";
import * as portable from "../../src/index.ts";
import * as node from "../../src/node.ts";
import { answerOf, expectSame, expectSameDirections, expectTruth, inUnits, PLAIN_UNITS } from "./answers.ts";
import { FRESH_ROWS, LARGE_ROWS, NOISE_ROWS, ROWS, STREAMED } from "./tables.ts";

async function expectUnchanged(subject, rows, units?) {
  expectSame(answerOf(await subject.run(rows), units), answerOf(await subject.base()), subject.tolerance);
}

const ODD_UNITS = {
  a: { scale: 1e-9, offset: 0 },
  b: { scale: 1e12, offset: 0 },
  c: { scale: 86_400, offset: 1.7e9 },
  d: { scale: 1, offset: -273 },
  y: { scale: 1e8, offset: 5e8 },
};

const ENTRY_POINTS = [portable, node];

const GAPS = [null, undefined, Number.NaN, "", "NA", "?", "null"];

const medianOfOddCount = (values) => values.toSorted((a, b) => a - b)[(values.length - 1) / 2];

const remarksOf = ({ warnings, reading }) => [...warnings, ...reading.notes].join("\n");

/** Outliers may move a slice's edge or change the noise model, but by less than new rows would. */
async function expectNearlyUnchanged(subject, result) {
  expectSameDirections(answerOf(result), answerOf(await subject.base()), subject.standardError);
  expectTruth(answerOf(result), subject.standardError);
}

async function expectRefusal(run, cause) {
  await expect(run).rejects.toThrow(portable.InputError);
  await expect(run).rejects.toThrow(cause);
}

/** The result on LARGE_ROWS, all of which were counted, but never held at once. */
export async function streamedResult(subject) {
  const result = await subject.run(subject.shards, STREAMED, node);
  expect(result.sample.x?.rows ?? result.sample.z.length, "rows held").toBeLessThan(0.75 * LARGE_ROWS.length);
  expect(result.reading.rows).toBe(LARGE_ROWS.length);
  return result;
}

export const CHECKS = {
  async "finds a planted neuron"(subject) {
    expectTruth(answerOf(await subject.base()), subject.standardError);
  },

  async units(subject) {
    await expectUnchanged(subject, inUnits(ROWS, ODD_UNITS), ODD_UNITS);
  },

  async "order of rows"(subject) {
    await expectUnchanged(
      subject,
      ROWS.toSorted((first, second) => first.y - second.y),
    );
  },

  async "order of columns"(subject) {
    await expectUnchanged(
      subject,
      ROWS.map(({ a, b, c, d, y, ...rest }) => ({ b, y, d, c, a, ...rest })),
    );
  },

  async "pasted rows"(subject) {
    await expectUnchanged(subject, [...ROWS, ...ROWS, ...ROWS, ...ROWS]);
  },

  async "gaps in the response"(subject) {
    const unanswered = GAPS.map((gap, i) => ({ ...FRESH_ROWS[i], y: gap }));
    const result = await subject.run(ROWS.toSpliced(100, 0, ...unanswered));
    expectSame(answerOf(result), answerOf(await subject.base()), subject.tolerance);
    expect(remarksOf(result)).toContain(`${GAPS.length} rows`);
  },

  async "gaps in an input"(subject) {
    // The column lies far from 0, so that a gap read as 0 would show.
    const units = { ...PLAIN_UNITS, a: { scale: 1, offset: 5 } };
    const rows = inUnits(ROWS, units);
    const filling = medianOfOddCount(rows.slice(GAPS.length).map(({ a }) => a));
    const withCells = (cell) => rows.map((row, i) => (i < GAPS.length ? { ...row, a: cell(i) } : row));
    const result = await subject.run(withCells((i) => GAPS[i]));
    const filled = await subject.run(withCells(() => filling));
    expectSame(answerOf(result, units), answerOf(filled, units), subject.tolerance);
    expect(remarksOf(result)).toContain(`${GAPS.length} missing`);
  },

  async "outliers in the inputs"(subject) {
    const result = await subject.run([...ROWS, { ...FRESH_ROWS[0], a: 1e6 }, { ...FRESH_ROWS[1], d: -1e6 }]);
    await expectNearlyUnchanged(subject, result);
    expect(remarksOf(result)).toContain("2 rows");
  },

  async "outliers in the response"(subject) {
    const result = await subject.run([...ROWS, { ...FRESH_ROWS[0], y: 1e4 }, { ...FRESH_ROWS[1], y: 3e5 }]);
    await expectNearlyUnchanged(subject, result);
  },

  async "pure noise"(subject) {
    expect(answerOf(await subject.run(NOISE_ROWS)).size).toBe(0);
  },

  async "save and reload"(subject) {
    const { model } = await subject.base();
    const saved = JSON.stringify(model);
    const reloaded = portable.loadModel(saved);
    expect(reloaded.predict(FRESH_ROWS)).toEqual(model.predict(FRESH_ROWS));
    expect(JSON.parse(JSON.stringify(reloaded))).toEqual(JSON.parse(saved));
  },

  async "one row against a batch"(subject) {
    const { model } = await subject.base();
    const rows = [...FRESH_ROWS, { ...FRESH_ROWS[0], a: null }, { ...FRESH_ROWS[1], b: 1e4 }];
    const valuesAt = ({ prediction, lower, upper, coordinates }, i) =>
      [prediction[i], lower[i], upper[i], coordinates[i] ?? []].flat();
    const batch = model.predict(rows);
    for (const [i, row] of rows.entries()) {
      expect(valuesAt(batch, i).every(Number.isFinite)).toBe(true);
      expect(valuesAt(model.predict([row]), 0)).toEqual(valuesAt(batch, i).map((value) => expect.closeTo(value, 9)));
    }
  },

  async threads(subject) {
    const sentToWorker = vi.spyOn(Tinypool.prototype, "run");
    onTestFinished(() => sentToWorker.mockRestore());
    const digitsOn = async (threads) => {
      const result = await subject.run(subject.shards, { ...STREAMED, threads }, built);
      return JSON.stringify([result, result.model]);
    };
    const alone = await digitsOn(1);
    expect(sentToWorker).not.toHaveBeenCalled();
    expect(await digitsOn(2)).toBe(alone);
    expect(sentToWorker).toHaveBeenCalled();
  },

  async streaming(subject) {
    const streamed = answerOf(await streamedResult(subject));
    // A fit to the sample alone would differ by about twice this.
    const standardError = subject.standardError * Math.sqrt(ROWS.length / LARGE_ROWS.length);
    expectSameDirections(streamed, answerOf(await subject.run(LARGE_ROWS)), standardError);
    expectTruth(streamed, standardError);
  },

  async "abort before the start"(subject) {
    const reason = new Error("no longer wanted");
    await expect(subject.run(ROWS, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
  },

  async "abort under way"(subject) {
    const reason = new Error("no longer wanted");
    const controller = new AbortController();
    const stages = new Set();
    const onProgress = ({ stage }) => {
      stages.add(stage);
      controller.abort(reason);
    };
    await expect(subject.run(ROWS, { signal: controller.signal, onProgress })).rejects.toBe(reason);
    expect(stages.size, "stages begun").toBe(1);
  },

  async "a misspelt option"(subject) {
    for (const entry of ENTRY_POINTS) await expectRefusal(subject.run(ROWS, { targets: "y" }, entry), /targets/);
  },

  async "null options"(subject) {
    for (const entry of ENTRY_POINTS) await expectRefusal(entry[subject.learner](ROWS, null), /options/);
  },

  async "an option of the wrong type"(subject) {
    for (const entry of ENTRY_POINTS) {
      for (const [name, value] of Object.entries({ seed: "one", target: {}, signal: true, onProgress: "log" })) {
        await expectRefusal(subject.run(ROWS, { [name]: value }, entry), name);
      }
    }
  },
};
