/** Each feature, as it is reached through each interface. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import writeWorkbook from "write-excel-file/node";
import { diagnose, fit, readTable, recover, renderReport, toOnnx } from "../../dist/node.js";
import { generate, generator, listExperiments, runExperiment } from "../../dist/theory.js";
import { RECOVER_METHODS } from "../../src/network/result.ts";
import { range } from "../../src/numeric/vector.ts";
import { FIT_METHODS } from "../../src/ridge/methods.ts";
import { CLI, runPeer, timed } from "../harness.ts";
import type { App } from "./app.ts";
import { type Floor, runNode, unzipping } from "./floors.ts";

export interface Feature {
  readonly name: string;
  readonly floor?: Floor;
  readonly library: () => unknown;
  readonly cli: readonly string[];
  readonly browser?: () => Promise<unknown>;
}

export interface Setting {
  readonly size: { readonly rows: number; readonly columns: number };
  readonly folder: string;
  /** The kernel's operations a second. */
  readonly peak: number;
  readonly app: App;
}

const LEARNERS = { fit, recover, diagnose };
const TEACHER = { width: 3, activation: "relu", noise: 0.1 };

const toFlags = (options: object): string[] =>
  Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);

const recoverOptions = (method: string): object =>
  method === "auto" ? {} : { method, width: TEACHER.width, activation: TEACHER.activation };

/** The published methods of `recover` refuse output weights of both signs. */
function oneSignTeacher(size: Setting["size"]): object {
  const teachers = range(100).map((seed) => ({ ...TEACHER, ...size, seed }));
  return teachers.find((teacher) => generator("teacher", teacher).truth.outputs.every((output) => output > 0));
}

export async function tableFeatures({ size, folder, peak, app }: Setting): Promise<Feature[]> {
  const file = (ending: string): string => join(folder, `table.${ending}`);
  const [csv, modelPath, out] = [file("csv"), join(folder, "model.json"), join(folder, "out")];
  const teacher = oneSignTeacher(size);
  runNode([CLI, "generate", "teacher", ...toFlags(teacher), "--out", csv]);
  const { x, y } = generate("teacher", teacher);
  const header = [...x[0].keys()].map((j) => `x${j + 1}`);
  const sheet = [[...header, "y"], ...x.map((row, i) => [...row, y[i]])];
  writeFileSync(file("xlsx"), await writeWorkbook(sheet).toBuffer());
  const readers = runPeer<Record<string, Floor>>("python", ["bench/everything/formats.py", csv]);
  readers.xlsx = await unzipping(file("xlsx"));
  const onePass = { name: "pyarrow, one Gram", seconds: readers.csv.seconds + (size.rows * size.columns ** 2) / peak };
  const { model } = await fit(csv, { link: true });
  writeFileSync(modelPath, JSON.stringify(model));
  const read = (path: string) => readTable(readFileSync(path), { name: path });

  const learner = (command: keyof typeof LEARNERS, options: object, method = ""): Feature => ({
    name: `${command} ${method}`.trim(),
    floor: onePass,
    // The app always builds a model, so the other two do as well.
    library: () => LEARNERS[command](csv, { ...options, ...(command === "fit" && { link: true }), threads: 1 }),
    cli: [command, csv, ...toFlags({ ...options, ...(command === "fit" && { out }), threads: 1 })],
    browser: () => app.job("analyse", { command, options }, csv),
  });
  return [
    ...Object.entries(readers).map(([ending, floor]) => ({
      name: `read ${ending}`,
      floor,
      library: () => read(file(ending)),
      cli: ["fit", file(ending), "--method", "sir", "--threads", "1"],
      browser: () => app.job("open", {}, file(ending)),
    })),
    ...FIT_METHODS.map((method) => learner("fit", { method }, method)),
    ...RECOVER_METHODS.map((method) => learner("recover", recoverOptions(method), method)),
    learner("diagnose", {}),
    {
      name: "predict",
      floor: { ...readers.csv, name: "pyarrow, reading" },
      library: async () => model.predict(await read(csv)),
      cli: ["predict", modelPath, csv, "--out", out],
      browser: () => app.job("predict", { model: model.toJSON() }, csv),
    },
    {
      name: "generate",
      floor: await drawingNormals(size.rows * size.columns),
      library: () => generate("teacher", teacher),
      cli: ["generate", "teacher", ...toFlags(teacher), "--out", `${out}.npy`],
    },
  ];
}

async function drawingNormals(count: number): Promise<Floor> {
  const script = `import numpy, timeit; draw = numpy.random.default_rng(1).standard_normal
print(min(timeit.repeat(lambda: draw(${count}), number=1, repeat=3)))`;
  return { name: "NumPy, normals", seconds: runPeer<number>("python", ["-c", script]) };
}

/** Call after `tableFeatures`, whose files it uses. */
export async function outputFeatures({ folder, app }: Setting): Promise<Feature[]> {
  const [csv, out] = [join(folder, "table.csv"), join(folder, "out")];
  const { value: result, seconds } = await timed(() => fit(csv, { link: true, threads: 1 }), 2);
  await app.fit(csv);
  return [
    {
      name: "fit with a report",
      floor: { name: "the fit alone", seconds },
      library: async () => renderReport(await fit(csv, { link: true, threads: 1 })),
      cli: ["fit", csv, "--threads", "1", "--report", `${out}.html`],
      browser: () => app.job("analyse", { command: "fit", options: {} }, csv).then(() => app.download("Report")),
    },
    {
      name: "export",
      library: () => toOnnx(result.model),
      cli: ["export", join(folder, "model.json"), "--out", `${out}.onnx`],
      browser: () => app.download("ONNX"),
    },
  ];
}

export function experimentFeatures(app: App): Feature[] {
  return listExperiments().map(({ name }) => ({
    name: `lab ${name}`,
    library: () => runExperiment(name),
    cli: ["lab", name],
    browser: () => app.job("experiment", { name, options: {} }),
  }));
}
