/** How often `recover` finds the right width and every neuron, on seeds that played no part in its design. */
import { range } from "../../src/numeric/vector.ts";
import { teacher } from "../../test/recover/teachers.ts";
import { type BenchOptions, printTable } from "../harness.ts";
import { CASES, type Case } from "../recover/cases.ts";
import { runLibrary, score } from "../recover/runs.ts";

const FIRST_SEED = 9001;

/** Fewer runs where a run is long. */
function runsFor({ columns, width, noise }: Case): number {
  if (columns * width > 1000) return columns > 100 ? 1 : 3;
  return noise || width >= 20 ? 10 : 20;
}

async function summarise(one: Case, runs: number, named: boolean): Promise<(string | number)[]> {
  const results = [];
  for (const seed of range(runs).map((i) => FIRST_SEED + i)) {
    const truth = teacher(one, seed);
    const run = await runLibrary(truth, named ? one.activation : undefined);
    const { found, error } = score(one, truth, run);
    const claimed = run.status === "exact" || run.status === "recovered";
    results.push({ found: found && run.activation === one.activation, error, claimed, seconds: run.seconds });
  }
  const found = results.filter((result) => result.found);
  return [
    one.name,
    `${found.length}/${runs}`,
    one.noise || found.length === 0 ? "" : Math.max(...found.map(({ error }) => error)).toExponential(0),
    results.filter((result) => result.claimed && !result.found).length,
    found.filter(({ claimed }) => !claimed).length,
    results.map(({ seconds }) => seconds).sort((a, b) => a - b)[runs >> 1],
  ];
}

export default async function suite({ quick }: BenchOptions): Promise<void> {
  const header = ["Teacher", "Recovered", "Largest error", "Wrong but claimed", "Right but doubted", "Median seconds"];
  const named = [];
  for (const one of quick ? CASES.slice(0, 2) : CASES) named.push(await summarise(one, quick ? 2 : runsFor(one), true));
  printTable("Recovery with the activation named", header, named);

  // A sigmoid teacher is reported as the tanh network that it also is.
  const middling = CASES.filter(
    ({ columns, rows, activation, twins }) => columns === 50 && rows === 20_000 && activation !== "sigmoid" && !twins,
  );
  const unnamed = [];
  for (const one of middling.slice(0, quick ? 1 : undefined)) unnamed.push(await summarise(one, quick ? 1 : 3, false));
  printTable("Recovery of the activation too", header, unnamed);
}
