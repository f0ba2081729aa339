import { describe, expect, test } from "vitest";
import { matrix } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { range } from "../../src/numeric/vector.ts";
import { toDataset } from "../../src/passes/dataset.ts";
import { portable } from "../../src/passes/executors/job.ts";
import { fromLine, toLine } from "../../src/passes/executors/spark-pipe.ts";
import { foldsOf } from "../../src/sample/folds.ts";
import { mergeRepeats } from "../../src/sample/repeats.ts";
import { sampleOf } from "../../src/sample/sample.ts";
import { blockRange, filterBlock, selectBlockRows, stackBlocks, thinBlock } from "../../src/table/encode/block.ts";

const vector = (values) => Float64Array.from(values);

function blockOf(values, extras) {
  const x = matrix(values.length, 1, vector(values));
  return { x, y: x, weights: null, extras };
}

test.each([
  ["a range", (block) => blockRange(block, 5, 20)],
  ["a selection", (block) => selectBlockRows(block, [7, 3, 30])],
  ["a filter", (block) => filterBlock(block, (i) => i % 3 === 0)],
  ["thinning", (block) => thinBlock(block, 9)],
  ["stacking", (block) => stackBlocks([blockRange(block, 20, 30), blockRange(block, 0, 4)])],
  ["merging", (block) => mergeRepeats(stackBlocks([blockRange(block, 9, 20), block]))],
  ["a trip to a worker", (block) => fromLine(toLine(portable(blockRange(block, 5, 20)).leaf))],
])("any extra stays with its row through %s", (_, move) => {
  const { x, extras } = move(blockOf(range(40), { novel: vector(range(40).map((i) => 100 + i)) }));
  expect([...extras.novel]).toEqual([...x.data].map((value) => 100 + value));
});

test("equal rows merge only within their group, and keep the first one's source row", () => {
  const merged = mergeRepeats(blockOf([0, -0, 0, 5], { group: vector([1, 1, 2, 2]), sourceRow: vector(range(4)) }));
  expect([[...merged.weights], [...merged.extras.sourceRow]]).toEqual([
    [2, 1, 1],
    [0, 2, 3],
  ]);
});

describe.each([
  ["every row", []],
  ["rows without a response", [0, 17]],
])("a sample of a table with %s", (_, gaps) => {
  const random = new Random(1);
  const x = range(200).map((i) => [i === 50 ? 1e6 : 10 + 3 * random.normal(), random.normal()]);
  const y = x.map((_, i) => (gaps.includes(i) ? null : random.normal()));
  const { block, outliers, centre, deviations } = sampleOf(toDataset({ x, y }));

  test("knows where each shuffled row came from", () => {
    expect(block.x.rows).toBe(199 - gaps.length);
    expect([...block.y.data]).toEqual([...block.extras.sourceRow].map((i) => y[i]));
  });

  test("keeps its outliers, in the units of the other rows", () => {
    expect([...outliers.extras.sourceRow]).toEqual([50]);
    expect(centre[0] + deviations[0] * outliers.x.data[0]).toBeCloseTo(1e6, 6);
    expect(deviations[0]).toBeLessThan(4);
  });
});

describe("folds", () => {
  test("are runs of rows, and no more than there are rows", () => {
    expect(foldsOf(blockOf(range(5)), 2)).toEqual([
      { train: [2, 3, 4], test: [0, 1] },
      { train: [0, 1], test: [2, 3, 4] },
    ]);
    expect(foldsOf(blockOf(range(3)), 5).map(({ test }) => test)).toEqual([[0], [1], [2]]);
  });

  test("keep groups whole, and are as even as those allow", () => {
    const sizes = [1, 2, 6, 3, 4, 2];
    const group = vector(new Random(1).shuffle(sizes.flatMap((size, label) => Array(size).fill(label))));
    const folds = foldsOf(blockOf(group, { group }), 3);
    expect(folds.map(({ test }) => test.length)).toEqual([6, 6, 6]);
    expect(new Set(folds.flatMap(({ test }) => test)).size).toBe(18);
    for (const fold of folds) {
      const tested = new Set(fold.test.map((i) => group[i]));
      expect(fold.train).toEqual(range(18).filter((i) => !tested.has(group[i])));
    }
  });
});
