import { diagnose } from "../diagnose/diagnose.ts";
import type { DiagnoseOptions } from "../diagnose/options.ts";
import { resultLines } from "../report/text.ts";
import { checkOutputs } from "./files.ts";
import { withTable } from "./open-table.ts";
import type { ResultFlags } from "./options.ts";
import { printResult, withProgress } from "./output.ts";
import type { ScaleFlags } from "./scale-options.ts";
import type { TableFlags } from "./table-options.ts";
import { writeReport } from "./write-report.ts";

export async function runDiagnose(
  paths: readonly string[],
  flags: DiagnoseOptions & TableFlags & ResultFlags & ScaleFlags,
): Promise<void> {
  checkOutputs([flags.report], paths);
  const result = await withProgress((onProgress) => {
    const options = { ...flags, onProgress };
    return withTable(paths, options, (dataset) => diagnose(dataset, options));
  });
  if (flags.report !== undefined) await writeReport(flags.report, result);
  printResult(result, flags, () => resultLines(result));
}
