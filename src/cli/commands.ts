/** The commands as the terminal has them. Each imports its job only when it runs, so that help starts quickly. */
import { type Command, DIAGNOSE, FILE_OPTIONS, FIT, GENERATE, PREDICT, RECOVER } from "../commands/catalogue.ts";
import { FAMILY_NAMES } from "../generate/options.ts";
import {
  EXPORT_FLAGS,
  GENERATE_FLAGS,
  LAB_FLAGS,
  MODEL_FLAGS,
  PREDICT_FLAGS,
  RESULT_FLAGS,
  UI_FLAGS,
} from "./run/options.ts";

interface Operand {
  readonly syntax: string;
  readonly description?: string;
  /** What it names, which no output may then replace. */
  readonly reads?: "tables" | "model";
}

export interface TerminalCommand extends Command {
  readonly operands: readonly Operand[];
  /** `run` takes the operands and then the checked options. */
  load(): Promise<{ run(...given: never[]): Promise<void> }>;
}

const TABLES: Operand = {
  syntax: "<table...>",
  description: "a table, several shards or a folder of them; - for standard input",
  reads: "tables",
};
const TABLES_OR_EXAMPLE: Operand = { ...TABLES, syntax: "[table...]" };
const MODEL: Operand = {
  syntax: "<model>",
  description: "a model that fit or recover wrote with --out",
  reads: "model",
};

export const LAB: TerminalCommand = {
  name: "lab",
  summary: "run an experiment on the theory, or list them",
  operands: [{ syntax: "[experiment]" }],
  options: LAB_FLAGS,
  load: () => import("./run/lab.ts"),
};

export const COMMANDS: readonly TerminalCommand[] = [
  {
    ...FIT,
    operands: [TABLES_OR_EXAMPLE],
    options: { ...FIT.options, ...FILE_OPTIONS, ...MODEL_FLAGS },
    load: () => import("./run/fit.ts"),
  },
  {
    ...RECOVER,
    operands: [TABLES_OR_EXAMPLE],
    options: { ...RECOVER.options, ...FILE_OPTIONS, ...MODEL_FLAGS },
    load: () => import("./run/recover.ts"),
  },
  {
    ...PREDICT,
    operands: [MODEL, TABLES],
    options: { ...PREDICT.options, ...PREDICT_FLAGS },
    load: () => import("./run/predict.ts"),
  },
  {
    ...DIAGNOSE,
    operands: [TABLES],
    options: { ...DIAGNOSE.options, ...FILE_OPTIONS, ...RESULT_FLAGS },
    load: () => import("./run/diagnose.ts"),
  },
  {
    ...GENERATE,
    operands: [{ syntax: "<family>", description: FAMILY_NAMES.join(", ") }],
    options: { ...GENERATE.options, ...GENERATE_FLAGS },
    load: () => import("./run/generate.ts"),
  },
  LAB,
  {
    name: "export",
    summary: "convert a saved model to ONNX",
    operands: [MODEL],
    options: EXPORT_FLAGS,
    load: () => import("./run/export.ts"),
  },
  {
    name: "ui",
    summary: "serve the browser app on this machine",
    operands: [],
    options: UI_FLAGS,
    load: () => import("./run/ui.ts"),
  },
];
