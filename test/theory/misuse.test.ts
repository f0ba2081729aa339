import { expect, test } from "vitest";
import { InputError } from "../../src/numeric/errors.ts";
import * as theory from "../../src/theory.ts";

const random = new theory.Random(1);
const target = theory.parity({ columns: 3, support: [0] });
const descent = { model: theory.linearModel, start: [0, 0, 0], steps: 2, stepSize: 0.1, noise: 0.1, random };
/** These take no arguments, or are plain building blocks. */
const EXEMPT = ["ACTIVATION_NAMES", "ClipNetwork", "Random", "linearModel", "listExperiments", "matrix"];

test.each(Object.entries(theory).filter(([name]) => !EXEMPT.includes(name)))("%s refuses junk", async (_, call) => {
  for (const junk of [undefined, null, "junk", {}]) {
    await expect(async () => call(junk, junk, junk)).rejects.toThrow(InputError);
  }
});

test.each([theory.designedObjective, theory.truncatedObjective])(
  "an objective refuses a junk teacher",
  async (call) => {
    for (const junk of [undefined, null, "junk", 5, {}, { x: "junk" }]) {
      await expect(call("relu", junk)).rejects.toThrow(InputError);
    }
  },
);

test.each([
  [() => theory.drawSample(target, 5), /random must be a stream such as new Random/],
  [() => theory.drawSample(theory.parityFamily({ columns: 3 }), 5, random), /the target must be one from/],
  [() => theory.noisyDescent(target, { ...descent, model: undefined }), /model must be a function/],
  [() => theory.simulatedDescent(target, descent), /the oracle must be one from/],
  [
    () => theory.noisyDescent(target, { ...descent, ...theory.shallowModel({ columns: 4, width: 1 }, random) }),
    /4 columns/,
  ],
  [() => theory.parity({ columns: 3, support: 2 }), /support must be an array, got 2/],
  [() => theory.familyAdversary(target, { tolerance: 0.1 }), /the family must be one from/],
  [() => theory.statisticalOracle(target).ask(0.5), /query must be a function/],
  [() => theory.subspaceError([[1, 0]], [[1, 0, 0]]), /2 columns and truth has 3/],
  [
    () =>
      new theory.ClipNetwork({ inputs: 1, starts: Int32Array.of(0, 1), sources: Int32Array.of(9) }, Float64Array.of(1)),
    /source/,
  ],
])("a likely slip is named (%#)", (call, cause) => {
  expect(call).toThrow(InputError);
  expect(call).toThrow(cause);
});

test("directions are compared as results give them, in arrays of rows", () => {
  expect(theory.largestAngleSine([[3, 4]], [[1, 0]])).toBeCloseTo(0.8, 12);
});
