import type { Command } from "commander";
import { FAMILY_NAMES, GENERATE_OPTIONS } from "../../generate/options.ts";
import { realNumber, wholeNumber } from "../options.ts";

export function defineGenerate(program: Command): void {
  program
    .command("generate")
    .description("write a benchmark table and its ground truth")
    .argument("<family>", FAMILY_NAMES.join(", "))
    .option("--rows <n>", `rows to write (default: ${GENERATE_OPTIONS.rows.default})`, wholeNumber)
    .option("--columns <d>", `inputs; y is one more column (default: ${GENERATE_OPTIONS.columns.default})`, wholeNumber)
    .option("--out <table>", "a .csv or .npy file (default: CSV on standard output)")
    .option("--truth <file.json>", "write the ground truth")
    .option("--noise <s>", "standard deviation added to y, or the chance of flipping a Boolean y", realNumber)
    .option("--boolean", "labels of -1 and 1, with mean tanh(gain f(x))")
    .option("--gain <g>", "how sharp the Boolean labels are (default: 1)", realNumber)
    .option("--seed <n>", "seed for the target and the rows (default: 1)", wholeNumber)
    .option("--row-seed <n>", "draw other rows for the same target, such as a test set", wholeNumber)
    .option(
      "--decimals <n>",
      `places of x; y is exact for x as written (default: ${GENERATE_OPTIONS.decimals.default})`,
      wholeNumber,
    )
    .option(
      "--activation <name>",
      `of a teacher, sign or ring network (default: ${GENERATE_OPTIONS.activation.default})`,
    )
    .option(
      "--width <m>",
      `teacher: units in each hidden layer (default: ${GENERATE_OPTIONS.width.default})`,
      wholeNumber,
    )
    .option("--depth <n>", "teacher: hidden layers (default: 1)", wholeNumber)
    .option("--bias <s>", "teacher: standard deviation of the biases (default: 0)", realNumber)
    .option(
      "--link <name>",
      `single-index: he3, cos, atan, an activation, ... (default: ${GENERATE_OPTIONS.link.default})`,
    )
    .option("--order <k>", "of a parity, sign or ring network (default: 3 or 4)", wholeNumber)
    .action(async (family, flags) => (await import("../write-generated.ts")).writeGenerated(family, flags));
}
