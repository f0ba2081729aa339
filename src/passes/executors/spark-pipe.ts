/** The end of `RDD.pipe` on a Spark worker: a job and its inputs come in as lines, and one sum goes out. */
import { createInterface } from "node:readline";
import { deserialize, serialize } from "node:v8";
import { BufferPool } from "../../numeric/buffer-pool.ts";
import { prepareToExit } from "./exit.ts";
import { type Job, type Leaf, type OpaquePass, type Outcome, outcomeTree, sumLeaf } from "./job.ts";

export const toLine = (value: unknown): string => serialize(value).toString("base64");
export const fromLine = <T>(line: string): T => deserialize(Buffer.from(line, "base64"));

export function mergeLines(pass: OpaquePass, lines: readonly string[]): Outcome {
  const tree = outcomeTree(pass);
  for (const line of lines) tree.add(fromLine(line));
  return tree.total();
}

async function sumLeaves(pass: OpaquePass, job: Job, leaves: readonly Leaf[]): Promise<Outcome> {
  const tree = outcomeTree(pass);
  const scratch = new BufferPool();
  for (const leaf of leaves) tree.add(await sumLeaf(pass, job, leaf, scratch));
  return tree.total();
}

export async function servePipe(step: "sum" | "merge", passNamed: (name: string) => OpaquePass): Promise<void> {
  const lines: string[] = [];
  for await (const line of createInterface({ input: process.stdin })) lines.push(line);
  const job = fromLine<Job>(lines[0]);
  const pass = passNamed(job.pass);
  const outcome = step === "sum" ? await sumLeaves(pass, job, fromLine(lines[1])) : mergeLines(pass, lines.slice(1));
  process.stdout.write(`${toLine(outcome)}\n`);
  prepareToExit();
}
