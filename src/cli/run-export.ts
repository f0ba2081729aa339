import { listNames } from "../numeric/errors.ts";
import { counted } from "../numeric/format.ts";
import { toOnnx } from "../report/public.ts";
import { printable } from "../report/text.ts";
import type { Input } from "../table/encode/encode.ts";
import { checkOutputs, writeFileWhole } from "./files.ts";
import { readModel } from "./read-model.ts";

const ENCODED: Partial<Record<Input["kind"], string>> = {
  category: "as indicators, 1 or 0 in each column named column=level",
  date: "as days since 1970-01-01",
};

export async function runExport(modelPath: string, out: string): Promise<void> {
  const model = readModel(modelPath);
  checkOutputs([out], [modelPath]);
  await writeFileWhole(out, await toOnnx(model));
  const { columns, encoding } = model;
  const notes = [
    `Wrote ${out}. Its input x takes float64 rows of ${counted(columns.length, "column")}: ${listNames(columns)}.`,
  ];
  for (const [kind, how] of Object.entries(ENCODED)) {
    const names = encoding.inputs.filter((input) => input.kind === kind).map(({ name }) => name);
    if (names.length > 0) notes.push(`Give ${listNames(names)} ${how}.`);
  }
  process.stderr.write(`${notes.map(printable).join("\n")}\n`);
}
