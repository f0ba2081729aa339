import { diagnoseLearner } from "../../commands/diagnose.ts";
import type { DiagnoseOptions } from "../../diagnose/options.ts";

import { type LearnerFlags, learnWithProgress } from "./learn.ts";
import { deliver } from "./result.ts";

export async function run(paths: readonly string[], flags: LearnerFlags<DiagnoseOptions>): Promise<void> {
  await deliver(await learnWithProgress(diagnoseLearner, paths, flags), flags);
}
