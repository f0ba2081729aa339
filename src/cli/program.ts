import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { InputError } from "../numeric/errors.ts";
import { prepareToExit } from "../passes/executors/exit.ts";
import { printable } from "../report/text.ts";
import { defineDiagnose } from "./commands/diagnose.ts";
import { defineExport } from "./commands/export.ts";
import { defineFit } from "./commands/fit.ts";
import { defineGenerate } from "./commands/generate.ts";
import { defineLab } from "./commands/lab.ts";
import { definePredict } from "./commands/predict.ts";
import { defineRecover } from "./commands/recover.ts";
import { defineUi } from "./commands/ui.ts";

export const program = new Command("fewdim")
  .description("Learn shallow networks from data.")
  .version(manifest.version)
  .configureOutput({ outputError: (message, write) => write(message.replace(/^error/, "fewdim")) })
  .exitOverride();

// A command's file only declares it. Its action imports the rest, so that --help starts quickly.
for (const define of [
  defineFit,
  defineRecover,
  definePredict,
  defineDiagnose,
  defineGenerate,
  defineLab,
  defineExport,
  defineUi,
]) {
  define(program);
}

export async function runProgram(): Promise<void> {
  // Exiting, unlike dying of the signal, runs the handlers that remove temporary files.
  process.on("SIGINT", () => process.exit(130));
  process.on("SIGTERM", () => process.exit(143));
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
    } else if (error instanceof InputError) {
      process.stderr.write(`fewdim: ${printable(error.message)}\n`);
      process.exitCode = 2;
    } else {
      throw error;
    }
  }
  prepareToExit();
}
