import type { Command } from "commander";
import { catalogue } from "../../lab/catalogue.ts";
import { requireChoice } from "../../numeric/errors.ts";
import { addResultOptions, type ResultFlags, realNumber, wholeNumber } from "../options.ts";

const toFlag = (parameter: string): string => parameter.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

export function defineLab(program: Command): void {
  // These options are declared once, here, so they work before or after the experiment's name.
  const lab = addResultOptions(program.command("lab"))
    .description("run an experiment on the theory, or list them")
    .usage("[experiment] [options]")
    .argument("[experiment]")
    .configureHelp({ showGlobalOptions: true })
    .action(async (name: string | undefined, flags: ResultFlags) => {
      const { printCatalogue, printExperiment } = await import("../run-lab.ts");
      await (name === undefined ? printCatalogue(flags) : printExperiment(name, {}, flags));
    });
  // Commander answers --help before any action runs, so a misspelt name would get the general help and no message.
  lab.on("beforeHelp", () => {
    const [name] = lab.args;
    if (name !== undefined && !name.startsWith("-"))
      requireChoice(
        "the experiment",
        name,
        catalogue.map((experiment) => experiment.name),
      );
  });
  for (const { name, summary, parameters } of catalogue) {
    const command = lab.command(name).description(summary);
    for (const [key, parameter] of Object.entries(parameters)) {
      const help = `${parameter.description}; ${parameter.min} to ${parameter.max} (default: ${parameter.default})`;
      command.option(`--${toFlag(key)} <n>`, help, parameter.integer ? wholeNumber : realNumber);
    }
    command.action(async (sizes) => (await import("../run-lab.ts")).printExperiment(name, sizes, lab.opts()));
  }
}
