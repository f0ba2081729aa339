/** What this machine can do at best. */
import { readFileSync, writeFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { gram } from "../../src/numeric/products.ts";
import { Random } from "../../src/numeric/random.ts";
import { run, scratchPath, timed } from "../harness.ts";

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

/** Operations a second in double precision, on a Gram matrix. */
export async function kernelPeak(): Promise<number> {
  const x = new Random(1).normalMatrix(4000, 192);
  return (x.rows * x.cols ** 2) / (await timed(() => gram(x), 10)).seconds;
}

export async function unzipping(path: string): Promise<Floor> {
  return { name: "unzipping it", seconds: (await timed(() => unzipSync(readFileSync(path)), 3)).seconds };
}
