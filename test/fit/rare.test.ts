import { expect, test } from "vitest";
import { fit } from "../../src/node.ts";
import { Random } from "../../src/numeric/random.ts";
import { sum } from "../../src/numeric/vector.ts";
import { withDataset } from "../../src/passes/executors/open.ts";
import { Task } from "../../src/passes/task.ts";
import { withRareStrata } from "../../src/sample/strata.ts";
import { delimited, temporaryFolder, times } from "../table/helpers.ts";

const { write } = temporaryFolder();
const STREAMED = { memory: 8, threads: 1 };

function draw(rows, make) {
  const random = new Random(2);
  return times(rows, (i) => make(Array.from(random.normals(4)), i, random));
}
const fileOf = (name, rows) =>
  write(name, delimited(rows.map((row) => row.map((cell) => (typeof cell === "number" ? +cell.toFixed(3) : cell)))));

test("a stratified sample holds every row of a rare class, and still stands for the whole table", async () => {
  const rows = draw(150_000, (x, i) => [...x, +(i % 2500 === 7)]);
  for (const data of [rows, fileOf("class.csv", rows)]) {
    const { sample } = await withDataset(data, STREAMED, (dataset) => withRareStrata(dataset, new Task()));
    expect([...sample.weights.filter((_, i) => sample.y.data[i] === 1)]).toEqual(times(60, () => 1));
    expect(sum(sample.weights) / rows.length).toBeCloseTo(1, 2);
  }
});

test("a class of one row in 2,000 shows its direction", async () => {
  const rows = draw(150_000, (x, _, random) => [...x, +(random.uniform() < Math.exp(2 * x[1] - 9.6))]);
  const { directions } = await fit(rows, { quick: true });
  expect(directions).toEqual([[0, 1, 0, 0].map((weight) => expect.closeTo(weight, 0))]);
});

test("a regime in the last 1% of the rows is found", async () => {
  const rows = draw(40_000, (x, i, random) => {
    const isNew = i >= 39_600;
    return [...x, isNew ? "new" : "old", x[0] + (isNew ? 3 * x[2] : 0) + 0.2 * random.normal()];
  });
  const { model, columnTests } = await fit(rows, { quick: true });
  expect(columnTests[2].pValue).toBeLessThan(1e-3);
  const { prediction } = model.predict(["new", "old"].map((site) => [0, 0, 1, 0, site]));
  expect(prediction).toEqual([expect.closeTo(3, 0), expect.closeTo(0, 1)]);
});

test.each([
  ["a flag", () => 0, 1],
  ["a second level", () => "old", "new"],
  ["a third level", (i) => "ab"[i % 2], "c"],
])("%s in a short run of a stream's rows gets its effect", async (name, usual, rare) => {
  const rows = draw(200_000, (x, i, random) => {
    const isRare = i >= 101_000 && i < 101_100;
    return [x[0], x[1], isRare ? rare : usual(i), x[0] + (isRare ? 10 : 0) + 0.3 * random.normal()];
  });
  const path = fileOf(`${name}.csv`, [["a", "b", "c", "y"], ...rows]);
  const { model, warnings } = await fit(path, { ...STREAMED, quick: true });
  expect(warnings).toEqual([]);
  expect(model.predict([{ a: 0, b: 0, c: rare }]).prediction[0]).toBeCloseTo(10, 0);
});
