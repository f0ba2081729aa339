import { listExperiments, runExperiment } from "../lab/run.ts";
import { InputError } from "../numeric/errors.ts";
import { catalogueLines, resultLines } from "../report/text.ts";
import { checkOutputs } from "./files.ts";
import type { ResultFlags } from "./options.ts";
import { printResult, withProgress } from "./output.ts";
import { writeReport } from "./write-report.ts";

export function printCatalogue(flags: ResultFlags): void {
  if (flags.report !== undefined) throw new InputError("--report needs an experiment; fewdim lab lists them");
  const experiments = listExperiments();
  const listing = { experiments, warnings: undefined };
  printResult(listing, flags, () => catalogueLines(experiments));
}

export async function printExperiment(name: string, sizes: Record<string, number>, flags: ResultFlags): Promise<void> {
  checkOutputs([flags.report]);
  const result = await withProgress((onProgress) => runExperiment(name, { ...sizes, seed: flags.seed, onProgress }));
  if (flags.report !== undefined) await writeReport(flags.report, result);
  printResult({ ...result, warnings: undefined }, flags, () => resultLines(result));
}
