import { describe, expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands.ts";
import * as portable from "../../src/index.ts";
import * as node from "../../src/node.ts";
import { InputError, spell } from "../../src/numeric/errors.ts";
import { generate } from "../../src/theory.ts";

const data = generate("single-index", { rows: 120, columns: 3, noise: 0.1 });
const { model } = await portable.fit(data, { method: "sir", dims: 1, link: true });
const LEARNERS = { fit: portable.fit, recover: portable.recover };

async function refusalOf(work) {
  try {
    await work();
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return error;
  }
  expect.unreachable("nothing was refused");
}

describe.each([
  ["fit", (options) => portable.fit(data, options), "target", "targets"],
  ["fit in Node", (options) => node.fit(data, options), "memory", "memroy"],
  ["recover", (options) => portable.recover(data, options), "maxWidth", "max_width"],
  ["diagnose", (options) => portable.diagnose(data, options), "dims", "dim"],
  ["generate", (options) => generate("teacher", options), "rowSeed", "rowseed"],
  ["readTable", (options) => portable.readTable("a,y\n1,2\n", options), "decimal", "decimals"],
  ["predict", (options) => model.predict([[0, 0, 0]], options), "level", "levels"],
])("%s", (_, call, option, misspelt) => {
  test("offers the nearest name for a misspelt option", async () => {
    const error = await refusalOf(() => call({ [misspelt]: 1 }));
    expect(error).toMatchObject({ code: "unknown-option", option: misspelt });
    expect(error.message).toMatch(new RegExp(`"${misspelt}".* ${option}$`));
  });

  test("refuses options that are no object", async () => {
    for (const options of [null, 3, "y", ["y"], new Map()]) {
      expect((await refusalOf(() => call(options))).message).toMatch(/options .* must be an object/);
    }
  });

  test("refuses a value of the wrong type", async () => {
    for (const value of [Number.NaN, true, Object.create(null), Symbol("odd")]) {
      expect(await refusalOf(() => call({ [option]: value }))).toMatchObject({ code: "bad-option", option });
    }
  });

  test("takes null and undefined for absent", async () => {
    const plain = JSON.stringify(await call({}));
    for (const none of [null, undefined])
      expect(JSON.stringify(await call({ [option]: none, [misspelt]: none }))).toBe(plain);
  });
});

test.each([
  ["fit", { response: "class" }, "response"],
  ["fit", { slices: 5 }, "slices"],
  ["fit", { spark: "local" }, "spark"],
  ["fit", { method: "filtered-pca", threshold: 1, filter: Math.abs }, "threshold"],
  ["recover", { width: 65 }, "width"],
  ["recover", { method: "sgd", width: 1.5 }, "width"],
  ["recover", { method: "sgd", width: 1, stepSize: 0 }, "stepSize"],
  ["recover", { method: "pca", steps: 10 }, "steps"],
])("%s refuses %j", async (learner, options, option) => {
  expect(await refusalOf(() => LEARNERS[learner](data, options))).toMatchObject({ code: "bad-option", option });
});

test("an option that resembles none gets the list of them", async () => {
  const error = await refusalOf(() => model.predict([[0, 0, 0]], { confidence: 0.9 }));
  expect(error.message).toBe('predict has no option "confidence"; it has "level", "gradients"');
});

test("a threshold is the filter that the command line's flag gives", async () => {
  const fitWith = (options) => portable.fit(data, { method: "filtered-pca", dims: 1, ...options });
  const { directions } = await fitWith({ threshold: 0.5 });
  expect(directions).toEqual((await fitWith({ filter: { threshold: 0.5 } })).directions);
  expect(directions).not.toEqual((await fitWith({})).directions);
});

test("an error crosses to another process with its code, its option and its mentions", async () => {
  const error = await refusalOf(() => portable.fit(data, { ignore: ["--target"] }));
  const refusal = JSON.parse(JSON.stringify(error.refusal));
  const copy = new InputError(refusal.wording, refusal);
  expect(copy).toMatchObject({ message: error.message, code: "no-such-column", option: "ignore" });
  expect(spell(refusal.wording, ({ option }) => `<${option}>`)).toContain('"--target" (given as <ignore>)');
});

test("every command's schema is plain data", () => {
  for (const { options } of COMMANDS) expect(JSON.parse(JSON.stringify(options))).toStrictEqual(options);
});
