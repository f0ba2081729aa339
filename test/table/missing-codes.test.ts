import { describe, expect, test } from "vitest";
import { fit, loadModel } from "../../src/index.ts";
import { Random } from "../../src/numeric/random.ts";
import { toOnnx } from "../../src/report/public.ts";
import { inputEncoder } from "../../src/table/encode/encoding.ts";
import { encodeTable } from "../../src/table/encode/table.ts";
import { openSource, readBlock } from "../../src/table/files/source.ts";
import { expectSameAsPredict } from "../export/runtime.ts";
import { blockRows, delimited, temporaryFolder, times } from "./helpers.ts";

const random = new Random(3);
const normal = () => random.normal();
const between = (low, high) => () => Math.round(low + (high - low) * random.uniform());
const ROWS = 200;
const temporary = temporaryFolder();

/** Every twentieth cell of the column `name` comes from `odd`. */
function tableOf(usual, odd, name = "a") {
  return times(ROWS, (i) => ({ a: normal(), b: normal(), y: normal(), [name]: i % 20 === 7 ? odd(i) : usual(i) }));
}

describe.each(["a", "y"])("in the column %s", (name) => {
  test.each([
    ["-999", normal, () => -999],
    ["1e30", normal, () => 1e30],
    ["netCDF's fill value", normal, () => 9.969209968386869e36],
    ["-999.9 in single precision", normal, () => Math.fround(-999.9)],
    ["a penalty of a million", normal, () => 1e6],
    ["99 among ratings", between(1, 5), () => 99],
    ["-999 among large positive values", between(0, 1e5), () => -999],
    ["several codes", between(18, 90), (i) => [-9, 998, 999][i % 3]],
  ])("%s is a gap", (_, usual, odd) => {
    const rows = tableOf(usual, odd, name);
    const { block, reading } = encodeTable(rows);
    const withGaps = rows.map((row, i) => (i % 20 === 7 ? { ...row, [name]: null } : row));
    expect(blockRows(block)).toEqual(blockRows(encodeTable(withGaps).block));
    expect(reading.warnings[0]).toMatch(
      new RegExp(`^Read as missing: .* in "${name}" \\(\\d+ cells\\).*--missing none`),
    );
    expect(blockRows(encodeTable(rows, { missing: "none" }).block)).toEqual(rows.map(Object.values));
  });

  test.each([
    ["an age of 99", between(18, 90), () => 99],
    ["999 at the top of its scale", between(0, 990), () => 999],
    ["-99 among values of both signs", between(-60, 60), () => -99],
    ["a far group that ends in 999", normal, (i) => 999 - (i % 3) * 20],
    ["a far setting", normal, () => 500],
    ["a step of a logarithmic grid", (i) => 10 ** (i % 6), () => 1e6],
    ["a column in huge units", () => 1e19 * Math.exp(normal()), () => 1e21 * Math.exp(normal())],
    ["a far group in huge units", normal, () => 1e25 * (5 + normal())],
  ])("%s stays", (_, usual, odd) => {
    const rows = tableOf(usual, odd, name);
    expect(blockRows(encodeTable(rows).block)).toEqual(rows.map(Object.values));
  });
});

test("declared codes may be words, lie among real values, or belong to one column", () => {
  const rows = times(30, (i) => ({ a: i === 3 ? "unknown" : i - 1, b: i % 15, y: i === 9 ? "unknown" : i }));
  for (const missing of ["-1, unknown,B=0", [-1, "unknown", "b=0"]]) {
    expect(encodeTable(rows, { missing }).reading.warnings.join()).toMatch(
      /Left out 1 row with a missing response.*Filled in 4 missing cells.*2 in "a", 2 in "b"/,
    );
  }
  expect(() => encodeTable(rows, { missing: "c=0" })).toThrow(/no column "c"/);
  expect(() => encodeTable(rows, { missing: [{}] })).toThrow(/must list numbers or words/);
});

test("a saved model and its ONNX graph take the table's codes for gaps, in any column", async () => {
  const rows = tableOf(normal, () => -999).map((row) => ({ ...row, y: row.b + Math.max(-3, row.a) + 0.1 * row.y }));
  const model = loadModel(JSON.stringify((await fit(rows, { missing: "b=0.5" })).model));
  const coded = [
    [-999, 1],
    [1, -999],
    [0.5, 0.5],
  ];
  const expected = model.predict([
    [null, 1],
    [1, null],
    [0.5, null],
  ]);
  expect(model.predict(coded).prediction).toEqual(expected.prediction);
  expect(model.predict([coded[2]]).warnings[0]).toBe('Read as missing: 0.5 in "b" (1 cell).');
  const { prediction, coordinates, novelty } = expected;
  await expectSameAsPredict(await toOnnx(model), coded, {
    responses: [{ kind: "number", prediction }],
    coordinates,
    novelty,
  });
});

test("a streamed table counts its codes", async () => {
  const rows = tableOf(normal, () => -999).map((row, i) => [row.a, i % 50 ? row.y : 1e30]);
  const path = temporary.write("coded.csv", delimited([["a", "y"], ...rows]));
  const { plan, blocks } = await openSource([path], { stream: true });
  const { block, tally } = await readBlock(plan, blocks[0]);
  expect(blockRows(block)).toEqual(blockRows(encodeTable(rows).block));
  expect([tally.coded.get("a").get(-999), tally.coded.get("y").get(1e30)]).toEqual([10, 4]);
});

describe("a rare word", () => {
  const cars = times(60, (i) => ({ cylinders: i === 0 ? "rotary" : 4 + 2 * (i % 3), mass: normal(), y: normal() }));

  test.each([0, 1])("among a few whole numbers is a gap, whether or not training saw it (%i)", (first) => {
    const { schema } = encodeTable(cars.slice(first));
    const { x, warnings } = inputEncoder(schema.encoding)([cars[0]]);
    expect([schema.columns, x.data[0]]).toEqual([["cylinders", "mass"], 6]);
    expect(warnings[0]).toContain('"rotary" in "cylinders"');
  });

  test("among measurements is refused, in training and in new rows", () => {
    const mistyped = { ...cars[1], mass: "heavy" };
    expect(() => encodeTable([...cars, mistyped])).toThrow(/row 61, column "mass"/);
    expect(() => inputEncoder(encodeTable(cars).schema.encoding)([mistyped])).toThrow(/"heavy" is not a number/);
  });
});
