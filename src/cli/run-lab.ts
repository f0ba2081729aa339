import type { Claim, LabResult } from "../lab/experiment.ts";
import { listExperiments, runExperiment } from "../lab/run.ts";
import { InputError } from "../numeric/errors.ts";
import { significant } from "../numeric/format.ts";
import { checkOutputs } from "./files.ts";
import type { ResultFlags } from "./options.ts";
import { printResult, withProgress } from "./output.ts";
import { alignColumns } from "./text.ts";
import { writeReport } from "./write-report.ts";

export function printCatalogue(flags: ResultFlags): void {
  if (flags.report !== undefined) throw new InputError("--report needs an experiment; fewdim lab lists them");
  const experiments = listExperiments();
  const listing = { experiments, warnings: undefined };
  printResult(listing, flags, () => [
    "Experiments:",
    ...alignColumns(
      experiments.map(({ name, summary }) => [name, summary]),
      2,
    ),
    "",
    "Run one with: fewdim lab NAME. See its options with: fewdim lab NAME --help.",
  ]);
}

const figure = (value: number, digits = 4): string =>
  Number.isInteger(value) ? String(value) : significant(value, digits);

function describeClaim({ statement, predicted, measured, holds, relation, tolerance, basis }: Claim): string[] {
  const prediction = `${relation === "equals" ? "" : `${relation} `}${figure(predicted)}`;
  const allowance = tolerance > 0 ? `tolerance ${figure(tolerance, 2)}: ${basis}` : basis;
  return [
    `${holds ? "holds" : "FAILS"}  ${statement}`,
    `       predicted ${prediction}, measured ${figure(measured)} (${allowance})`,
  ];
}

function describe({ experiment, summary, seed, parameters, claims, notes }: LabResult): string[] {
  const settings = Object.entries({ seed, ...parameters }).map(([name, value]) => `${name} ${value}`);
  return [
    `${experiment}: ${summary}`,
    settings.join(", "),
    "",
    ...claims.flatMap(describeClaim),
    "",
    ...notes,
    `${claims.filter(({ holds }) => holds).length} of ${claims.length} claims hold.`,
  ];
}

export async function printExperiment(name: string, sizes: Record<string, number>, flags: ResultFlags): Promise<void> {
  checkOutputs([flags.report]);
  const result = await withProgress((onProgress) => runExperiment(name, { ...sizes, seed: flags.seed, onProgress }));
  if (flags.report !== undefined) await writeReport(flags.report, result);
  printResult({ ...result, warnings: undefined }, flags, () => describe(result));
}
