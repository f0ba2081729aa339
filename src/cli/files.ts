/** Files that the user asked for. A failed or interrupted run leaves an existing one untouched. */
import { accessSync, constants, createWriteStream, realpathSync, rmSync, statSync } from "node:fs";
import { chmod, rename } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { InputError } from "../numeric/errors.ts";

type Chunk = string | Uint8Array;

function writeError(path: string, error: unknown): unknown {
  if (!(error instanceof Error && "syscall" in error)) return error;
  return new InputError(`cannot write ${path}: ${error.message.split(",")[0]}`);
}

const existing = (path: string) => statSync(path, { throwIfNoEntry: false });
const realPath = (path: string): string => (existing(path)?.isFile() ? realpathSync(path) : resolve(path));

/** Call before the work starts, so that a mistyped path costs neither a long run nor an input file. */
export function checkOutputs(outputs: readonly (string | undefined)[], inputs: readonly string[] = []): void {
  const taken = new Set<string>();
  for (const path of outputs.filter((output) => output !== undefined)) {
    try {
      const target = realPath(path);
      if (existing(target)?.isDirectory()) throw new InputError(`cannot write ${path}: it is a folder`);
      if (taken.has(target) || inputs.some((input) => realPath(input) === target)) {
        throw new InputError(`will not overwrite ${path}, which this command also uses; name another file`);
      }
      taken.add(target);
      accessSync(existing(target) ? target : dirname(target), constants.W_OK);
    } catch (error) {
      throw writeError(path, error);
    }
  }
}

/** Writes beside the target and renames when all is written. */
export async function writeFileWhole(
  path: string,
  contents: Chunk | Iterable<Chunk> | AsyncIterable<Chunk>,
): Promise<void> {
  const chunks = typeof contents === "string" || contents instanceof Uint8Array ? [contents] : contents;
  const target = realPath(path);
  const old = existing(target);
  const temporary = `${target}.${process.pid}.part`;
  const discard = (): void => rmSync(temporary, { force: true });
  process.once("exit", discard);
  try {
    // A device or pipe must be written to, never replaced.
    if (old && !old.isFile()) return await pipeline(chunks, createWriteStream(target));
    await pipeline(chunks, createWriteStream(temporary));
    if (old) await chmod(temporary, old.mode);
    await rename(temporary, target);
  } catch (error) {
    discard();
    throw writeError(path, error);
  } finally {
    process.off("exit", discard);
  }
}
