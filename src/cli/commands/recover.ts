import { type Command, Option } from "commander";
import { DEFAULT_MAX_WIDTH, RECOVER_METHODS } from "../../recover/result.ts";
import { addResultOptions, realNumber, wholeNumber } from "../options.ts";
import { addScaleOptions } from "../scale-options.ts";
import { addTableOptions } from "../table-options.ts";

export function defineRecover(program: Command): void {
  const command = program
    .command("recover")
    .description("find the neurons of the one-hidden-layer network behind a table")
    .argument("[table...]", "a table, several shards of one, or a folder of shards")
    .option("--example", "run on a built-in network in place of a table")
    .option("--activation <name>", "relu, tanh, sigmoid, gelu, leaky-relu:0.2, ... (default: try the common ones)")
    .option("--width <m>", "the number of neurons (default: find it)", wholeNumber)
    .option("--max-width <m>", `where the search gives up (default: ${DEFAULT_MAX_WIDTH})`, wholeNumber)
    .addOption(new Option("--method <name>", "how to recover (default: auto)").choices(RECOVER_METHODS))
    .option("--out <model.json>", "write the model, for predict and export");
  addScaleOptions(addTableOptions(addResultOptions(command)))
    .addOption(
      new Option("--assume <weights>", "landscape: what the weights are").choices(["orthogonal", "independent"]),
    )
    .option("--steps <n>", "sgd: steps to take (default: 20000, or 2000 with the full batch)", wholeNumber)
    .option("--step-size <s>", "sgd: the step size (default: to suit the width)", realNumber)
    .option("--batch-size <n>", "sgd: rows to a step, or 0 for all of them (default: 32)", wholeNumber)
    .option("--noise <s>", "sgd: standard deviation added to each parameter at each step", realNumber)
    .action(async (tables, flags) => (await import("../run-recover.ts")).runRecover(tables, flags));
}
