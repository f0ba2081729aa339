import type { Command } from "commander";
import { realNumber, wholeNumber } from "../options.ts";
import { addFormatOptions } from "../table-options.ts";

export function definePredict(program: Command): void {
  const command = program
    .command("predict")
    .description("apply a saved model: CSV with a row for each row of the table")
    .argument("<model>", "a model that fit or recover wrote with --out")
    .argument("<table...>", "files, a folder of shards, or - for standard input")
    .option("--level <p>", "the probability that an interval holds the response (default: 0.9)", realNumber)
    .option("--out <file>", "write to a file (default: standard output)")
    .option("--json", "write one JSON object in place of CSV");
  addFormatOptions(command)
    .option("--threads <n>", "the most threads to use; predicting takes one", wholeNumber)
    .action(async (model, tables, flags) => (await import("../predict.ts")).runPredict(model, tables, flags));
}
