/** Whether the fit is misled by rows that depend on each other, and whether allowing for that costs other tables anything. */
import { type FitOptions, type FitResult, fit } from "../../dist/index.js";
import { Random } from "../../src/numeric/random.ts";
import { range } from "../../src/numeric/vector.ts";
import {
  type Effect,
  grouped,
  records,
  series,
  shuffled,
  sortedBy,
  type Table,
} from "../../test/support/dependent-tables.ts";
import { errorBetween, share } from "../../test/support/simulate.ts";
import { FRESH_SEED } from "../fit/links.ts";
import { average, percent } from "../fit/reference.ts";
import { type BenchOptions, printTable } from "../harness.ts";

type Maker = (seed: number) => Table;

async function fitEach(make: Maker, draws: number, options: FitOptions = {}): Promise<FitResult[]> {
  const results: FitResult[] = [];
  const indexName = [options.groups, options.time].includes("index") ? "index" : undefined;
  for (const draw of range(draws)) {
    results.push(await fit(records(make(FRESH_SEED + draw), indexName), { target: "y", ...options }));
  }
  return results;
}

const shareFound = (results: readonly FitResult[]): string =>
  percent(share(results.map(({ dimension }) => dimension > 0)));

function pasted(seed: number): Table {
  const random = new Random(seed);
  const rows = range(200).map(() => range(4).map((j) => Math.floor((j < 3 ? 3 : 2) * random.uniform())));
  const copies = range(10).flatMap(() => rows);
  return { x: copies.map((row) => row.slice(0, 3)), y: copies.map((row) => row[3]), index: range(copies.length) };
}

function withCeiling(seed: number): Table {
  const table = series(seed, { rows: 1000, columns: 8, memory: 0 });
  return { ...table, y: table.y.map((value) => Math.min(100, 100 + 10 * value)) };
}

const NOISE: Record<string, Maker> = {
  "100 samples read 3 times": (seed) => shuffled(grouped(seed, { groups: 100, size: 3, own: 0.1 })),
  "30 clusters of 10, shuffled": (seed) =>
    shuffled(grouped(seed, { groups: 30, size: 10, columns: 8, scatter: 0.3, own: 0.5 })),
  "30 loose clusters of 10, in order": (seed) => grouped(seed, { groups: 30, size: 10, scatter: 1, own: 1 }),
  "AR(0.95)": (seed) => series(seed),
  "Random walks": (seed) => series(seed, { memory: 1 }),
  "A table pasted 10 times": pasted,
  "Half of the responses at a ceiling": withCeiling,
};

async function falseDirections(draws: number): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const [name, make] of Object.entries(NOISE)) {
    const results = await fitEach(make, draws);
    rows.push([name, shareFound(results), Math.max(...results.map(({ validation }) => validation?.r2 ?? 0))]);
  }
  printTable(`Noise, with no option given, ${draws} draws`, ["Rows", "False directions", "Highest R² reported"], rows);
}

const linear: Effect = ([a, b]) => a + b;
const saturating: Effect = ([a, b]) => 2 * Math.tanh(a + b);

/** Only the first two of the eight columns matter. */
const DECLARED: [string, "groups" | "time", Maker][] = [
  ["60 groups of 4", "groups", (seed) => grouped(seed, { columns: 8, scatter: 0.3, effect: linear })],
  [
    "20 groups of 15",
    "groups",
    (seed) => grouped(seed, { groups: 20, size: 15, columns: 8, scatter: 0.5, shared: 0.7, effect: saturating }),
  ],
  [
    "30 groups of 10, 4 columns varying only within them",
    "groups",
    (seed) => grouped(seed, { groups: 30, size: 10, columns: 8, unshared: 4, effect: linear }),
  ],
  ["AR(0.8)", "time", (seed) => series(seed, { columns: 8, memory: 0.8, effect: saturating })],
  ["AR(0.95)", "time", (seed) => series(seed, { columns: 8, noise: 0.7, effect: linear })],
  ["Random walks", "time", (seed) => series(seed, { columns: 8, memory: 1, noise: 0.4, effect: linear })],
];

async function columnTests(draws: number): Promise<void> {
  const rows: string[][] = [];
  for (const [name, option, make] of DECLARED) {
    const results = await fitEach(make, draws, { [option]: "index" });
    const rejected = results.map((result) => (result.columnTests ?? []).map(({ pValue }) => pValue < 0.05));
    const rate = (start: number, end?: number): string =>
      percent(share(rejected.flatMap((flags) => flags.slice(start, end))));
    rows.push([name, `--${option}`, rate(2), rate(0, 2)]);
  }
  printTable(`Columns with p < 0.05, ${draws} draws`, ["Rows", "Option", "Irrelevant", "Relevant"], rows);
}

const EFFECTS: Record<string, Effect> = {
  "faint and linear": ([a, b]) => 0.25 * (a + b),
  curved: ([a, b]) => 0.4 * (a + b) ** 2,
};

function harmlessOrders(effect: Effect): Record<string, Maker> {
  const independent: Maker = (seed) => series(seed, { rows: 240, columns: 6, memory: 0, effect });
  return {
    Shuffled: independent,
    "Sorted by the response": (seed) => sortedBy(independent(seed), (_, y) => y),
    "Sorted by an input": (seed) => sortedBy(independent(seed), ([a]) => a),
    "True replicates": (seed) => grouped(seed, { shared: 0, own: 1, effect }),
    "Drifting inputs, independent noise": (seed) => series(seed, { columns: 6, noiseMemory: 0, effect }),
  };
}

async function power(draws: number): Promise<void> {
  const rows: (string | number)[][] = [];
  const summary = (results: readonly FitResult[]): [string, number] => [
    shareFound(results),
    average(results.map(({ directions }) => errorBetween(directions, [[1, 1, 0, 0, 0, 0]]))),
  ];
  for (const [link, effect] of Object.entries(EFFECTS)) {
    for (const [name, make] of Object.entries(harmlessOrders(effect))) {
      const usual = await fitEach(make, draws, { quick: true });
      const overruled = await fitEach(make, draws, { quick: true, groups: "none", time: "none" });
      rows.push([name, link, ...summary(usual), ...summary(overruled)]);
    }
  }
  printTable(
    `A real effect with independent noise, ${draws} draws`,
    ["Rows", "Effect", "Found", "Error", "Found with detection off", "Error with detection off"],
    rows,
  );
}

export default async function ({ quick }: BenchOptions): Promise<void> {
  await falseDirections(quick ? 2 : 20);
  await columnTests(quick ? 2 : 10);
  await power(quick ? 2 : 5);
}
