import { extname } from "node:path";
import { pipeline } from "node:stream/promises";
import { setFlagsFromString } from "node:v8";
import { csvChunks, npyChunks } from "../generate/encode.ts";
import { generator } from "../generate/generate.ts";
import type { GenerateOptions } from "../generate/options.ts";
import { InputError } from "../numeric/errors.ts";
import { counted } from "../numeric/format.ts";
import { Task } from "../passes/task.ts";
import { printable } from "../report/text.ts";
import { checkOutputs, writeFileWhole } from "./files.ts";
import { withProgress } from "./output.ts";

interface GenerateFlags extends GenerateOptions {
  readonly out?: string;
  readonly truth?: string;
}

function encoderFor(path: string | undefined): typeof csvChunks {
  const ending = extname(path ?? "").toLowerCase();
  if (ending === ".npy") return npyChunks;
  if (["", ".csv", ".txt"].includes(ending)) return csvChunks;
  throw new InputError(`cannot write ${path}: generate writes .csv and .npy files`);
}

/** A chunk is the header or a block of rows, so their count measures progress. */
async function* withCheckpoints(chunks: Iterable<Uint8Array>, blocks: number, task: Task) {
  task.begin("writing rows");
  let written = 0;
  for (const chunk of chunks) {
    yield chunk;
    await task.checkpoint(written++ / blocks);
  }
}

export async function writeGenerated(family: string, { out, truth, ...options }: GenerateFlags): Promise<void> {
  const encode = encoderFor(out);
  checkOutputs([out, truth]);
  const source = generator(family, options);
  // A young generation that stays small is collected often, so written blocks do not pile up.
  setFlagsFromString("--semi-space-growth-factor=1");
  const chunks = (task: Task) => withCheckpoints(encode(source), source.blockCount, task);
  const writeTruth = async (): Promise<void> => {
    if (truth !== undefined) await writeFileWhole(truth, `${JSON.stringify(source.truth)}\n`);
  };
  if (out === undefined) {
    // A reader that closes the pipe early ends the run, so the truth goes first.
    await writeTruth();
    return pipeline(chunks(new Task()), process.stdout, { end: false });
  }
  await withProgress((onProgress) => writeFileWhole(out, chunks(new Task({ onProgress }))));
  await writeTruth();
  const { rows, columns } = source.truth;
  process.stderr.write(
    `wrote ${counted(rows, "row")} of ${counted(columns.length, "input")} and y to ${printable(out)}\n`,
  );
}
