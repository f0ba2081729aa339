import { fitLearner } from "../../commands/fit.ts";
import { fitExample } from "../../fit/example.ts";
import type { FitOptions } from "../../fit/options.ts";

import { type LearnerFlags, learnWithProgress, tableOrExample } from "./learn.ts";
import { deliver } from "./result.ts";

export async function run(paths: readonly string[], flags: LearnerFlags<FitOptions>): Promise<void> {
  const data = tableOrExample(paths, flags.example, fitExample);
  const link = flags.out !== undefined || flags.report !== undefined;
  await deliver(await learnWithProgress(fitLearner, data, { ...flags, link }), flags);
}
