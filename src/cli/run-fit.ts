import { fitExample } from "../fit/example.ts";
import { fit } from "../fit/fit.ts";
import type { FitOptions } from "../fit/options.ts";
import { InputError } from "../numeric/errors.ts";
import { resultLines } from "../report/text.ts";
import { expandPaths } from "../table/files/paths.ts";
import { checkOutputs, writeFileWhole } from "./files.ts";
import { withTable } from "./open-table.ts";
import type { ResultFlags } from "./options.ts";
import { printResult, withProgress } from "./output.ts";
import type { ScaleFlags } from "./scale-options.ts";
import type { TableFlags } from "./table-options.ts";
import { writeReport } from "./write-report.ts";

interface FitFlags extends FitOptions, TableFlags, ResultFlags, ScaleFlags {
  readonly example?: boolean;
  readonly threshold?: number;
  readonly out?: string;
}

export async function runFit(paths: readonly string[], flags: FitFlags): Promise<void> {
  const { example, out, report, threshold } = flags;
  if (example && paths.length > 0) throw new InputError("give a table or --example, not both");
  checkOutputs([out, report], expandPaths(paths));
  const result = await withProgress((onProgress) => {
    const filter = threshold === undefined ? undefined : { threshold };
    const options = { ...flags, onProgress, filter, link: out !== undefined || report !== undefined };
    return example ? fit(fitExample(), options) : withTable(paths, options, (dataset) => fit(dataset, options));
  });
  if (out !== undefined) await writeFileWhole(out, `${JSON.stringify(result.model)}\n`);
  if (report !== undefined) await writeReport(report, result);
  printResult(result, flags, () => resultLines(result));
}
