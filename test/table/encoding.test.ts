import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { toRows } from "../../src/numeric/matrix.ts";
import { encodingSchema, inputEncoder } from "../../src/table/encode/encoding.ts";
import { encodeTable } from "../../src/table/encode/table.ts";
import { readTable } from "../../src/table/read/read.ts";
import { blockRows, delimited, encodeFile, times } from "./helpers.ts";

const x = times(8, (i) => [i, (i * i) % 7]);
const y = times(8, (i) => 2 * i + 0.5);
const records = x.map(([a, b], i) => ({ a, b, y: y[i] }));
const expected = x.map((row, i) => [...row, y[i]]);
const changed = (row, change) => records.with(row, { ...records[row], ...change });

test.each([
  ["rows", expected],
  ["rows under a header", [["a", "b", "y"], ...expected]],
  ["records", records],
  ["named columns", { x: x.map(([a]) => a), b: Float32Array.from(x, ([, b]) => b), y }],
  ["x and y", { x, y }],
  ["typed rows", { x: x.map((row) => Int8Array.from(row)), y: Float64Array.from(y) }],
  ["flat arrays", { x: Float32Array.from(x.flat()), y }],
  ["records and y", { x: records.map(({ a, b }) => ({ a, b: String(b) })), y: { height: y } }],
])("data may be %s", (_, data) => {
  const { block } = encodeTable(data);
  expect(blockRows(block)).toEqual(expected);
  expect(block.weights).toBeNull();
});

test("an array of doubles is used in place, and one with gaps is not written to", () => {
  const flat = Float64Array.from(x.flat());
  expect(encodeTable({ x: flat, y }).block.x.data.buffer).toBe(flat.buffer);
  flat[0] = Number.NaN;
  expect(encodeTable({ x: flat, y }).block.x.data[0]).toBe(4);
  expect(flat[0]).toBeNaN();
});

test.each(["", "NA", "NaN", "?", "null", "n/a", "#DIV/0!", "-", "None", null, undefined, Number.NaN])(
  "%s is a missing cell",
  (gap) => {
    const input = encodeTable(changed(0, { a: gap }));
    expect(input.block.x.data[0]).toBe(4);
    expect(input.reading.warnings.join()).toMatch(/1 missing cell.*1 in "a"/);
    const response = encodeTable(changed(0, { y: gap }));
    expect(blockRows(response.block)).toEqual(expected.slice(1));
    expect(response.reading.warnings).toEqual(["Left out 1 row with a missing response."]);
  },
);

test.each([
  ["a stray word", changed(2, { b: "abc" }), {}, /row 3, column "b": "abc" is not a number/],
  ["a stray word in y", changed(2, { y: "abc" }), {}, /row 3, column "y": "abc" is not a number/],
  ["1e200", changed(4, { a: 1e200 }), {}, /row 5, column "a": 1e\+200 is too large/],
  ["Infinity", changed(4, { y: "-inf" }), {}, /row 5, column "y": -Infinity is too large/],
  ["a constant y", { x, y: y.map(() => 0.1) }, {}, /"y" is constant/],
  ["a y that is constant up to rounding", { x, y: y.map((_, i) => (i % 2 ? 0.3 : 0.1 + 0.2)) }, {}, /"y" is constant/],
  ["a handful of rows", records.slice(0, 4), {}, /only 4 rows/],
  ["no rows", [], {}, /no rows/],
  ["no table", 3, {}, /must be an array/],
  ["no y", { x, why: y }, {}, /has x but no y/],
  ["ragged rows", expected.with(5, [1]), {}, /row 6 has 1 cell/],
  ["a short y", { x, y: y.slice(1) }, {}, /x has 8 rows but y has 7/],
  ["a misspelt target", records, { target: "yy" }, /no column "yy".*nearest names are "y"/],
  ["a negative weight", { x, y, weights: y.with(1, -1) }, {}, /row 2, column "weights": the weight -1 is negative/],
  ["no input", records, { ignore: ["a", "b"] }, /no input column/],
  ["a response that names rows", { x, y: y.map((value) => `r${value}`) }, {}, /too many for classes/],
])("%s is refused", (_, data, options, message) => {
  expect(() => encodeTable(data, options)).toThrow(message);
});

test("an error names the true row after others were left out", async () => {
  const text = delimited([["a", "y"], [1, ""], [], ...times(6, (i) => [i === 4 ? "x" : i, i])]);
  await expect(encodeFile(text)).rejects.toThrow('t.csv, row 6 (line 8), column "a"');
});

describe("responses", () => {
  const classesOf = (labels, options) =>
    encodeTable({ x, y: times(8, (i) => labels[i % labels.length]) }, options).schema.responses[0].classes;

  test("text, truth values and two numbers are classes, unless overridden", () => {
    expect(classesOf(["None", "b", "Na"])).toEqual(["Na", "None", "b"]);
    expect(classesOf([true, "FALSE"])).toEqual(["false", "true"]);
    expect(classesOf([10, 9])).toEqual(["9", "10"]);
    expect(classesOf([10, 9, 8])).toBeNull();
    expect(classesOf([10, 9, 8], { response: "classes" })).toEqual(["8", "9", "10"]);
    expect(classesOf([true, false], { response: "number" })).toBeNull();
  });

  test("there may be several, matched whatever their letter case", () => {
    const { schema, block } = encodeTable(records, { target: [" Y", "a"] });
    expect([schema.columns, schema.responses.map(({ name }) => name)]).toEqual([["b"], ["y", "a"]]);
    expect(toRows(block.y)[3]).toEqual([6.5, 3]);
    expect(encodeTable({ x, y: x }).block.y.cols).toBe(2);
  });
});

describe("inputs", () => {
  const shop = times(200, (i) => ({
    id: i + 1,
    code: `c${i}`,
    product: i < 150 ? `p${i % 3}` : `rare${i % 25}`,
    doors: ["2", "4", "5+"][i % 3],
    size: i % 9 === 0 ? null : Math.sin(i),
    y: Math.cos(i),
  }));

  test("identifiers are left out and rare levels pooled, with warnings", () => {
    const { schema, reading } = encodeTable(shop);
    expect(schema.columns).toEqual(["product=p1", "product=p2", "product=(other)", "doors=4", "doors=5+", "size"]);
    expect(reading.warnings.join()).toMatch(/Pooled.*"product".*"id": it numbers the rows.*"code": it differs/);
  });

  test("columns, ignore and categories choose and override", () => {
    expect(encodeTable(shop, { columns: ["id,size"] }).schema.columns).toEqual(["id", "size"]);
    expect(encodeTable(records, { ignore: ["a"], categories: ["b"] }).schema.columns).toEqual(["b=1", "b=2", "b=4"]);
  });

  test("row order changes nothing", () => {
    expect(encodeTable(shop.toReversed()).schema).toEqual(encodeTable(shop).schema);
  });

  test("counts equal repeated rows", () => {
    const weighted = encodeTable(
      shop.map((row, i) => ({ ...row, w: i % 4 })),
      { counts: "w" },
    );
    const repeated = encodeTable(shop.flatMap((row, i) => times(i % 4, () => row)));
    expect(weighted.schema.encoding.inputs).toEqual(repeated.schema.encoding.inputs);
    const { block } = weighted;
    expect(blockRows(block).flatMap((row, i) => times(block.weights[i], () => row))).toEqual(blockRows(repeated.block));
  });

  test("a large table without gaps fills with the mean", () => {
    const flat = Float64Array.from({ length: 120000 }, (_, k) => (k % 4 ? 1 : 9));
    const { inputs } = encodeTable({ x: flat, y: flat.subarray(0, 60000) }).schema.encoding;
    expect(inputs[0]).toMatchObject({ fill: 5, low: 1, high: 9 });
  });
});

describe("new rows", () => {
  const training = times(8, (i) => ({ name: `n${i}`, a: i, g: "uuvw"[i % 4], y: y[i] }));
  const saved = JSON.stringify(encodeTable(training).schema.encoding);
  const encode = inputEncoder(v.parse(encodingSchema, JSON.parse(saved)));

  test.each([
    ["records, reordered and with more fields", [{ g: "v", other: [], a: 2 }]],
    ["one record", { A: "2", g: " v" }],
    ["the inputs in order", [[2, "v"]]],
    ["a flat row", [2, "v"]],
    ["the training columns without y", [["n", 2, "v"]]],
    ["all the training columns", [["n", 2, "v", 0]]],
    ["named columns", { a: [2], g: ["v"] }],
    ["x with names", { x: [["v", 2]], columns: ["g", "a"] }],
  ])("may be %s", (_, rows) => {
    expect(encode(rows)).toEqual({
      x: { rows: 1, cols: 3, data: Float64Array.of(2, 1, 0) },
      warnings: [],
      extrapolated: 0,
    });
  });

  test("gaps, new categories and far values keep their rows, and are reported", async () => {
    const { x, warnings, extrapolated } = encode(await readTable("g,a\nz,1\n,\nu,100\n"));
    expect(toRows(x)).toEqual([
      [1, 0.25, 0.25],
      [4, 0.25, 0.25],
      [100, 0, 0],
    ]);
    expect(extrapolated).toBe(1);
    expect(warnings.join()).toMatch(/2 missing cells.*not seen in training.*"z".*1 row has an input far outside/);
  });

  test("a missing input, a wrong width and a word are named", () => {
    expect(() => encode([{ a: 1, gg: "u" }])).toThrow(/no column "g"/);
    expect(() => encode([[1]])).toThrow(/1 column and no column names, but the model takes 2/);
    expect(() =>
      encode([
        [1, "u"],
        ["one", "u"],
      ]),
    ).toThrow(/row 2, column "a": "one" is not a number/);
  });

  test("no rows give no rows", () => {
    expect(encode([]).x).toMatchObject({ rows: 0, cols: 3 });
  });

  test("a column named __proto__ is a column", async () => {
    const { schema } = await encodeFile(delimited([["__proto__", "=SUM(A1)", "y"], ...expected]));
    const rows = JSON.parse('[{"=SUM(A1)": 1, "__proto__": 2}]');
    expect([...inputEncoder(schema.encoding)(rows).x.data]).toEqual([2, 1]);
  });

  test("an edited encoding is rejected", () => {
    expect(v.is(encodingSchema, JSON.parse(saved.replace("[0.25,0.25]", "[0.25]")))).toBe(false);
  });
});

test("a matrix serves as x", () => {
  const x = { rows: 6, cols: 2, data: Float64Array.of(1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 4, 7) };
  const y = Float64Array.of(1, 2, 3, 4, 5, 7);
  expect(encodeTable({ x, y }).block.x).toEqual(x);
  expect(() => encodeTable({ x: { ...x, rows: 5 }, y })).toThrow("x is a 5 x 2 matrix, but has 12 values");
});

test("levels that look alike stay apart, and are named", () => {
  const sites = ["north", "south", "North.", "north", "south", "east"];
  const { schema, reading } = encodeTable({ site: [...sites, ...sites], y: [...sites, ...sites].map((_, i) => i) });
  expect(schema.columns).toHaveLength(3);
  expect(reading.warnings).toEqual([
    expect.stringMatching(/^In "site", "north"(,| and) "North\." are separate levels/),
  ]);
});
