import { diagnoseLearner } from "../../commands/diagnose.ts";
import type { DiagnoseOptions } from "../../diagnose/options.ts";
import { printNotes } from "../io/terminal.ts";
import { type LearnerFlags, learnWithProgress } from "./learn.ts";
import { deliver } from "./result.ts";

export async function run(paths: readonly string[], flags: LearnerFlags<DiagnoseOptions>): Promise<void> {
  const result = await learnWithProgress(diagnoseLearner, paths, flags);
  printNotes(result.reading.notes, result.warnings);
  await deliver(result, flags);
}
