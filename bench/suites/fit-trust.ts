/** Whether the fit's errors, intervals, tests and held-out score mean what they say, and how it does on untidy tables. */
import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { type FitResult, fit, type NumberPredictions } from "../../dist/index.js";
import { fromRows, toRows } from "../../src/numeric/matrix.ts";
import { largestAngleSine, offSpan } from "../../src/numeric/subspace.ts";
import {
  errorBetween,
  noise,
  poisson,
  rSquared,
  type Simulation,
  share,
  simulate,
} from "../../test/support/simulate.ts";
import { FRESH_SEED, LINKS } from "../fit/links.ts";
import { average, dataPath, percent } from "../fit/reference.ts";
import { type BenchOptions, geometricMean, printTable, runPeer } from "../harness.ts";

const seeds = (count: number): number[] => Array.from({ length: count }, (_, i) => FRESH_SEED + i);
const predictions = ({ model }: FitResult, x: number[][]) => model?.predict(x) as NumberPredictions;

/** Random directions on the first `used` columns. */
function onFirstColumns(link: Simulation, used: number, seed: number): number[][] {
  return simulate({ ...link, rows: 0, columns: used, seed: seed + 1000 }).truth;
}

async function weights(draws: number): Promise<void> {
  const [covered, inside, rejected]: boolean[][] = [[], [], []];
  const [drifts, ratios]: number[][] = [[], []];
  for (const link of Object.values(LINKS)) {
    const errors: number[][] = [[], []];
    for (const seed of seeds(draws)) {
      const { data, truth, draw } = simulate({
        ...link,
        rows: 600,
        columns: 12,
        directions: onFirstColumns(link, 6, seed),
        seed,
      });
      const result = await fit(data);
      const fresh = draw(5000);
      drifts.push((result.validation?.r2 ?? 0) - rSquared(predictions(result, fresh.x).prediction, fresh.y));
      rejected.push(...(result.columnTests ?? []).slice(6).map(({ pValue }) => pValue < 0.05));
      if (result.dimension === link.directions) {
        const found = fromRows(result.directions);
        const misses = toRows(offSpan(found, fromRows(truth)));
        covered.push(
          ...misses.flatMap((row, l) =>
            row.slice(0, 6).map((miss, j) => Math.abs(miss) <= 1.96 * (result.standardErrors?.[l][j] ?? 0)),
          ),
        );
        inside.push(
          Math.asin(largestAngleSine(found, fromRows(truth))) <= ((result.subspaceAngle ?? 0) * Math.PI) / 180,
        );
      }
      const dense = simulate({ ...link, rows: 400, columns: 10, seed });
      for (const [i, sparse] of [true, false].entries()) {
        errors[i].push(
          errorBetween((await fit(dense.data, { dims: link.directions, sparse, quick: true })).directions, dense.truth),
        );
      }
    }
    ratios.push(average(errors[0]) / average(errors[1]));
  }
  printTable(
    "Calibration on 15 links, 600 x 12, 6 columns relevant",
    ["Measure", "Result", "Of"],
    [
      ["Coverage of 95% intervals for non-zero weights", percent(share(covered)), covered.length],
      ["Coverage of the 95% subspace angle", percent(share(inside)), inside.length],
      ["Irrelevant columns with p < 0.05", percent(share(rejected)), rejected.length],
      ["Reported less fresh R², mean", average(drifts), drifts.length],
      ["Reported less fresh R², mean size", average(drifts.map(Math.abs)), drifts.length],
      ["Error on dense truths (400 x 10), over that with `sparse: false`", geometricMean(ratios), drifts.length],
    ],
  );
}

const AWKWARD: Record<string, Simulation["response"]> = {
  "A jump": ([a], random) => Math.sign(a) + 0.3 * random.normal(),
  "A barely visible slope": ([a], random) => 0.27 * a + random.normal(),
  "A barely visible bend": ([a], random) => 0.3 * a * a + random.normal(),
};

async function awkwardAngles(draws: number): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const [name, response] of Object.entries(AWKWARD)) {
    const [inside, covered]: boolean[][] = [[], []];
    for (const seed of seeds(draws)) {
      const { data, truth } = simulate({ rows: 400, columns: 10, directions: 1, response, seed });
      const { dimension, directions, subspaceAngle, standardErrors } = await fit(data);
      if (dimension !== 1) continue;
      const [found, actual] = [directions, truth].map((own) => fromRows(own));
      inside.push(Math.asin(largestAngleSine(found, actual)) <= ((subspaceAngle ?? 0) * Math.PI) / 180);
      covered.push(
        ...toRows(offSpan(found, actual))[0].map((miss, j) => Math.abs(miss) <= 1.96 * (standardErrors?.[0][j] ?? 0)),
      );
    }
    rows.push([name, `${inside.length} of ${draws}`, percent(share(inside)), percent(share(covered))]);
  }
  printTable("Coverage at 95% on awkward links, 400 x 10", ["Link", "Found", "The angle", "The weights"], rows);
}

/** Each has unit variance on 10 normal columns, and no few directions. */
const REMAINDERS: Record<string, (x: number[]) => number> = {
  "A ripple in each column": (x) => x.reduce((total, t) => total + Math.cos(2 * t), 0) / 2.195,
  "Products of neighbours": (x) => x.reduce((total, t, j) => total + t * x[(j + 1) % 10], 0) / Math.sqrt(10),
  "The squared length": (x) => x.reduce((total, t) => total + t * t, 0) / Math.sqrt(20),
};

async function remainders(draws: number): Promise<void> {
  const rows: string[][] = [];
  for (const [name, remainder] of Object.entries(REMAINDERS)) {
    let noticed = 0;
    for (const seed of seeds(draws)) {
      // The direction has 75% of the variance and the noise 20%.
      const { x, y } = simulate({
        rows: 1000,
        columns: 10,
        directions: 1,
        response: ([a], random) => 1.38 * Math.tanh(a) + 0.447 * random.normal(),
        seed,
      });
      noticed += Number(
        !(await fit({ x, y: y.map((value, i) => value + Math.sqrt(0.05) * remainder(x[i])) })).sufficient,
      );
    }
    rows.push([name, `${noticed} of ${draws}`]);
  }
  printTable("A planted remainder of 5% of the variance, 1000 x 10", ["Remainder", "Called insufficient"], rows);
}

const RESPONSES: Record<string, Simulation> = {
  "changing variance": {
    directions: 2,
    response: ([a, b], random) => Math.sin(a) + 0.3 * Math.exp(0.6 * b) * random.normal(),
  },
  "heavy tails": { directions: 1, response: ([a], random) => Math.abs(a) + 0.3 * noise.heavy(random) },
  "changing variance and heavy tails": {
    directions: 1,
    response: ([a], random) => a + 0.2 * (1 + a * a) * noise.heavy(random),
  },
  "skewed noise": { directions: 1, response: ([a], random) => Math.atan(a) + 0.5 * noise.skewed(random) },
  counts: { directions: 1, response: ([a], random) => poisson(Math.exp(1 + Math.sin(a)), random) },
};

async function intervals(draws: number): Promise<void> {
  const rows: string[][] = [];
  for (const [name, link] of Object.entries(RESPONSES)) {
    const coverages: number[] = [];
    for (const seed of seeds(draws)) {
      const { data, draw } = simulate({ ...link, rows: 600, columns: 10, seed });
      const fresh = draw(3000);
      const { lower, upper } = predictions(await fit(data), fresh.x);
      coverages.push(share(fresh.y.map((y, i) => y >= lower[i] && y <= upper[i])));
    }
    rows.push([name, percent(average(coverages)), percent(Math.min(...coverages)), percent(Math.max(...coverages))]);
  }
  printTable("Coverage of 90% prediction intervals, 600 x 10", ["Response", "Mean", "Least", "Most"], rows);
}

const axes = (count: number): number[][] => Array.from({ length: count }, (_, l) => [...Array(l).fill(0), 1]);
const WIDE: Record<string, Simulation> = {
  "atan(a), a on 5 columns": {
    directions: [[1, -1, 1, 1, -1]],
    response: ([a], random) => Math.atan(a) + 0.2 * random.normal(),
  },
  "sin(a) + b²/2, on 3 and 2 columns": {
    directions: [
      [0.6, 0.6, -0.6],
      [0, 0, 0, 0.8, 0.8],
    ],
    response: ([a, b], random) => 1.5 * Math.sin(a) + (b * b) / 2 + 0.2 * random.normal(),
  },
  "x1 x2 + |x3| + x4 - x5": {
    directions: axes(5),
    response: ([a, b, c, d, e], random) => a * b + 1.5 * Math.abs(c) + d - e + 0.2 * random.normal(),
  },
  "a², a on 5 columns": {
    directions: [[1, -1, 1, 1, -1]],
    response: ([a], random) => (a * a) / 5 + 0.2 * random.normal(),
  },
};

async function wide(draws: number): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const [name, link] of Object.entries(WIDE)) {
    const exact: number[] = [];
    for (const seed of seeds(draws)) {
      const { data } = simulate({ ...link, rows: 200, columns: 1000, seed });
      const run = await fit(data, { quick: true });

      exact.push(Number(run.columnTests?.every(({ selected }, j) => selected === j < 5)));
    }
    rows.push([name.replaceAll("|", "\\|"), `${exact.filter(Boolean).length} of ${draws}`]);
  }
  printTable("5 columns among 1000, from 200 rows", ["Link", "Exactly the 5"], rows);
}

const UNTIDY = [
  { set: "wine", targets: ["cultivar"], classes: true },
  { set: "banknote", targets: ["counterfeit"], classes: true },
  { set: "automobile", targets: ["price"], classes: false },
  { set: "ais_full", targets: ["LBM"], classes: false },
  { set: "tecator_3responses", targets: ["water", "fat", "protein"], classes: false },
].map((one) => ({ ...one, path: dataPath("real", `${one.set}.csv`) }));

async function crossValidated({ path, targets, classes }: (typeof UNTIDY)[number]): Promise<number> {
  const records: Record<string, string>[] = parse(readFileSync(path), { columns: true });
  const pairs: [string | number, string][][] = targets.map(() => []);
  for (let fold = 0; fold < 5; fold++) {
    const { model } = await fit(
      records.filter((_, i) => i % 5 !== fold),
      { target: targets },
    );
    const tested = records.filter(
      (record, i) => i % 5 === fold && targets.every((name) => !["", "?"].includes(record[name])),
    );
    model?.predict(tested).responses.forEach(({ prediction }, r) => {
      pairs[r].push(...tested.map((record, i): [string | number, string] => [prediction[i], record[targets[r]]]));
    });
  }
  return average(
    pairs.map((own) =>
      classes
        ? share(own.map(([a, b]) => a === b))
        : rSquared(
            own.map(([a]) => Number(a)),
            own.map(([, b]) => Number(b)),
          ),
    ),
  );
}

async function untidy(): Promise<void> {
  const request = JSON.stringify(UNTIDY.map(({ set: _, ...rest }) => rest));
  const peers = runPeer<{ linear: number; boosting: number }[]>("python", ["bench/peers/cross_validate.py", request]);
  const rows: string[][] = [];
  for (const [i, one] of UNTIDY.entries()) {
    const scores = [await crossValidated(one), peers[i].linear, peers[i].boosting];
    rows.push([one.set, one.classes ? "accuracy" : "R²", ...scores.map((score) => score.toFixed(4))]);
  }
  printTable(
    "Five-fold scores on untidy real tables",
    ["Set", "Score", "fewdim", "scikit-learn linear", "Gradient boosting"],
    rows,
  );
}

export default async function ({ quick }: BenchOptions): Promise<void> {
  await weights(quick ? 1 : 6);
  await awkwardAngles(quick ? 3 : 30);
  await remainders(quick ? 1 : 7);
  await intervals(quick ? 1 : 10);
  await wide(quick ? 1 : 5);
  await untidy();
}
