import { recoverLearner } from "../../commands/recover.ts";
import { EXAMPLE_DESCRIPTION, exampleTable } from "../../recover/example.ts";
import type { RecoverOptions } from "../../recover/options.ts";
import { printNotes } from "../io/terminal.ts";
import { type LearnerFlags, learnWithProgress, tableOrExample } from "./learn.ts";
import { deliver } from "./result.ts";

export async function run(paths: readonly string[], flags: LearnerFlags<RecoverOptions>): Promise<void> {
  const data = tableOrExample(paths, flags.example, exampleTable);
  if (flags.example) printNotes([EXAMPLE_DESCRIPTION]);
  await deliver(await learnWithProgress(recoverLearner, data, flags), flags);
}
