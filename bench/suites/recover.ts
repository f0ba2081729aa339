/** The time that `recover` takes beside its peers, on one thread. recover-success.ts measures how often it succeeds. */
import { existsSync } from "node:fs";
import { dot, norm, range } from "../../src/numeric/vector.ts";
import { orthonormalTeacher, teacher } from "../../test/recover/teachers.ts";
import { type BenchOptions, geometricMean, printTable } from "../harness.ts";
import { CASES, type Case } from "../recover/cases.ts";
import {
  type Peer,
  REFERENCE_FOLDER,
  type Run,
  recover,
  runCli,
  runLibrary,
  runPeers,
  score,
  writeTable,
} from "../recover/runs.ts";

const SEED = 7001;

/** Adam and Expand-and-Cluster take up to a minute a table, so they run on these alone. */
const SLOW_PEERS_RUN_ON = [
  "relu d=20 m=4 n=5000",
  "tanh d=20 m=4 n=5000",
  "relu d=50 m=8 n=20000",
  "tanh d=50 m=8 n=20000",
  "relu d=10 m=20 n=20000",
  "relu d=12 m=12 n=10000, W=I",
  "tanh d=50 n=5000, sign family of order 3",
  "relu d=100 n=10000, sign family of order 4",
  "relu d=50 m=8 n=20000, 10% noise",
  "relu d=50 m=8 n=1200, 3md rows",
];

const COLUMNS = ["library", "cli", "reference", "adam", "cluster"] as const;
type Runs = Partial<Record<(typeof COLUMNS)[number], Run & { found: boolean }>>;

async function measure(one: Case): Promise<Runs> {
  const truth = teacher(one, SEED);
  const table = writeTable(truth);
  const peers: Peer[] = existsSync(REFERENCE_FOLDER) ? ["reference"] : [];
  if (SLOW_PEERS_RUN_ON.includes(one.name)) peers.push("adam", "cluster");
  const runs: [string, Run][] = [
    ["library", await runLibrary(truth, one.activation)],
    ["cli", await runCli(table, one.activation)],
    ...runPeers(peers, table, one, truth, SEED).map((run, i): [string, Run] => [peers[i], run]),
  ];
  return Object.fromEntries(runs.map(([name, run]) => [name, { ...run, found: score(one, truth, run).found }]));
}

function printRatios(all: readonly Runs[]): void {
  const peers = { cluster: "Expand-and-Cluster", adam: "scikit-learn Adam at 4x width", reference: "NumPy reference" };
  const rows = (["cluster", "adam", "reference"] as const).flatMap((peer) => {
    const ratios = (ours: "library" | "cli"): number[] =>
      all.flatMap((runs) => (runs[peer] && runs[ours] ? runs[peer].seconds / runs[ours].seconds : []));
    const [library, cli] = [ratios("library"), ratios("cli")];
    return library.length > 0
      ? [[peers[peer], library.length, geometricMean(library), Math.min(...library), geometricMean(cli)]]
      : [];
  });
  printTable(
    "The peer's time over fewdim's",
    ["Peer", "Tables", "Library, geometric mean", "least", "CLI process"],
    rows,
  );
}

async function printLandscape(seeds: number): Promise<void> {
  const rows = [];
  for (const seed of range(seeds).map((i) => SEED + i)) {
    const { neurons, data } = orthonormalTeacher(8, 100_000, seed);
    const found = await recover(data, { method: "landscape", activation: "relu", width: 8, assume: "orthogonal" });
    const nearest = neurons.map(({ weights }) =>
      Math.max(...found.neurons.map((other) => Math.abs(dot(weights, other.weights)) / norm(other.weights))),
    );
    rows.push([seed, 1 - Math.min(...nearest)]);
  }
  printTable("landscape on an orthonormal ReLU teacher, d = m = 8, n = 100000", ["Seed", "Worst 1 - |cos|"], rows);
}

export default async function suite({ quick }: BenchOptions): Promise<void> {
  // The largest tables run with one activation only.
  const cases = quick ? CASES.slice(0, 1) : CASES.filter((one) => one.rows < 100_000 || one.activation === "relu");
  // The library is timed with its code compiled, as the peers are. The CLI's times include all the start-up.
  for (const one of CASES.slice(0, 4)) await runLibrary(teacher(one, 1), one.activation);
  const all: Runs[] = [];
  for (const one of cases) all.push(await measure(one));
  const cell = (run: Runs["cli"]): string => (run ? `${run.seconds.toPrecision(3)}${run.found ? "" : " *"}` : "");
  printTable(
    "Seconds to recover a teacher (* the width or a neuron is wrong, as Adam's width always is)",
    ["Teacher", "Library", "CLI process", "NumPy reference", "Adam", "Expand-and-Cluster"],
    all.map((runs, i) => [cases[i].name, ...COLUMNS.map((name) => cell(runs[name]))]),
  );
  printRatios(all);
  await printLandscape(quick ? 1 : 3);
}
