/** Every command, method, format and experiment, through the library, the command line and the browser. */
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { loadModel } from "../../dist/index.js";
import { openApp } from "../everything/app.ts";
import {
  experimentFeatures,
  type Feature,
  outputFeatures,
  tableFeatures,
  wideFeature,
} from "../everything/features.ts";
import { bareNode, type Floor, kernelShare, pythonStart, runNode } from "../everything/floors.ts";
import { type BenchOptions, CLI, printTable, scratchPath, timed } from "../harness.ts";

const SMALL = { rows: 700, columns: 6 };
const LARGE = { rows: 50_000, columns: 30 };
const WIDE = [
  { rows: 300, columns: 120 },
  { rows: 6000, columns: 300 },
];
/** Work shorter than this is run again, since noise and compiling would dominate it. */
const SHORT_SECONDS = 1;

const HEADER = ["Feature", "Input", "Peer or floor", "Its ms", "Library ms", "CLI ms", "Browser ms"];
const LEGEND = `In brackets: the library over the peer or floor, the CLI over bare Node plus the library, and the browser over the library.
All run on one thread and include reading the file. Work under ${SHORT_SECONDS} s is the best of 3 to 21 runs.
In the "read" rows the CLI also runs SIR, its cheapest method. "Kernel" is the part of the library's time that a profile finds in WebAssembly.`;

const rounded = (value: number, digits: number): number => Number(value.toPrecision(digits));

function cell(seconds: number, reference?: number): string {
  return `${rounded(1000 * seconds, 3)}${reference ? ` (${rounded(seconds / reference, 2)}x)` : ""}`;
}

async function secondsOf(work: () => unknown, quick: boolean): Promise<number> {
  const { seconds } = await timed(work);
  if (quick || seconds > SHORT_SECONDS) return seconds;
  const repeats = Math.max(2, Math.min(20, Math.floor(SHORT_SECONDS / 4 / seconds)));
  return Math.min(seconds, (await timed(work, repeats)).seconds);
}

async function measure(feature: Feature, input: string, node: Floor, quick: boolean): Promise<string[]> {
  const library = await secondsOf(feature.library, quick);
  const cli = await secondsOf(() => runNode([CLI, ...feature.cli]), quick);
  const browser = feature.browser ? cell(await secondsOf(feature.browser, quick), library) : "";
  const floor = feature.floor ?? { name: "kernel", seconds: library * (await kernelShare(feature.library)) };
  return [
    feature.name,
    input,
    floor.name,
    floor.seconds > 0 ? cell(floor.seconds) : "none",
    cell(library, floor.seconds),
    cell(cli, node.seconds + library),
    browser,
  ];
}

async function oneRow(modelPath: string, calls: number): Promise<string[]> {
  const model = loadModel(readFileSync(modelPath, "utf8"));
  const rows = [model.columns.map((_, j) => Math.sin(j))];
  const { seconds } = await timed(() => {
    for (let i = 0; i < calls; i++) model.predict(rows);
  }, 3);
  return ["predict in a loop", "one row", "", "", cell(seconds / calls), "", ""];
}

export default async function everything({ quick }: BenchOptions): Promise<void> {
  const folder = scratchPath("everything");
  mkdirSync(folder, { recursive: true });
  const starts = quick ? 2 : 20;
  const node = await bareNode(starts);
  const help = await timed(() => runNode([CLI, "--help"]), starts);
  const rows = [["--help", "", node.name, cell(node.seconds), "", cell(help.seconds, node.seconds), ""]];
  const app = await openApp();
  const add = async (features: readonly Feature[], input: string): Promise<void> => {
    for (const feature of features) rows.push(await measure(feature, input, node, quick));
  };
  try {
    for (const size of quick ? [SMALL] : [SMALL, LARGE]) {
      const [setting, input] = [{ size, folder, app }, `${size.rows} x ${size.columns}`];
      await add(await tableFeatures(setting), input);
      if (size !== SMALL) continue;
      await add(await outputFeatures(setting), input);
      const python = await pythonStart();
      const first = await timed(() => runNode([CLI, "fit", join(folder, "table.csv"), "--method", "sir"]), starts);
      rows.push([
        "the cheapest fit",
        input,
        python.name,
        cell(python.seconds),
        "",
        cell(first.seconds, python.seconds),
        "",
      ]);
      rows.push(await oneRow(join(folder, "model.json"), quick ? 100 : 20_000));
    }
    for (const size of quick ? [] : WIDE)
      await add([wideFeature({ size, folder, app })], `${size.rows} x ${size.columns}`);
    await add(experimentFeatures(app).slice(0, quick ? 1 : undefined), "default");
  } finally {
    await app.close();
    rmSync(folder, { recursive: true, force: true });
  }
  printTable("Every feature through every interface", HEADER, rows);
  console.log(`\n${LEGEND}`);
}
