/** The first page: open a table, run a command on it, and show the result. */

import { loadModel } from "../model/load.ts";
import { counted } from "../numeric/format.ts";
import { finishedResult } from "../passes/result.ts";
import { tableElement } from "../report/layout.ts";
import type { Reportable } from "../report/stories/index.ts";
import { shortened } from "../report/stories/wording.ts";
import { READ_OPTIONS } from "../table/cells/options.ts";
import { button, byId, download, h } from "./dom.ts";
import type { ExampleName } from "./examples.ts";
import { explorer } from "./explorer.ts";
import { fieldsFor, optionsIn } from "./fields.ts";
import type { Command, Source } from "./jobs.ts";
import { clearResult, showResult } from "./results.ts";
import { runJob, showError, showStatus } from "./runner.ts";
import { type Settings, settingsFor } from "./settings.ts";

const DOING: Readonly<Record<Command, string>> = { fit: "Fitting", recover: "Recovering", diagnose: "Diagnosing" };

let source: Source | undefined;
let settings: Settings | undefined;

/** Long decimals are cut, so that more columns fit. */
const previewCell = (text: string): string => shortened(text.replace(/^(-?\d+\.0*\d{4})\d+$/, "$1"), 24);

async function open(contents: Source["contents"], command: Command = "fit"): Promise<void> {
  source = { id: (source?.id ?? 0) + 1, contents, format: optionsIn(byId("format")) };
  byId("settings").hidden = true;
  clearResult();
  const table = await runJob("open", source, "Reading");
  if (!table) return;
  const { name, rows, columns, preview, targets } = table;
  const head = columns.slice(0, preview[0]?.length ?? 0).map((column) => shortened(column, 24));
  settings = settingsFor(columns, targets, command);
  byId("controls").replaceChildren(
    h("h2", {}, `${counted(rows, "row")} and ${counted(columns.length, "column")} in ${name}`),
    tableElement({ head, rows: preview.map((cells) => cells.map(previewCell)), textColumns: 0 }, h),
    ...settings.elements,
  );
  byId("settings").hidden = false;
  byId("run").focus();
}

function modelDownloads(model: ReturnType<typeof loadModel>, table: Source, stem: string): HTMLElement[] {
  return [
    button("Model", () => download(`${stem}-model.json`, `${JSON.stringify(model)}\n`)),
    button(model.predictor.dimension > 0 ? "Coordinates" : "Predictions", async () => {
      const csv = await runJob("predict", { source: table, model: model.toJSON() }, "Preparing the file");
      if (csv) download(`${stem}-predictions.csv`, csv);
    }),
    button("ONNX", async () => {
      const { onnxFile } = await import("../model/onnx/export.ts");
      download(`${stem}-model.onnx`, onnxFile(model) as BlobPart);
    }),
  ];
}

async function analyse(table: Source, { command, options }: ReturnType<Settings["read"]>): Promise<void> {
  clearResult();
  const outcome = await runJob("analyse", { source: table, command, options }, DOING[command]);
  if (!outcome) return;
  const model = outcome.model ? loadModel(outcome.model) : null;
  const result = finishedResult(outcome.summary, { model, sample: outcome.sample }) as Exclude<
    Reportable,
    { claims: unknown }
  >;
  const stem = typeof table.contents === "string" ? table.contents : table.contents.name.replace(/(\.\w+)+$/, "");
  showResult(result, stem, {
    downloads: model ? modelDownloads(model, table, stem) : [],
    explorer: "spectrum" in result ? undefined : explorer(result),
  });
  showStatus("Done.");
}

function openFiles(files: FileList | null | undefined): void {
  if (files?.length === 1) void open(files[0]);
  else if (files?.length) showError("Drop one table at a time.");
}

byId("format").append(...fieldsFor(READ_OPTIONS));

const picker = byId<HTMLInputElement>("file");
picker.addEventListener("change", () => {
  openFiles(picker.files);
  // Otherwise the same file, once mended, could not be chosen again.
  picker.value = "";
});
byId("choose").addEventListener("click", () => picker.click());
byId("format").addEventListener("change", () => source && open(source.contents));
for (const example of document.querySelectorAll<HTMLElement>("[data-example]")) {
  example.addEventListener("click", () =>
    open(example.dataset.example as ExampleName, example.dataset.command as Command),
  );
}
for (const type of ["dragover", "dragleave", "drop"] as const) {
  addEventListener(type, (event) => {
    event.preventDefault();
    byId("drop").classList.toggle("over", type === "dragover");
    if (type === "drop") openFiles(event.dataTransfer?.files);
  });
}
byId("settings").addEventListener("submit", (event) => {
  event.preventDefault();
  if (source && settings) void analyse(source, settings.read());
});
