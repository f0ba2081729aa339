/** A command's outputs are written together. A failed or interrupted run leaves every existing file as it was. */
import { chmodSync, createWriteStream, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { InputError } from "../../numeric/errors.ts";

type Chunk = string | Uint8Array;
type Chunks = Iterable<Chunk> | AsyncIterable<Chunk>;

export interface OutputFile {
  /** Undefined if the user did not ask for this file. */
  readonly path: string | undefined;
  chunks(): Chunks | Promise<Chunks>;
}

/** A file that is whole, and waits beside the one that it will replace. */
interface Staged {
  readonly path: string;
  readonly temporary: string;
  readonly target: string;
}

export function writeError(path: string, error: unknown, option?: string): unknown {
  if (!(error instanceof Error && "syscall" in error)) return error;
  return new InputError(`cannot write ${path}: ${error.message.split(",")[0]}`, { code: "cannot-write", option });
}

async function writeTo(destination: string, path: string, chunks: Chunks, mode?: number): Promise<void> {
  await pipeline(chunks, createWriteStream(destination, { mode })).catch((error) => {
    throw writeError(path, error);
  });
}

function replaceTarget({ path, temporary, target }: Staged): void {
  try {
    const old = statSync(target, { throwIfNoEntry: false });
    if (old) chmodSync(temporary, old.mode);
    renameSync(temporary, target);
  } catch (error) {
    throw writeError(path, error);
  }
}

/** If a write fails this never returns: main.ts ends the process. */
async function print(chunks: Chunks): Promise<void> {
  for await (const chunk of chunks) {
    await new Promise<void>((written) => process.stdout.write(chunk, (error) => error || written()));
  }
}

/** Files wait under other names until devices, pipes and standard output, which cannot be taken back, are written. */
export async function writeOutputs(files: readonly OutputFile[], printed: Chunks = []): Promise<void> {
  const staged: Staged[] = [];
  const devices: (() => Promise<void>)[] = [];
  let isPrinting = false;
  const discard = (): void => {
    for (const { temporary } of staged) rmSync(temporary, { force: true });
  };
  // A reader such as `head` ends the process early by closing the pipe, and that is a success.
  const onExit = (status: number): void => (isPrinting && status === 0 ? staged.forEach(replaceTarget) : discard());
  process.once("exit", onExit);
  try {
    for (const file of files) {
      const { path } = file;
      if (path === undefined) continue;
      const chunks = await file.chunks();
      const old = statSync(path, { throwIfNoEntry: false });
      if (old && !old.isFile()) {
        devices.push(() => writeTo(path, path, chunks));
        continue;
      }
      const target = old ? realpathSync.native(path) : path;
      const temporary = `${target}.${process.pid}.part`;
      staged.push({ path, temporary, target });
      // What replaces a private file is private from its first byte.
      await writeTo(temporary, path, chunks, old?.mode);
    }
    for (const write of devices) await write();
    isPrinting = true;
    await print(printed);
    staged.forEach(replaceTarget);
  } finally {
    process.off("exit", onExit);
    discard();
  }
}
