/** What each feature's time is held against. */
import { writeFileSync } from "node:fs";
import { Session } from "node:inspector/promises";
import { run, runPeer, scratchPath, timed } from "../harness.ts";

export interface Floor {
  readonly name: string;
  readonly seconds: number;
}

// With extra certificates to parse, every start of Node is slower, which would flatter each ratio to it.
const { NODE_EXTRA_CA_CERTS: _certificates, ...env } = process.env;

export const runNode = (args: readonly string[]): string => run(process.execPath, args, env);

export async function bareNode(repeats: number): Promise<Floor> {
  const script = scratchPath("empty.cjs");
  writeFileSync(script, "");
  return { name: "bare Node", seconds: (await timed(() => runNode([script]), repeats)).seconds };
}

/** What a Python user waits for before any work starts. */
export async function pythonStart(): Promise<Floor> {
  const { seconds } = await timed(() => runPeer("python", ["-c", "import numpy, pyarrow.csv; print(0)"]), 5);
  return { name: "Python, importing pyarrow", seconds };
}

/** The share of `work`'s profile that lies in WebAssembly: its time if nothing but its arithmetic took any. */
export async function kernelShare(work: () => unknown): Promise<number> {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.setSamplingInterval", { interval: 200 });
  await session.post("Profiler.start");
  const started = performance.now();
  // Short work is repeated until the samples are many.
  do await work();
  while (performance.now() - started < 300);
  const { nodes, samples = [] } = (await session.post("Profiler.stop")).profile;
  session.disconnect();
  const kernel = new Set(nodes.filter(({ callFrame }) => callFrame.url.startsWith("wasm:")).map(({ id }) => id));
  return samples.filter((id) => kernel.has(id)).length / samples.length;
}
