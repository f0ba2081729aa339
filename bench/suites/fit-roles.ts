/** Censoring, exposure and adjustment: beside Cox's and Poisson's models on real tables, and against simulated truth. */
import { writeFileSync } from "node:fs";
import { type FitOptions, type FitResult, fit } from "../../dist/index.js";
import { concordance } from "../../src/numeric/concordance.ts";
import { range } from "../../src/numeric/vector.ts";
import { errorBetween, share } from "../../test/support/simulate.ts";
import {
  batches,
  claims,
  INPUTS,
  type Link,
  type Row,
  saturated,
  survival,
  TRUTH,
} from "../../test/support/studies.ts";
import { FRESH_SEED } from "../fit/links.ts";
import { average, percent } from "../fit/reference.ts";
import { type BenchOptions, printTable, runPeer, scratchPath } from "../harness.ts";

const FOLDS = 5;
const CENSORED = { target: "y", event: "status" };
const NONLINEAR: Record<string, Link> = {
  "simulated bowl": (z) => 0.5 * z * z,
  "simulated wave": (z) => Math.sin(2 * z),
};

interface SurvivalTable {
  readonly rows: Row[];
  readonly fold: number[];
  readonly cox: number;
}

interface Insurance {
  readonly rows: Row[];
  readonly fitted: number[];
  readonly p: Record<string, number>;
}

const predictionsOf = ({ model }: FitResult, rows: Row[]) =>
  model?.predict(rows) as { prediction: number[]; lower: number[]; upper: number[] };

/** On the peer's folds, and like the peer's score, of the pairs within each. */
async function heldOutConcordance({ rows, fold }: SurvivalTable): Promise<number> {
  const parts = range(FOLDS).map((k) => rows.filter((_, i) => fold[i] === k));
  const medians: number[] = [];
  for (const [k, part] of parts.entries()) {
    const result = await fit(
      rows.filter((_, i) => fold[i] !== k),
      CENSORED,
    );
    medians.push(...predictionsOf(result, part).prediction);
  }
  const [y, event] = ["y", "status"].map((name) => Float64Array.from(parts.flat(), (row) => Number(row[name])));
  const sizes = parts.map(({ length }) => length);
  return concordance({ y, event, weights: y.map(() => 1) }, Float64Array.from(medians), sizes).value;
}

async function besideCox(tables: Record<string, SurvivalTable>): Promise<void> {
  const scores: [string, number, number, number][] = [];
  for (const [name, table] of Object.entries(tables))
    scores.push([name, table.rows.length, await heldOutConcordance(table), table.cox]);
  const real = scores.filter(([name]) => !(name in NONLINEAR));
  const means = ["mean of the real tables", "", average(real.map((own) => own[2])), average(real.map((own) => own[3]))];
  printTable(`Held-out concordance, ${FOLDS} folds`, ["Table", "Rows", "fewdim", "Cox"], [...scores, means]);
}

async function besidePoisson({ rows, fitted, p }: Insurance): Promise<void> {
  const result = await fit(rows, { target: "Claims", exposure: "Holders" });
  const { prediction } = predictionsOf(result, rows);
  const gap = average(prediction.map((count, i) => Math.abs(count / fitted[i] - 1)));
  const tests = Object.entries(p).map(([factor, peer]) => {
    const levels = result.columnTests?.filter(({ column }) => column.startsWith(factor)) ?? [];
    return [
      factor,
      levels.filter(({ selected }) => selected).length,
      Math.min(...levels.map(({ pValue }) => pValue)),
      peer,
    ];
  });
  const title = `MASS's Insurance: ${result.dimension} direction, with fitted counts ${percent(gap)} from Poisson's on average`;
  printTable(title, ["Factor", "Levels kept", "Least p of a level", "Poisson's p"], tests);
}

const STUDIES: [string, typeof survival, FitOptions][] = [
  ["Survival times", survival, { event: "status" }],
  ["A saturated gauge", saturated, { event: "status" }],
  ["Exposure", claims, { exposure: "years" }],
  ["Confounding batches", batches, { adjust: "batch" }],
];

/** With the processor's time, which other work on the machine does not add to. */
async function clockedFit(rows: Row[], options: FitOptions): Promise<FitResult & { seconds: number }> {
  const started = process.cpuUsage();
  const result = await fit(rows, { target: "y", ...options });
  return { ...result, model: result.model, seconds: process.cpuUsage(started).user / 1e6 };
}

const errorOf = ({ directions }: FitResult): number =>
  errorBetween(
    directions.map((own) => own.slice(0, INPUTS.length)),
    TRUTH,
  );

async function simulated(make: typeof survival, roles: FitOptions, draws: number): Promise<(string | number)[]> {
  const outcomes = [];
  for (const draw of range(draws)) {
    const seed = FRESH_SEED + 3 * draw;
    const [{ rows }, fresh] = [make(seed), make(seed + 1, { rows: 1000 })];
    const found = await clockedFit(rows, roles);
    const { lower, upper } = predictionsOf(found, fresh.rows);
    outcomes.push({
      found,
      plain: await clockedFit(rows, { columns: INPUTS }),
      noise: await clockedFit(make(seed + 2, { link: () => 0 }).rows, roles),
      covered: share(fresh.y.map((y, i) => y >= lower[i] && y <= upper[i])),
    });
  }
  const single = outcomes.map(({ found }) => found).filter(({ dimension }) => dimension === 1);
  const holds = ({ directions, standardErrors }: FitResult): boolean =>
    Math.abs(Math.abs(directions[0][0]) - Math.SQRT1_2) <= 1.96 * (standardErrors?.[0][0] ?? 0);
  const idle = single.flatMap(({ columnTests }) => columnTests?.slice(2, INPUTS.length) ?? []);
  return [
    percent(single.length / draws),
    average(outcomes.map(({ found }) => errorOf(found))),
    average(outcomes.map(({ plain }) => errorOf(plain))),
    percent(share(single.map(holds))),
    percent(share(idle.map(({ pValue }) => pValue < 0.05))),
    percent(share(outcomes.map(({ noise }) => noise.dimension > 0))),
    percent(average(outcomes.map(({ covered }) => covered))),
    average(outcomes.map(({ found }) => found.seconds)) / average(outcomes.map(({ plain }) => plain.seconds)),
  ];
}

export default async function ({ quick }: BenchOptions): Promise<void> {
  const paths = Object.entries(NONLINEAR).map(([name, link]) => {
    const path = scratchPath(`${name}.json`);
    writeFileSync(path, JSON.stringify(survival(FRESH_SEED, { link }).rows));
    return path;
  });
  const peers = runPeer<{ survival: Record<string, SurvivalTable>; insurance: Insurance }>("Rscript", [
    "bench/peers/survival.R",
    String(FOLDS),
    ...paths,
  ]);
  await besideCox(peers.survival);
  await besidePoisson(peers.insurance);

  const draws = quick ? 25 : 200;
  const rows = [];
  for (const [name, make, roles] of STUDIES) rows.push([name, ...(await simulated(make, roles, draws))]);
  printTable(
    `Simulated studies of 400 rows, ${draws} draws`,
    [
      "Study",
      "One direction",
      "Error",
      "Error of the plain fit",
      "95% interval of a weight holds",
      "Idle columns at p < 0.05",
      "Directions in noise",
      "90% intervals hold",
      "Time over the plain fit's",
    ],
    rows,
  );
}
