import { extname } from "node:path";
import { pipeline } from "node:stream/promises";
import { csvChunks, npyChunks } from "../hardness/generate/encode.ts";
import { generator, type TableGenerator } from "../hardness/generate/generate.ts";
import type { GenerateOptions } from "../hardness/generate/options.ts";
import { InputError } from "../numeric/errors.ts";
import { counted } from "../numeric/format.ts";
import { Task } from "../passes/task.ts";
import { checkOutputs, writeFileWhole } from "./files.ts";
import { withProgress } from "./output.ts";
import { printable } from "./text.ts";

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

async function* withCheckpoints(chunks: Iterable<Uint8Array>, task: Task, done: () => number) {
  for (const chunk of chunks) {
    yield chunk;
    await task.checkpoint(done());
  }
}

export async function writeGenerated(family: string, { out, truth, ...options }: GenerateFlags): Promise<void> {
  const encode = encoderFor(out);
  checkOutputs([out, truth]);
  const source = generator(family, options);
  const { rows, columns } = source.truth;
  let drawn = 0;
  const counting: TableGenerator = {
    ...source,
    *blocks() {
      for (const block of source.blocks()) {
        drawn += block.y.length;
        yield block;
      }
    },
  };
  const writeTruth = async (): Promise<void> => {
    if (truth !== undefined) await writeFileWhole(truth, `${JSON.stringify(source.truth)}\n`);
  };
  if (out === undefined) {
    // A reader that closes the pipe early ends the run, so the truth goes first.
    await writeTruth();
    return pipeline(withCheckpoints(encode(source), new Task(), Number), process.stdout, { end: false });
  }
  await withProgress((onProgress) => {
    const task = new Task({ onProgress });
    task.begin("writing rows");
    return writeFileWhole(
      out,
      withCheckpoints(encode(counting), task, () => drawn / rows),
    );
  });
  await writeTruth();
  process.stderr.write(
    `wrote ${counted(rows, "row")} of ${counted(columns.length, "input")} and y to ${printable(out)}\n`,
  );
}
