/** Running fewdim and its peers on a teacher's table, and scoring what they find. */
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Fewdim from "../../src/index.ts";
import { fromRows } from "../../src/numeric/matrix.ts";
import { compareNeurons, type TeacherNeuron, type teacher } from "../../test/recover/teachers.ts";
import { DATA_FOLDER, runPeer, scratchPath, timed, timedCli } from "../harness.ts";
import type { Case } from "./cases.ts";

export type Teacher = ReturnType<typeof teacher>;

export interface Run {
  readonly seconds: number;
  readonly neurons: readonly TeacherNeuron[];
}

/** The folder of a NumPy implementation of the same method, which is not part of the project. */
export const REFERENCE_FOLDER: string = resolve(DATA_FOLDER, "../prototypes");

export const { recover }: typeof Fewdim = await import(pathToFileURL(resolve("dist/index.js")).href);

/** The right width, and every neuron's direction to a cosine of 0.999, or 0.99 with noise. */
export function score(one: Case, truth: Teacher, { neurons }: Run): { found: boolean; error: number } {
  const { cosine, error } = compareNeurons(truth.neurons, neurons, one.activation);
  return { found: cosine > (one.noise ? 0.99 : 0.999), error };
}

export async function runLibrary({ data }: Teacher, activation?: string): Promise<Run & Fewdim.RecoverResult> {
  const table = { x: fromRows(data.x).data, y: Float64Array.from(data.y) };
  const { value, seconds } = await timed(() => recover(table, { activation, threads: 1 }));
  return { ...value, seconds };
}

/** Writes the table as a .npy file with y last, over the one before. */
export function writeTable({ data: { x, y } }: Teacher): string {
  const header = `{'descr': '<f8', 'fortran_order': False, 'shape': (${x.length}, ${x[0].length + 1}), }`;
  const cells = fromRows(x, x[0].length + 1);
  for (const [i, value] of y.entries()) cells.data[(i + 1) * cells.cols - 1] = value;
  const start = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, "latin1");
  const path = scratchPath("recover.npy");
  writeFileSync(path, Buffer.concat([start, new Uint8Array(cells.data.buffer)]));
  return path;
}

/** The whole process, reading included. */
export async function runCli(table: string, activation: string): Promise<Run> {
  const { stdout, seconds } = await timedCli([
    "recover",
    table,
    "--activation",
    activation,
    "--threads",
    "1",
    "--json",
  ]);
  return { seconds, neurons: JSON.parse(stdout).neurons };
}

export type Peer = "reference" | "adam" | "cluster";

export function runPeers(peers: readonly Peer[], table: string, one: Case, truth: Teacher, seed: number): Run[] {
  if (peers.length === 0) return [];
  const jobs = scratchPath("recover-jobs.json");
  const common = { table, activation: one.activation, width: truth.neurons.length, seed, folder: REFERENCE_FOLDER };
  writeFileSync(jobs, JSON.stringify(peers.map((peer) => ({ peer, ...common }))));
  return runPeer("python", ["bench/recover/peers.py", jobs]);
}
