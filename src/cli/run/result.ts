import type { Values } from "../../options/schema.ts";
import { type Reportable, renderReport } from "../../report/public.ts";
import { resultLines } from "../../report/text.ts";
import { writeOutputs } from "../io/outputs.ts";
import type { MODEL_FLAGS } from "./options.ts";

/** Prints a result, and writes its model and its report if they were asked for. */
export function deliver(result: Reportable, { out, report, json }: Values<typeof MODEL_FLAGS>): Promise<void> {
  const files = [
    { path: out, chunks: () => [`${JSON.stringify("model" in result ? result.model : null)}\n`] },
    { path: report, chunks: async () => [await renderReport(result)] },
  ];
  return writeOutputs(files, [`${json ? JSON.stringify(result) : resultLines(result).join("\n")}\n`]);
}
