import { describe, expect, test } from "vitest";
import { findDirections } from "../../src/fit/directions.ts";
import { doubts } from "../../src/fit/inference/doubts.ts";
import { diagnose, fit } from "../../src/index.ts";
import { Random } from "../../src/numeric/random.ts";
import { mean } from "../../src/numeric/statistics.ts";
import { range } from "../../src/numeric/vector.ts";
import { datasetInMemory } from "../../src/passes/dataset.ts";
import { Task } from "../../src/passes/task.ts";
import { followCurve, levelsOf } from "../../src/sample/dependence/levels.ts";
import { encodeTable } from "../../src/table/encode/table.ts";
import { grouped, records, series, shuffled } from "../support/dependent-tables.ts";
import { share } from "../support/simulate.ts";

const QUICK = { target: "y", quick: true };
const INDEPENDENT = { ...QUICK, groups: "none", time: "none" };

describe.each([
  ["replicates", shuffled(grouped(1)), "--groups none"],
  ["subjects", shuffled(grouped(1, { groups: 25, size: 8, scatter: 0.2 })), "--groups none"],
  ["an autoregression", series(1), "--time none"],
  ["random walks", series(1, { memory: 1 }), "--time none"],
])("noise in %s", (_, table, overruling) => {
  test("gives no direction, and says what was assumed", async () => {
    const { dimension, validation, warnings } = await fit(records(table), { target: "y" });
    expect(dimension).toBe(0);
    expect(validation.r2).toBeLessThan(0.15);
    expect(warnings.join()).toContain(overruling);
  });

  test("is taken at face value if that is overruled", async () => {
    expect((await fit(records(table), INDEPENDENT)).dimension).toBeGreaterThan(0);
  });
});

test("diagnose finds no direction in replicated noise", async () => {
  expect((await diagnose(records(grouped(1, { own: 0.1 })), { target: "y" })).dimension).toBe(0);
});

test.each([
  ["true replicates", grouped(1, { shared: 0, own: 1, effect: ([a]) => a * a })],
  ["drifting inputs with independent noise", series(1, { noiseMemory: 0, effect: ([a]) => a * a })],
])("%s of a curved effect are fitted as independent rows are", async (_, table) => {
  const [found, plain] = [await fit(records(table), QUICK), await fit(records(table), INDEPENDENT)];
  expect(found.dimension).toBe(1);
  expect(found.directions).toEqual(plain.directions);
  expect(found.warnings).toEqual(plain.warnings);
});

test("a real effect in a series with drifting noise is kept", async () => {
  const { directions } = await fit(records(series(2, { noise: 0.5, effect: ([a]) => a })), QUICK);
  expect(directions).toHaveLength(1);
  expect(Math.abs(directions[0][0])).toBeGreaterThan(0.9);
});

test.each([
  ["groups", (seed: number) => grouped(seed, { size: 6, columns: 8, scatter: 0.3, effect: ([a]) => 1.5 * a })],
  ["time", (seed: number) => series(seed, { columns: 8, memory: 0.9, effect: ([a]) => 1.5 * a })],
])("under the option %s, tests keep their size and find the real column", async (option, make) => {
  const rejected: boolean[] = [];
  for (const seed of range(8)) {
    const { columnTests } = await fit(records(shuffled(make(seed)), "index"), { ...QUICK, [option]: "index" });
    expect(columnTests[0].pValue).toBeLessThan(0.01);
    rejected.push(...columnTests.slice(1).map(({ pValue }) => pValue < 0.05));
  }
  expect(share(rejected)).toBeLessThan(0.15);
});

test("a column that varies within the groups is not charged for the noise between them", async () => {
  const table = grouped(3, { groups: 40, size: 10, unshared: 1, effect: (x) => 2 * x[0] + 0.3 * x[5] });
  const { standardErrors, columnTests } = await fit(records(table, "id"), { ...QUICK, groups: "id", sparse: false });
  expect(columnTests[5].pValue).toBeLessThan(0.01);
  expect(standardErrors[0][5]).toBeLessThan(standardErrors[0][1] / 2);
});

test("subjects are known by the columns that stay the same from visit to visit", async () => {
  const table = shuffled(grouped(4, { groups: 30, size: 10, columns: 3, unshared: 1 }));
  const { dimension, warnings } = await fit(records(table), QUICK);
  expect(dimension).toBe(0);
  expect(warnings.join()).toContain("30 groups");
});

test("a column of names that is too rich to be an input still gives the subjects", async () => {
  const visits = (seed, shared) => {
    const random = new Random(seed);
    return range(60).flatMap((subject) => {
      const own = shared * random.normal();
      return range(4).map((age) => ({ name: `P${subject}`, age, arm: subject % 2, y: age + own + random.normal() }));
    });
  };
  const found = await fit(visits(1, 2), QUICK);
  expect(found.warnings.join()).toContain("60 groups");
  expect(found.columnTests).toEqual((await fit(visits(1, 2), { ...QUICK, groups: "name" })).columnTests);
  expect((await fit(visits(2, 0), QUICK)).warnings.join()).not.toContain("groups");
});

test("subjects written one after another are groups, and no time series", async () => {
  const random = new Random(1);
  const rows = range(40).flatMap((animal) => {
    const rate = 1 + 0.3 * random.normal();
    return range(12).map((day) => ({ day, animal, diet: animal % 2, y: rate * day + 0.2 * random.normal() }));
  });
  const { dimension, warnings } = await fit(rows, QUICK);
  expect(dimension).toBeGreaterThan(0);
  expect(warnings.join()).toContain("40 groups");
});

test("a table sorted by kind, class and size is no time series", async () => {
  const random = new Random(2);
  const rows = range(200).map((i) => {
    const [size, y] = [(i % 50) / 10, Math.floor(i / 50) % 2];
    const measure = (shift: number): number => size + shift + 0.2 * random.normal();
    return { kind: i < 100 ? "a" : "b", length: measure(0), depth: measure(0), width: measure(0.6 * y), y };
  });
  const { dimension, warnings } = await fit(rows, QUICK);
  expect(dimension).toBe(1);
  expect(warnings.join()).not.toContain("time series");
});

test("a treatment that the subjects plainly show is not dropped", async () => {
  const random = new Random(3);
  const rows = range(48).flatMap((animal) => {
    const rate = 0.12 + 0.012 * (animal % 4) + 0.025 * random.normal();
    const weightOn = (day: number): number => 40 * Math.exp(rate * day + 0.03 * random.normal());
    return range(12).map((day) => ({ day, animal, diet: "abcd"[animal % 4], y: weightOn(day) }));
  });
  const { columnTests } = await fit(rows, { ...QUICK, groups: "animal" });
  expect(Math.min(...columnTests.slice(1).map(({ pValue }) => pValue))).toBeLessThan(0.005);
  expect(columnTests.every(({ selected }) => selected)).toBe(true);
});

test("errors that are drawn, and so have no jackknife, come with a warning if the rows are in groups", async () => {
  const random = new Random(6);
  const rows = range(80).map((i) => {
    const [a, b, error] = random.normals(3);
    return { site: i % 20, a, b, y: a + b + 0.3 * error };
  });
  const options = { dims: 1, sparse: false, log: ["none"], seed: 1, detection: { groups: false, time: false } };
  const { job, found } = await findDirections(
    datasetInMemory(encodeTable(rows, { groups: "site" })),
    options,
    new Task({}),
  );
  // A fit with enough weights to need draws would take minutes.
  const drawn = { ...found, unselected: { ...found.unselected, isDrawn: true } };
  expect(doubts(job, found).join()).not.toContain("only on average");
  expect(doubts(job, drawn).join()).toContain("only on average");
});

describe("sites that are known by one scattered column", () => {
  const visits = (seed, shared, effect) => {
    const random = new Random(seed);
    const sites = range(20).map(() => ({
      altitude: Math.round(random.uniform(0, 2000)),
      own: shared * random.normal(),
    }));
    const prices = range(16).map(() => random.integer(1000));
    return range(500).map((i) => {
      const { altitude, own } = sites[i % 20];
      const price = prices[random.integer(16)];
      return {
        price,
        altitude,
        rain: random.normal(),
        wind: random.normal(),
        y: effect * altitude + own + random.normal(),
      };
    });
  };

  test.each([1, 2, 3])("give no direction for their own offsets", async (seed) => {
    const { dimension, warnings } = await fit(visits(seed, 1, 0), QUICK);
    expect(dimension).toBe(0);
    expect(warnings.join()).toContain("20 groups");
  });

  test("are not assumed if the column explains their differences", async () => {
    const { dimension, warnings } = await fit(visits(1, 0, 0.002), QUICK);
    expect(dimension).toBe(1);
    expect(warnings.join()).not.toContain("groups");
  });
});

const DOSES = range(15).map((k) => [1, 2, 5][k % 3] * 10 ** Math.floor(k / 3));

test.each([
  ["doses", DOSES],
  ["the doses' logarithms", DOSES.map(Math.log10)],
  ["chosen hours", [6, 7, 9, 10, 12, 13, 17, 18, 20, 21]],
  ["a few uneven settings", [0, 9, 10, 31, 33, 70, 71]],
])("%s are not taken for sites", async (_, settings) => {
  for (const seed of range(4)) {
    const random = new Random(seed);
    const rows = range(300).map((i) => {
      const k = i % settings.length;
      const effect = Math.sin(settings.length > 10 ? 0.9 * k : 2 * k);
      return { setting: settings[k], b: random.normal(), c: random.normal(), y: effect + 0.3 * random.normal() };
    });
    const { dimension, path, warnings } = await fit(rows, QUICK);
    expect(path[dimension].r2).toBeGreaterThan(0.6);
    expect(warnings.join()).not.toContain("groups");
  }
});

test("a smooth response at scattered settings is seldom taken for sites' offsets, nor those for a curve", () => {
  const curveShare = (response) =>
    share(
      range(300).map((seed) => {
        const random = new Random(seed);
        const settings = Float64Array.from(range(20), () => random.uniform());
        const target = settings.map((setting) => response(setting, random));
        const centre = mean(target);
        return followCurve(
          levelsOf(settings),
          target.map((value) => value - centre),
        );
      }),
    );
  expect(curveShare((setting, random) => Math.sin(25 * setting) + 0.1 * random.normal())).toBeGreaterThan(0.85);
  expect(curveShare((_, random) => random.normal())).toBeLessThan(0.05);
  expect(curveShare((_, random) => Math.exp(random.normal()))).toBeLessThan(0.05);
  expect(curveShare((_, random) => Number(random.uniform() < 0.3))).toBeLessThan(0.05);
});

test("a column of scattered values does not hide a series", async () => {
  const random = new Random(2);
  const shops = range(16).map(() => ({ price: random.integer(1000), own: random.normal() }));
  const rows = records(series(2, { rows: 1600, memory: 0.95, effect: ([a]) => 1.5 * a })).map((row) => {
    const { price, own } = shops[random.integer(16)];
    return { ...row, price, y: row.y + own };
  });
  expect((await fit(rows, QUICK)).warnings.join()).toContain("time series");
});
