import { type Command, Option } from "commander";
import { FIT_METHODS } from "../../fit/options.ts";
import { addResultOptions, realNumber, wholeNumber } from "../options.ts";
import { addScaleOptions } from "../scale-options.ts";
import { addTableOptions } from "../table-options.ts";

export function defineFit(program: Command): void {
  const command = program
    .command("fit")
    .description("find the few directions that a response depends on")
    .argument("[table...]", "a table, several shards or a folder of them; - for standard input")
    .option("--example", "use a built-in generated table")
    .option("--dims <k>", "the number of directions (default: the data decides)", wholeNumber)
    .addOption(new Option("--method <name>", "how to estimate them").choices(FIT_METHODS).default("auto"))
    .option("--slices <n>", "slices of the response, for methods that slice", wholeNumber)
    .option("--threshold <t>", "for filtered-pca: use the filter |y| >= t in place of learned ones", realNumber)
    .option("--no-sparse", "for auto: keep every column, even those that look irrelevant")
    .option("--out <model.json>", "write the model");
  addScaleOptions(addResultOptions(addTableOptions(command))).action(async (paths, flags) => {
    const { runFit } = await import("../run-fit.ts");
    await runFit(paths, flags);
  });
}
