/** Every check on every method. To run a part: npx vitest run test/battery -t "fit sir" */
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as portable from "../../src/index.ts";
import { scratchFolder } from "../passes/files.ts";
import { CHECKS } from "./checks.ts";
import { METHODS } from "./methods.ts";
import { LARGE_ROWS, ROWS, withGradients, writePaddedShards } from "./tables.ts";

const folder = scratchFolder();
const plainShards = writePaddedShards(join(folder, "shards"), LARGE_ROWS, 64);
const gradientShards = writePaddedShards(join(folder, "gradients"), withGradients(LARGE_ROWS), 64);

/** What a check is given. `base` is the method's result on ROWS, which is found once. */
function subjectOf({ learner, options, tolerance, standardError }, otherOptions = {}) {
  const shards = options.gradients ? gradientShards : plainShards;
  const run = (data, more = {}, entry = portable) =>
    entry[learner](options.gradients && Array.isArray(data) ? withGradients(data) : data, {
      target: "y",
      ...options,
      ...otherOptions,
      ...more,
    });
  let base: Promise<unknown> | undefined;
  return { learner, tolerance, standardError, shards, run, base: () => (base ??= run(ROWS)) };
}

for (const method of METHODS) {
  describe(method.name, () => {
    const usual = subjectOf(method);
    for (const [name, usualCheck] of Object.entries(CHECKS)) {
      const { because, options, check = usualCheck } = method.exceptions[name] ?? {};
      test(because ? `${name} (${because})` : name, () => check(options ? subjectOf(method, options) : usual));
    }
  });
}

test("every exception names a check", () => {
  const excepted = METHODS.flatMap(({ exceptions }) => Object.keys(exceptions));
  expect(excepted.filter((name) => !(name in CHECKS))).toEqual([]);
});
