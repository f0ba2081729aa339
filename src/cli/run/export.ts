import { listNames, optionError } from "../../numeric/errors.ts";
import { counted } from "../../numeric/format.ts";
import type { Values } from "../../options/schema.ts";
import { toOnnx } from "../../report/public.ts";
import type { Input } from "../../table/encode/encode.ts";
import { writeOutputs } from "../io/outputs.ts";
import { readModel } from "../io/read-model.ts";
import { printNotes } from "../io/terminal.ts";
import type { EXPORT_FLAGS } from "./options.ts";

const ENCODED: Partial<Record<Input["kind"], string>> = {
  category: "as indicators, 1 or 0 in each column named column=level",
  date: "as days since 1970-01-01",
};

export async function run(modelPath: string, { out }: Values<typeof EXPORT_FLAGS>): Promise<void> {
  if (out === undefined) throw optionError("out", "must name the file to write");
  const model = readModel(modelPath);
  await writeOutputs([{ path: out, chunks: async () => [await toOnnx(model)] }]);
  const { columns, encoding } = model;
  const notes = [
    `Wrote ${out}. Its input x takes float64 rows of ${counted(columns.length, "column")}: ${listNames(columns)}.`,
  ];
  for (const [kind, how] of Object.entries(ENCODED)) {
    const names = encoding.inputs.filter((input) => input.kind === kind).map(({ name }) => name);
    if (names.length > 0) notes.push(`Give ${listNames(names)} ${how}.`);
  }
  printNotes(notes);
}
