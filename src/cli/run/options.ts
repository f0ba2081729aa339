/** The options that only the command line has. */
import type { OptionSchema } from "../../options/schema.ts";
import { TASK_OPTIONS } from "../../passes/options.ts";
import { FORMAT_OPTIONS } from "../../table/cells/options.ts";

export const RESULT_FLAGS = {
  json: { type: "boolean", description: "print the result as one JSON object" },
  report: { type: "output", description: "write a self-contained report with plots", placeholder: "file.html" },
} as const satisfies OptionSchema;

export const MODEL_FLAGS = {
  example: { type: "boolean", description: "use a built-in generated table" },
  out: { type: "output", description: "write the model, for predict and export", placeholder: "model.json" },
  ...RESULT_FLAGS,
} as const satisfies OptionSchema;

export const PREDICT_FLAGS = {
  out: { type: "output", description: "write to a file", otherwise: "standard output" },
  json: { type: "boolean", description: "write one JSON object in place of CSV" },
  keep: { type: "columns", description: "copy these columns of the table, such as names, to the output" },
  ...FORMAT_OPTIONS,
  threads: { type: "integer", min: 0, description: "the most threads to use; predicting takes one" },
} as const satisfies OptionSchema;

export const GENERATE_FLAGS = {
  out: { type: "output", description: "a .csv or .npy file", otherwise: "CSV on standard output" },
  truth: { type: "output", description: "write the ground truth", placeholder: "file.json" },
} as const satisfies OptionSchema;

export const LAB_FLAGS = { seed: TASK_OPTIONS.seed, ...RESULT_FLAGS } as const satisfies OptionSchema;

export const EXPORT_FLAGS = {
  out: { type: "output", description: "the file to write (required)", placeholder: "file.onnx" },
} as const satisfies OptionSchema;

export const USUAL_PORT = 4319;

export const UI_FLAGS = {
  port: {
    type: "integer",
    min: 0,
    max: 65535,
    description: "the port, or 0 for any free one",
    otherwise: `${USUAL_PORT} if it is free`,
  },
} as const satisfies OptionSchema;
