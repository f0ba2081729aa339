/** Studies of simulators: total Sobol indices beside SALib's, and fits with gradients beside SMT's GEKPLS. */
import { fit } from "../../dist/index.js";
import { Random } from "../../src/numeric/random.ts";
import { range } from "../../src/numeric/vector.ts";
import { KNOWN_INDICES, runsOf, SIMULATORS } from "../../test/support/simulators.ts";
import { gradientFits } from "../fit/gradients.ts";
import { FRESH_SEED } from "../fit/links.ts";
import { average } from "../fit/reference.ts";
import { type BenchOptions, printTable, runPeer } from "../harness.ts";

const RUNS = 400;
/** These stand for the truth where no closed form is known. */
const REFERENCE_RUNS = 163_840;

async function totalIndices(draws: number): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const [name, simulator] of Object.entries({ ...KNOWN_INDICES, borehole: SIMULATORS.borehole })) {
    const peer = (runs: number, count: number): number[][] =>
      runPeer("python", ["bench/peers/indices.py", JSON.stringify([name, simulator.ranges, runs, count])]);
    const truth = KNOWN_INDICES[name]?.totals ?? peer(REFERENCE_RUNS, 1)[0];
    const own: number[][] = [];
    for (const draw of range(draws)) {
      const { columns, logged, importance } = await fit(
        runsOf(simulator, RUNS, "latin", new Random(FRESH_SEED + draw)),
      );
      const totals = new Map(
        importance?.map(({ column, total }) => [logged.includes(column) ? `log(${column})` : column, total]),
      );
      own.push(columns.map((column) => totals.get(column) as number));
    }
    const error = (all: number[][]): number =>
      average(all.map((totals) => Math.max(...totals.map((total, j) => Math.abs(total - truth[j])))));
    rows.push([name, error(own), error(peer(RUNS, draws)), error(peer(10 * RUNS, draws))]);
  }
  printTable("Largest error of a total index", ["Function", "fewdim, 400 runs", "SALib, 400", "SALib, 4,000"], rows);
}

export default async function ({ quick }: BenchOptions): Promise<void> {
  await totalIndices(quick ? 2 : 10);
  await gradientFits(quick ? 1 : 5);
}
