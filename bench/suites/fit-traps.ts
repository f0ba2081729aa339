/** Tables of the kinds that mislead a fit, each drawn on many seeds. Their generator lies beside the reference tables. */
import { pathToFileURL } from "node:url";
import { type FitOptions, type FitResult, fit, type NumberPredictions, readTable } from "../../dist/index.js";
import { fromRows } from "../../src/numeric/matrix.ts";
import { largestAngleSine } from "../../src/numeric/subspace.ts";
import { rSquared, share } from "../../test/support/simulate.ts";
import { dataPath } from "../fit/reference.ts";
import { type BenchOptions, printTable } from "../harness.ts";

/** A fit, with its predictions for fresh rows and their true responses. */
interface Trial extends FitResult {
  readonly predicted: NumberPredictions & { readonly novelty: number[] };
  readonly truths: number[];
  readonly basis: number[][];
}

interface Trap {
  readonly isRight: (trial: Trial) => boolean;
  readonly options?: FitOptions;
  readonly seeds?: number;
}

const fresh = ({ predicted, truths }: Trial): number => rSquared(predicted.prediction, truths);
const uses = ({ columnTests }: Trial): string =>
  columnTests?.flatMap(({ selected, column }) => (selected ? column : [])).join() ?? "";
const pValue = ({ columnTests }: Trial, name: string): number =>
  columnTests?.find(({ column }) => column === name)?.pValue ?? 1;
const isEmpty = ({ dimension, validation }: Trial): boolean => dimension === 0 && (validation?.r2 ?? 0) < 0.15;
const HARD = { seeds: 3, options: { quick: true } };

const TRAPS: Record<string, Trap> = {
  "sum-of-squares": { isRight: (t) => t.dimension === 2 && fresh(t) > 0.99 },
  income: { isRight: (t) => t.dimension === 1 && uses(t) === "log(x1),x2" && fresh(t) > 0.98 },
  "beyond-range": {
    isRight: ({ predicted: { lower, upper }, truths }) =>
      share(truths.map((y, i) => y >= lower[i] && y <= upper[i])) >= 0.8,
  },
  "log-uniform": { isRight: (t) => t.dimension === 1 && uses(t) === "log(x1),log(x2)" && fresh(t) > 0.99 },
  sphere: { isRight: (t) => t.sufficient === false && fresh(t) > 0.9 },
  "foreign-peak": { isRight: ({ predicted }) => predicted.novelty.every((novelty) => novelty > 1) },
  "strong-flag": { isRight: (t) => t.directions[0][0] > 0 && pValue(t, "x1") < 0.001 },
  "plackett-burman": { isRight: (t) => uses(t) === "x1,x2" && fresh(t) > 0.95 },
  "box-behnken": { isRight: (t) => uses(t) === "x1,x2" && fresh(t) > 0.85 },
  "eight-samples": {
    isRight: (t) =>
      t.dimension === 1 && (t.validation?.accuracy ?? 0) > 0.85 && t.predicted.prediction.join() === t.truths.join(),
  },
  "faint-product": {
    isRight: ({ dimension, directions, basis, subspaceAngle }) =>
      dimension === 0 ||
      Math.asin(Math.min(1, largestAngleSine(fromRows(basis), fromRows(directions)))) <=
        ((subspaceAngle ?? 0) * Math.PI) / 180,
  },
  replicates: { isRight: isEmpty },
  subjects: { isRight: ({ dimension, validation }) => dimension === 0 && (validation?.accuracy ?? 1) < 0.7 },
  "random-walks": { isRight: isEmpty },
  pasted: { isRight: isEmpty },
  ceiling: { isRight: isEmpty },
  losses: { isRight: (t) => t.dimension === 1 && uses(t) === "x1,x2" },
  proportions: { isRight: ({ predicted }) => Math.min(...predicted.lower) >= 0 && Math.max(...predicted.upper) <= 1 },
  "failed-runs": { isRight: (t) => t.reading.rows === 285 && fresh(t) > 0.99 },
  "missing-code": { isRight: (t) => fresh(t) > 0.95 },
  "fast-sine": { ...HARD, isRight: (t) => t.dimension === 1 && fresh(t) > 0.9 },
  "twin-bumps": { ...HARD, isRight: (t) => t.dimension === 1 && fresh(t) > 0.9 },
  "sign-product": { ...HARD, isRight: (t) => t.dimension === 3 && fresh(t) > 0.5 },
  leap: { ...HARD, isRight: (t) => fresh(t) > 0.95 },
};

export default async function ({ quick }: BenchOptions): Promise<void> {
  const { traps, generator, toCsv } = await import(pathToFileURL(dataPath("..", "traps.mjs")).href);
  const tableOf = (cells: unknown[][]) => readTable(new TextEncoder().encode(toCsv(cells)), { name: "trap.csv" });
  const rows: string[][] = [];
  for (const [name, { isRight, options, seeds = 20 }] of Object.entries(TRAPS)) {
    const count = quick ? 1 : seeds;
    const misses: number[] = [];
    for (let seed = 1; seed <= count; seed++) {
      const { train, fresh: others = train, basis } = traps[name][1](generator(seed));
      const result = await fit(await tableOf(train), options);
      const predicted = result.model?.predict(await tableOf(others)) as Trial["predicted"];
      const truths = others.slice(1).map((cells: unknown[]) => cells.at(-1));
      if (!isRight({ ...result, predicted, truths, basis })) misses.push(seed);
    }
    rows.push([name, `${count - misses.length} of ${count}`, misses.join(", ")]);
  }
  printTable("Traps", ["Table", "Right", "Seeds missed"], rows);
}
