import type { Values } from "../../options/schema.ts";
import { type Reportable, renderReport } from "../../report/public.ts";
import { storyOf } from "../../report/stories/index.ts";
import { resultLines } from "../../report/text.ts";
import { writeOutputs } from "../io/outputs.ts";
import { printNotes } from "../io/terminal.ts";
import type { MODEL_FLAGS } from "./options.ts";

/** Prints a result with its notes, and writes its model and its report if they were asked for. */
export function deliver(result: Reportable, { out, report, json }: Values<typeof MODEL_FLAGS>): Promise<void> {
  if ("reading" in result) printNotes(result.reading.notes, (json ? result : storyOf(result)).warnings);
  const files = [
    { path: out, chunks: () => [`${JSON.stringify("model" in result ? result.model : null)}\n`] },
    { path: report, chunks: async () => [await renderReport(result)] },
  ];
  return writeOutputs(files, [`${json ? JSON.stringify(result) : resultLines(result).join("\n")}\n`]);
}
