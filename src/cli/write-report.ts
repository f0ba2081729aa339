import { type Reportable, renderReport } from "../report/public.ts";
import { writeFileWhole } from "./files.ts";

/** Writes the HTML report of a fit, recovery, diagnosis or experiment. */
export async function writeReport(path: string, result: Reportable): Promise<void> {
  await writeFileWhole(path, await renderReport(result));
}
