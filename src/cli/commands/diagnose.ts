import type { Command } from "commander";
import { addResultOptions, wholeNumber } from "../options.ts";
import { addScaleOptions } from "../scale-options.ts";
import { addTableOptions } from "../table-options.ts";

export function defineDiagnose(program: Command): void {
  const command = program
    .command("diagnose")
    .description("tell whether gradient descent will stall on a table, and what helps")
    .argument("<table...>", "a table, several shards or a folder of them; - for standard input")
    .option("--dims <k>", "the number of directions (default: the data decides)", wholeNumber);
  addScaleOptions(addResultOptions(addTableOptions(command))).action(async (paths, flags) => {
    const { runDiagnose } = await import("../run-diagnose.ts");
    await runDiagnose(paths, flags);
  });
}
