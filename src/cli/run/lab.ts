import { listExperiments, runExperiment } from "../../lab/run.ts";
import { optionError } from "../../numeric/errors.ts";
import type { Values } from "../../options/schema.ts";
import { catalogueLines } from "../../report/text.ts";
import { writeOutputs } from "../io/outputs.ts";
import { withProgress } from "../io/terminal.ts";
import type { LAB_FLAGS } from "./options.ts";
import { deliver } from "./result.ts";

export async function run(
  name: string | undefined,
  { json, report, ...options }: Values<typeof LAB_FLAGS>,
): Promise<void> {
  if (name !== undefined) {
    const result = await withProgress((onProgress) => runExperiment(name, { ...options, onProgress }));
    return deliver(result, { json, report });
  }
  if (report !== undefined) throw optionError("report", "needs an experiment; fewdim lab lists them");
  const experiments = listExperiments();
  await writeOutputs([], [`${json ? JSON.stringify({ experiments }) : catalogueLines(experiments).join("\n")}\n`]);
}
