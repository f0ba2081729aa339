/** What every benchmark suite shares: peers, timing and tables. */
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

export interface BenchOptions {
  /** Fewer seeds and smaller inputs, to check that the suite runs. */
  readonly quick: boolean;
}

/** The folder with `synthetic` and `real`, which are not part of the project. */
export const DATA_FOLDER: string = resolve(process.env.FEWDIM_DATA ?? "../shared/data");
export const CLI: string = resolve("dist/cli.js");

const PEER_PACKAGES =
  "python=3.12 numpy scipy pandas statsmodels pyarrow python-calamine scikit-learn salib smt catboost pytorch-cpu r-base r-jsonlite r-survival r-mass";
const PEER_PREFIX = resolve(process.env.FEWDIM_PEERS ?? ".cache/peers");

export function scratchPath(name: string): string {
  mkdirSync(".cache/bench", { recursive: true });
  return resolve(".cache/bench", name);
}

export function run(command: string, args: readonly string[], env: NodeJS.ProcessEnv = process.env): string {
  const { status, stdout, stderr, error } = spawnSync(command, args, { env, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} failed: ${error?.message ?? stderr}`);
  return stdout;
}

/** Runs a peer's script and parses the JSON on its last line. The peers are installed from conda-forge on first use. */
export function runPeer<T>(program: "python" | "Rscript", args: readonly string[], threads = 1): T {
  const bin = join(PEER_PREFIX, "bin");
  if (!existsSync(bin))
    run("micromamba", ["create", "-y", "-p", PEER_PREFIX, "-c", "conda-forge", ...PEER_PACKAGES.split(" ")]);
  // An inherited core type would hold OpenBLAS below its best kernel.
  const { OPENBLAS_CORETYPE: _type, OPENBLAS_L2_SIZE: _size, ...inherited } = process.env;
  const limits = Object.fromEntries(["OMP", "OPENBLAS", "MKL"].map((name) => [`${name}_NUM_THREADS`, String(threads)]));
  const output = run(join(bin, program), args, { ...inherited, ...limits, PATH: bin + delimiter + process.env.PATH });
  return JSON.parse(output.trim().split("\n").at(-1) ?? "");
}

/** The result of `work`, and its least wall time over `repeats` runs. */
export async function timed<T>(work: () => T | Promise<T>, repeats = 1): Promise<{ value: T; seconds: number }> {
  const started = performance.now();
  const value = await work();
  const seconds = (performance.now() - started) / 1000;
  return { value, seconds: repeats > 1 ? Math.min(seconds, (await timed(work, repeats - 1)).seconds) : seconds };
}

/** Runs the built CLI as a whole process, with its wall time and peak resident memory. */
export async function timedCli(
  args: readonly string[],
  repeats = 1,
): Promise<{ stdout: string; seconds: number; megabytes: number }> {
  // On Linux maxRSS starts from the parent's, so the kernel's own high-water mark is read there.
  const probe = `import {existsSync, readFileSync} from "node:fs"; import {isMainThread} from "node:worker_threads";
    const status = "/proc/self/status";
    const peak = () => existsSync(status) ? /VmHWM:\\s*(\\d+)/.exec(readFileSync(status, "utf8"))[1] : process.resourceUsage().maxRSS;
    if (isMainThread) process.on("exit", () => console.log(peak()));`;
  const { value, seconds } = await timed(
    () => run(process.execPath, ["--import", `data:text/javascript,${encodeURIComponent(probe)}`, CLI, ...args]),
    repeats,
  );
  const lines = value.trimEnd().split("\n");
  return { megabytes: (Number(lines.pop()) * 1024) / 1e6, stdout: lines.join("\n"), seconds };
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((total, value) => total + Math.log(value), 0) / values.length);
}

/** A Markdown table, ready for docs/benchmarks.md. */
export function printTable(
  title: string,
  header: readonly string[],
  rows: readonly (readonly (string | number)[])[],
): void {
  const cell = (value: string | number): string =>
    typeof value === "string" || Number.isInteger(value) ? String(value) : String(Number(value.toPrecision(3)));
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.map(cell).join(" | ")} |`);
  console.log(`\n### ${title}\n\n${lines.join("\n")}`);
}
