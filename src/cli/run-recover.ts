import { InputError } from "../numeric/errors.ts";
import { EXAMPLE_DESCRIPTION, exampleTable } from "../recover/example.ts";
import type { RecoverOptions } from "../recover/options.ts";
import { recover } from "../recover/recover.ts";
import { resultLines } from "../report/text.ts";
import { checkOutputs, writeFileWhole } from "./files.ts";
import { withTable } from "./open-table.ts";
import type { ResultFlags } from "./options.ts";
import { printResult, withProgress } from "./output.ts";
import type { ScaleFlags } from "./scale-options.ts";
import type { TableFlags } from "./table-options.ts";
import { writeReport } from "./write-report.ts";

interface RecoverFlags extends RecoverOptions, TableFlags, ResultFlags, ScaleFlags {
  readonly example?: boolean;
  readonly out?: string;
}

export async function runRecover(tables: readonly string[], flags: RecoverFlags): Promise<void> {
  if (tables.length > 0 === Boolean(flags.example)) {
    throw new InputError(flags.example ? "give a table or --example, not both" : "name a table, or try --example");
  }
  checkOutputs([flags.out, flags.report], tables);
  if (flags.example) process.stderr.write(`${EXAMPLE_DESCRIPTION}\n`);
  const result = await withProgress((onProgress) => {
    const options = { ...flags, onProgress };
    return flags.example
      ? recover(exampleTable(), options)
      : withTable(tables, options, (dataset) => recover(dataset, options));
  });
  if (flags.report) await writeReport(flags.report, result);
  if (flags.out) await writeFileWhole(flags.out, `${JSON.stringify(result.model)}\n`);
  // The text opens with the verdict.
  const warnings = result.warnings.filter((warning) => warning !== result.verdict);
  printResult(flags.json ? result : { ...result, warnings }, flags, () => resultLines(result));
}
