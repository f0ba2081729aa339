import { optionError } from "../numeric/errors.ts";
import { checkOptions } from "../options/check.ts";
import type { Data } from "../passes/dataset.ts";
import { type Command, FILE_OPTIONS } from "./catalogue.ts";

/** A command that learns from a table, with its job. */
export interface Learner<Options, Result> extends Command {
  /** Checks what no single declaration can: how the options go together. */
  checkTogether?(options: Options): void;
  run(data: Data, options: Options): Promise<Result>;
}

export function checkLearnerOptions<Options>(learner: Learner<Options, unknown>, given: Options): Options {
  const options = checkOptions(learner.name, learner.options, given);
  learner.checkTogether?.(options);
  return options;
}

/** On a table in memory, and on this thread. */
export async function learn<Options, Result>(
  learner: Learner<Options, Result>,
  data: Data,
  options: Options,
): Promise<Result> {
  const forNode = Object.keys(FILE_OPTIONS).find((name) => !(name in learner.options) && Object(options)[name]);
  if (forNode) throw optionError(forNode, `is for the ${learner.name} of "fewdim/node", which reads files`);
  return learner.run(data, checkLearnerOptions(learner, options));
}
