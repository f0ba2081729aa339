import { checkOptions } from "../options/check.ts";
import type { Data } from "../passes/dataset.ts";
import type { Command } from "./catalogue.ts";

/** A command that learns from a table, with its job. */
export interface Learner<Options, Result> extends Command {
  /** Checks what no single declaration can: how the options go together. */
  checkTogether?(options: Options): void;
  run(data: Data, options: Options): Promise<Result>;
}

export function checkLearnerOptions<Options>(learner: Learner<Options, unknown>, options: Options): void {
  checkOptions(learner.name, learner.options, options);
  learner.checkTogether?.(options);
}

/** On a table in memory, and on this thread. */
export async function learn<Options, Result>(
  learner: Learner<Options, Result>,
  data: Data,
  options: Options,
): Promise<Result> {
  checkLearnerOptions(learner, options);
  return learner.run(data, options);
}
