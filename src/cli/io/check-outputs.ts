import { accessSync, type BigIntStats, constants, fstatSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError, mention, worded } from "../../numeric/errors.ts";
import { writeError } from "./outputs.ts";

/** The same for every path and link that leads to a file. Only a regular file has contents to lose. */
const identity = (stats: BigIntStats | undefined): string | null =>
  stats?.isFile() ? `${stats.dev}:${stats.ino}` : null;

function inputIdentity(path: string): string | null {
  try {
    return identity(path === "-" ? fstatSync(0, { bigint: true }) : statSync(path, { bigint: true }));
  } catch {
    // Its reader says what is wrong with it.
    return null;
  }
}

/** Null for a device or a pipe, which any number of outputs may share. */
function outputIdentity(path: string, option: string): string | null {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      throw new InputError(`cannot write ${path}: it is a folder`, { code: "cannot-write", option });
    }
    if (stats) accessSync(path, constants.W_OK);
    if (stats && !stats.isFile()) return null;
    // A file is written beside its place and then renamed, so even an old one needs a folder that can be written.
    const folder = stats ? dirname(realpathSync.native(path)) : realpathSync.native(dirname(path));
    accessSync(folder, constants.W_OK);
    return identity(stats) ?? join(folder, basename(path));
  } catch (error) {
    throw writeError(path, error, option);
  }
}

/** Comes before the work, so that a mistyped path costs neither a long run nor an input file. */
export function checkOutputs(outputs: readonly [option: string, path: string][], inputs: readonly string[]): void {
  const taken = new Set(inputs.map(inputIdentity));
  for (const [option, path] of outputs) {
    const file = outputIdentity(path, option);
    if (file !== null && taken.has(file)) {
      const wording = worded`will not overwrite ${path}, which this command also uses; give ${mention(option)} another file`;
      throw new InputError(wording, { code: "would-overwrite", option });
    }
    taken.add(file);
  }
}
