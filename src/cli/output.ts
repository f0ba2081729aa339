/** Results go to standard output; progress, notes and warnings to standard error. */
import type { Progress } from "../passes/task.ts";
import { printable } from "../report/text.ts";
import type { Reading } from "../table/encode/schema.ts";
import type { ResultFlags } from "./options.ts";

const QUIET_MILLISECONDS = 1500;

/** Runs `work` with a progress line that appears only once the run has proved long. */
export async function withProgress<T>(work: (onProgress: (progress: Progress) => void) => Promise<T>): Promise<T> {
  const { stderr } = process;
  const started = performance.now();
  // A terminal redraws one line; a log gets a line now and then.
  const interval = stderr.isTTY ? 100 : 5000;
  let shownAt = Number.NEGATIVE_INFINITY;
  const clear = (): void => void (stderr.isTTY && shownAt > 0 && stderr.write("\r\x1b[K"));
  try {
    return await work(({ stage, fraction }) => {
      const now = performance.now();
      if (now - started < QUIET_MILLISECONDS || now - shownAt < interval) return;
      clear();
      shownAt = now;
      const share = fraction === undefined ? "" : ` ${Math.round(100 * fraction)}%`;
      stderr.write(`${printable(stage)}${share} (${Math.round((now - started) / 1000)} s)${stderr.isTTY ? "" : "\n"}`);
    });
  } finally {
    clear();
  }
}

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) process.stderr.write(`warning: ${printable(warning)}\n`);
}

/** Prints the result as JSON or as the lines that `describe` gives. */
export function printResult(
  result: { readonly reading?: Reading; readonly warnings?: readonly string[] },
  { json }: ResultFlags,
  describe: () => readonly string[],
): void {
  for (const note of result.reading?.notes ?? []) process.stderr.write(`${printable(note)}\n`);
  printWarnings(result.warnings ?? []);
  process.stdout.write(`${json ? JSON.stringify(result) : describe().map(printable).join("\n")}\n`);
}
